"""The memory of a batch's observations, which is never drawn on while the caller refers to it.

Drawing only what has changed is many times faster than copying. So a batch has a few *pages*, each a whole set of
arrays, and each step draws on one that nobody holds. If all are held, the oldest moves to new memory.
"""

from collections.abc import Callable, Sequence
from sys import getrefcount

import numpy as np

from foray.env.arrays import Array, address
from foray.env.compiled.page import PageAddresses
from foray.env.compiled.slot import ANTS
from foray.env.observations import BY_ANT, TYPES, USUAL_KEYS, team_part
from foray.game.basics import Team
from foray.game.observation.moves import MOVE_COUNT
from foray.game.observation.planes import WORD
from foray.game.observation.shapes import key_shapes

MOST_PAGES = 3
"""Enough for a loop that holds the latest observation and the one before."""


class _Page:
    def __init__(self) -> None:
        self.memory: dict[str, Array] = {}
        self.lent: dict[str, Array] = {}
        """Read-only views for the caller. NumPy has every view of one of these refer to it, and so does PyTorch."""

    def references(self) -> int:
        return sum(map(getrefcount, self.lent.values()))


class Pages:
    """It lends the arrays of `keys` for `team`, or for both if that is None."""

    def __init__(self, slots: int, width: int, height: int, keys: Sequence[str], team: Team | None) -> None:
        self._slots, self._width, self._height = slots, width, height
        self._keys, self._team = keys, team
        self._teams: dict[str, set[Team]] = {key: set(Team) for key in USUAL_KEYS}
        self.want(keys, team)
        self._pages = [self._filled(_Page())]
        self._unheld = self._pages[0].references()
        self._newest_first = [0]
        self.number = 0
        """The page that has the latest observations."""

    def want(self, keys: Sequence[str], team: Team | None) -> bool:
        """Have these drawn too from now on, and say whether any is new. If so, call `place_all`."""
        teams = set(Team) if team is None else {team}
        new = [key for key in keys if not teams <= self._teams.get(key, set())]
        for key in new:
            self._teams[key] = self._teams.get(key, set()) | teams
        return bool(new)

    def place_all(self, place: Callable[[int], None]) -> None:
        for number, page in enumerate(self._pages):
            self._filled(page)
            place(number)

    def turn(self, place: Callable[[int], None]) -> int:
        """Go to a page that nobody holds. `place` is called with the number of one that is new or has moved."""
        order = self._newest_first
        for number in order:
            if self._pages[number].references() == self._unheld:
                break
        else:
            number = self._make_room()
            place(number)
        if number != self.number:
            order.remove(number)
            order.insert(0, number)
            self.number = number
        return number

    def lend(self) -> dict[str, Array]:
        return self._pages[self.number].lent.copy()

    def peek(self, key: str, team: Team | None) -> Array:
        """A view of the latest observations, which must be used or copied at once."""
        return _part(self._pages[self.number], key, team)

    def addresses(self, number: int, first_slot: int) -> PageAddresses:
        memory = self._pages[number].memory
        at = {key: address(memory[key][first_slot:]) if key in memory else 0 for key in TYPES}
        centred, flat = (sorted(self._teams.get(key, ())) for key in ("centred", "flat"))
        arrays = at["observation"], at["features"], at["action_mask"], at["centred"], at["flat"]
        return PageAddresses(*arrays, centred, flat, first_slot, self._team)

    def _make_room(self) -> int:
        if len(self._pages) < MOST_PAGES:
            self._pages.append(self._filled(_Page()))
            self._newest_first.append(len(self._pages) - 1)
        else:
            page = self._pages[self._newest_first[-1]]
            for key, references in zip(self._keys, list(map(getrefcount, page.lent.values())), strict=True):
                if references > self._unheld // len(self._keys):
                    page.memory[key] = page.memory[key].copy()
                    page.lent[key] = _read_only(_part(page, key, self._team))
        return self._newest_first[-1]

    def _filled(self, page: _Page) -> _Page:
        for key in self._teams.keys() - page.memory.keys():
            shape = key_shapes(self._width, self._height)[key]
            both = (ANTS, WORD if key == "action_mask" else shape[1]) if key in BY_ANT else (len(Team), *shape)
            page.memory[key] = np.zeros((self._slots, *both), TYPES[key])
        page.lent = page.lent or {key: _read_only(_part(page, key, self._team)) for key in self._keys}
        return page


def _part(page: _Page, key: str, team: Team | None) -> Array:
    part = team_part(key, page.memory[key], team)
    return part[..., :MOVE_COUNT] if key == "action_mask" else part


def _read_only(array: Array) -> Array:
    """A view that, unlike one with its flag cleared, cannot be made writeable again."""
    return np.asarray(array.data.toreadonly())
