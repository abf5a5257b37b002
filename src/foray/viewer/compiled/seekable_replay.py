"""A match that can be wound to any tick."""

from foray.game.basics import ANTS_PER_TEAM, Dir, Tally, Team
from foray.game.copying import copied
from foray.game.layout import Layout
from foray.game.outcome import Ending, Event, EventKind
from foray.game.packed_moves import LETTERS_PER_TICK, action_at
from foray.game.playback import Playback, PlayedOut
from foray.game.rules import Rules, Simulation
from foray.game.tick import play_tick
from foray.viewer.compiled.fog_view import Sight, sight_of
from foray.viewer.compiled.frames import Frame, Scenery, ShownAnt, frame_of, scenery_of

MOST_CHECKPOINTS = 256
EVENT_SHOWN_TICKS = 6
FACING_KEPT_TICKS = 64


class SeekableReplay:
    """It plays the moves once, and keeps the events and some evenly spaced checkpoints to play on from."""

    def __init__(
        self,
        layout: Layout,
        rules: Rules,
        simulation: Simulation,
        moves: memoryview,
        claimed_ending: Ending,
        claimed_winner: Team | None,
    ) -> None:
        self.name = layout.id
        self.moves = bytes(moves)
        self.spacing = len(moves) // LETTERS_PER_TICK // MOST_CHECKPOINTS + 1
        playback = Playback(layout, rules, simulation)
        self.state = copied(playback.state)
        self.checkpoints = [copied(playback.state)]
        self.events: list[Event] = []
        stretch = self.spacing * LETTERS_PER_TICK
        for offset in range(0, len(moves), stretch):
            self.events.extend(playback.play_for_events(moves[offset : offset + stretch]))
            self.checkpoints.append(copied(playback.state))
        self.end = playback.finish(claimed_ending, claimed_winner)
        self.last_tick = playback.state.tick

    def scenery(self) -> Scenery:
        return scenery_of(self.state, self.name)

    def played_out(self) -> PlayedOut:
        return self.end

    def scores(self) -> list[tuple[int, Tally]]:
        """The score at tick 0, and after each bank."""
        scores = [(0, Tally(0, 0))]
        for event in self.events:
            if event.kind is EventKind.BANK and event.tick != scores[-1][0]:
                self._wind(event.tick)
                scores.append((event.tick, self.state.score))
        return scores

    def frame(self, tick: int) -> Frame:
        """The frame of a tick. A tick outside the match gives the first or the last frame."""
        self._wind(max(0, min(tick, self.last_tick)))
        tick = self.state.tick
        if tick == self.last_tick:
            # A forfeit is in the result, but not in the moves.
            self.state.result = self.end.result
        frame = frame_of(self.state)
        frame.events.extend(self.events[self._events_by(tick - EVENT_SHOWN_TICKS) : self._events_by(tick)])
        for ant in frame.agents:
            ant.facing = self._facing(ant, tick)
            ant.order = self._order(ant, tick) if tick < self.last_tick else None
        return frame

    def sight(self, tick: int, team: Team, rng_seed: int) -> Sight:
        """What a team senses under fog. The tick must be within the match."""
        self._wind(tick)
        return sight_of(self.state, team, rng_seed)

    def _wind(self, tick: int) -> None:
        checkpoint = self.checkpoints[tick // self.spacing]
        if not checkpoint.tick <= self.state.tick <= tick:
            self.state = copied(checkpoint)
        for offset in range(self.state.tick * LETTERS_PER_TICK, tick * LETTERS_PER_TICK, LETTERS_PER_TICK):
            play_tick(self.state, action_at(self.moves, offset), action_at(self.moves, offset + ANTS_PER_TEAM))

    def _events_by(self, tick: int) -> int:
        """How many events have happened once that tick is played."""
        low, high = 0, len(self.events)
        while low < high:
            middle = (low + high) // 2
            if self.events[middle].tick <= tick:
                low = middle + 1
            else:
                high = middle
        return low

    def _order(self, ant: ShownAnt, tick: int) -> Dir:
        offset = tick * LETTERS_PER_TICK + (0 if ant.team is Team.RED else ANTS_PER_TEAM)
        return action_at(self.moves, offset)[ant.id]

    def _facing(self, ant: ShownAnt, tick: int) -> Dir:
        """The way that the ant was last sent, unless it has long been idle."""
        for earlier in reversed(range(max(0, tick - FACING_KEPT_TICKS), tick)):
            order = self._order(ant, earlier)
            if order is not Dir.STOP:
                return order
        return ant.facing
