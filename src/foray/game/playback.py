"""Playing a match's recorded moves again.

The engine is imported inside the methods, because a command needs only their signatures, and so starts sooner.
"""

from dataclasses import dataclass

from foray.game.basics import ANTS_PER_TEAM, Team
from foray.game.generator import MazeParameters, generate
from foray.game.layout import Layout
from foray.game.outcome import Ending, Event, Result
from foray.game.packed_moves import LETTERS_PER_TICK, action_at
from foray.game.rules import Rules, Simulation
from foray.typed.json import encode, encode_into


@dataclass(frozen=True, slots=True)
class PlayedOut:
    """What a replay's moves give."""

    result: Result | None
    """None if the moves stop before the match is over."""
    ticks: int
    """How many ticks of moves there were, counting any past the end of the match."""


class Playback:
    """A match that is fed packed moves, any number of ticks at a time. Ticks past its end are only counted."""

    def __init__(
        self,
        layout: Layout | None,
        rules: Rules,
        simulation: Simulation,
        rng_seed: int = 0,
        recipe: MazeParameters | None = None,
    ) -> None:
        """Give a `layout`, or else the `recipe` to generate one from, which is much faster in compiled code."""
        from foray.game.observer import Observer
        from foray.game.state import start

        if layout is None:
            assert recipe is not None
            layout = generate(recipe, rng_seed)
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
        from foray.game.world import world_of

        lines = bytearray()
        for offset in range(0, len(moves), LETTERS_PER_TICK):
            if self.state.result is None:
                for team in (Team.RED, Team.BLUE):
                    encode_into(world_of(self.observer, team), lines)
                    lines += b"\n"
            self._step(moves, offset)
        return bytes(lines)

    def world(self, team: Team) -> bytes:
        from foray.game.world import world_of

        return encode(world_of(self.observer, team))

    def finish(self, claimed_ending: Ending, claimed_winner: Team | None) -> PlayedOut:
        """Call this once all the moves are played. Moves cannot show a forfeit, so a claim of one is believed."""
        state = self.state
        if state.result is None and claimed_ending is Ending.FORFEIT:
            state.end(Ending.FORFEIT, claimed_winner)
        return PlayedOut(state.result, state.tick + self.ticks_past_end)

    def _step(self, moves: memoryview, offset: int) -> None:
        from foray.game.tick import play_tick

        if self.state.result is None:
            play_tick(self.state, action_at(moves, offset), action_at(moves, offset + ANTS_PER_TEAM))
        else:
            self.ticks_past_end += 1
