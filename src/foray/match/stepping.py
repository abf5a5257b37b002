"""A match to step by hand."""

from pathlib import Path

from foray.errors import ForayError
from foray.formats.maps import DEFAULT_MAP, Map
from foray.formats.replay import Replay
from foray.formats.setup import new_setup
from foray.game.action import Action, action_from
from foray.game.basics import Team
from foray.game.observer import Observer
from foray.game.outcome import Event, Result
from foray.game.packed_moves import append_tick
from foray.game.picture import draw_picture
from foray.game.replay import Participants
from foray.game.rules import Rules, Simulation
from foray.game.state import start
from foray.game.tick import play_tick
from foray.game.world import World, world_of


class Game:
    """The engine on CPython, where a debugger can follow it. `print(game)` draws the board."""

    def __init__(
        self,
        map: str | Path | Map = DEFAULT_MAP,
        seed: int | str | None = None,
        rules: Rules | None = None,
        simulation: Simulation | None = None,
    ) -> None:
        self.setup = new_setup(map, seed, rules, simulation)
        self._state = start(self.setup.layout, self.setup.rules, self.setup.simulation)
        self._board = Observer(self._state).board
        self._moves = bytearray()

    @property
    def tick(self) -> int:
        """How many ticks have been played."""
        return self._state.tick

    @property
    def result(self) -> Result | None:
        """None until the match is over."""
        return self._state.result

    def world(self, team: Team | str) -> World:
        """What a team sees now. The caller may keep it or change it."""
        # A new observer has new lists. The board is kept, as the SDK knows a match by it.
        return world_of(Observer(self._state, self._board, self.setup.signed_rng_seed), Team(team))

    def step(self, red: Action, blue: Action) -> list[Event]:
        """Play one tick, and return what happened in it."""
        if self.result is not None:
            raise ForayError(f"the match is over: it ended at tick {self.tick}")
        red, blue = _checked(red), _checked(blue)
        events: list[Event] = []
        self._state.events = events
        append_tick(self._moves, red, blue)
        play_tick(self._state, red, blue)
        return events

    def replay(self, red: str = "red", blue: str = "blue") -> Replay:
        """The replay of a match that is over, with these names for the sides."""
        if self.result is None:
            raise ForayError("the match is not over, so it has no replay yet")
        return Replay.of(self.setup, Participants(red, blue), bytes(self._moves), self.result)

    def __str__(self) -> str:
        return draw_picture(self._state)


def _checked(action: Action) -> Action:
    if (checked := action_from(action)) is None:
        raise ForayError(f"{action!r:.200} is not an Action: three of N, S, E, W and Stop")
    return checked
