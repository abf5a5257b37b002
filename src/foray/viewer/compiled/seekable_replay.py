"""A match that can be wound to any tick."""

from foray.game.basics import ANTS_PER_TEAM, Dir, Tally, Team
from foray.game.copying import copied
from foray.game.fog import readings
from foray.game.layout import Layout
from foray.game.observer import Observer
from foray.game.outcome import Ending, Event, EventKind
from foray.game.packed_moves import LETTERS_PER_TICK, action_at
from foray.game.playback import Playback, PlayedOut
from foray.game.rules import Rules, Simulation
from foray.game.state import State
from foray.game.tick import play_tick
from foray.game.world import World, world_of
from foray.viewer.compiled.fog_view import WORLDS_RECALLED, View, known_scenery, view_of
from foray.viewer.compiled.frames import EVENT_SHOWN_TICKS, Frame, Scenery, ShownAnt, frame_of, scenery_of

MOST_CHECKPOINTS = 256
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
        self.board = playback.observer.board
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

    def team_scenery(self, team: Team) -> Scenery:
        return known_scenery(self._worlds(0, 0, team, 0)[0], self.name)

    def team_view(self, tick: int, team: Team, rng_seed: int) -> View:
        """As `frame`, but made from one team's worlds, and with that team's own orders."""
        tick = max(0, min(tick, self.last_tick))
        view = view_of(self._worlds(max(0, tick + 1 - WORLDS_RECALLED), tick, team, rng_seed))
        for ant in view.frame.agents:
            if ant.team is team and tick < self.last_tick:
                ant.order = self._order(ant, tick)
        return view

    def team_events(self, team: Team) -> list[Event]:
        """The events of a team's own ants and of the enemies that it saw. An enemy is only ever tagged by its ants."""
        known: list[Event] = []
        for event in self.events:
            if event.team is not team and event.kind is not EventKind.TAG:
                self._wind(event.tick)
                if readings(self.state, self.state.colony(event.team).ants[event.ant], 0) is not None:
                    continue
            known.append(event)
        return known

    def _worlds(self, first: int, last: int, team: Team, rng_seed: int) -> list[World]:
        self._wind(first)
        state = copied(self.state)
        observer = Observer(state, self.board, rng_seed)
        worlds = [world_of(observer, team)]
        for tick in range(first, last):
            self._play(state, tick)
            worlds.append(world_of(observer, team))
        return worlds

    def _wind(self, tick: int) -> None:
        checkpoint = self.checkpoints[tick // self.spacing]
        if not checkpoint.tick <= self.state.tick <= tick:
            self.state = copied(checkpoint)
        for earlier in range(self.state.tick, tick):
            self._play(self.state, earlier)

    def _play(self, state: State, tick: int) -> None:
        offset = tick * LETTERS_PER_TICK
        play_tick(state, action_at(self.moves, offset), action_at(self.moves, offset + ANTS_PER_TEAM))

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
