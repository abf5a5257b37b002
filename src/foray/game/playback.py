"""Playing a log of moves again, and checking it against the result that was recorded."""

from dataclasses import dataclass

from foray.game.basics import ANTS_PER_TEAM, Tally, Team
from foray.game.layout import Layout
from foray.game.observer import Observer
from foray.game.outcome import Ending, Event, Result
from foray.game.packed_moves import LETTERS_PER_TICK, action_at
from foray.game.replay import RecordedResult
from foray.game.rules import Rules, Simulation
from foray.game.state import start
from foray.game.tick import play_tick
from foray.game.world import world_of
from foray.typed.json import encode, encode_into


@dataclass(frozen=True, slots=True)
class Verification:
    """What a log plays out to, which is None if it stops early, and each way in which the record says otherwise."""

    result: Result | None
    differences: list[str]

    @property
    def ok(self) -> bool:
        return not self.differences


class Playback:
    """A game that is fed packed moves, any whole number of ticks at a time. Ticks past its end are only counted."""

    def __init__(self, layout: Layout, rules: Rules, simulation: Simulation, rng_seed: int = 0) -> None:
        self.state = start(layout, rules, simulation)
        self.observer = Observer(self.state, rng_seed=rng_seed)
        self.ticks_past_end = 0

    def play(self, moves: memoryview) -> None:
        for offset in range(0, len(moves), LETTERS_PER_TICK):
            self._step(moves, offset)

    def play_for_events(self, moves: memoryview) -> list[Event]:
        """Play, and return what happened."""
        events: list[Event] = []
        self.state.events = events
        self.play(moves)
        self.state.events = None
        return events

    def play_for_worlds(self, moves: memoryview) -> bytes:
        """Play, and return the worlds that Red and Blue saw before each tick, a line each."""
        lines = bytearray()
        for offset in range(0, len(moves), LETTERS_PER_TICK):
            if self.state.result is None:
                for team in (Team.RED, Team.BLUE):
                    encode_into(world_of(self.observer, team), lines)
                    lines += b"\n"
            self._step(moves, offset)
        return bytes(lines)

    def world(self, team: Team) -> bytes:
        return encode(world_of(self.observer, team))

    def check(self, recorded: RecordedResult) -> Verification:
        """Compare the result, once the whole log is played. The winner of a forfeit is taken on trust."""
        state = self.state
        if state.result is None and recorded.ended is Ending.FORFEIT:
            state.end(Ending.FORFEIT, recorded.winner)
        result = state.result
        if result is None:
            return Verification(None, [f"the log stops at tick {state.tick}, before the match is over"])
        differences = _differences(recorded, result)
        if self.ticks_past_end:
            logged = state.tick + self.ticks_past_end
            differences.append(f"the log runs to tick {logged}, past the end of the match at tick {state.tick}")
        return Verification(result, differences)

    def _step(self, moves: memoryview, offset: int) -> None:
        if self.state.result is None:
            play_tick(self.state, action_at(moves, offset), action_at(moves, offset + ANTS_PER_TEAM))
        else:
            self.ticks_past_end += 1


def _differences(recorded: RecordedResult, played: Result) -> list[str]:
    recorded_kills = played.kills if recorded.kills is None else recorded.kills
    parts = [
        ("winner", _team_text(recorded.winner), _team_text(played.winner)),
        ("score", _tally_text(recorded.score), _tally_text(played.score)),
        ("kills", _tally_text(recorded_kills), _tally_text(played.kills)),
        ("ended", recorded.ended.value, played.ended.value),
        ("ticks", str(recorded.ticks), str(played.ticks)),
    ]
    return [f"{name}: recorded {claim}, but the log gives {fact}" for name, claim, fact in parts if claim != fact]


def _team_text(team: Team | None) -> str:
    return "none" if team is None else team.value


def _tally_text(tally: Tally) -> str:
    return f"{tally.red}-{tally.blue}"
