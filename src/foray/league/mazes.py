"""The mazes of a run."""

import hashlib
from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass
from itertools import count

from foray.errors import ForayError
from foray.formats.maps import Map
from foray.formats.setup import Setup, new_setup
from foray.game.layout import Layout
from foray.game.rules import Rules, Simulation

MAX_REDRAWS = 100


@dataclass(frozen=True)
class Mazes:
    """Maps, and the seed that picks each recipe's mazes. With none, a recipe takes its own."""

    maps: Sequence[Map]
    seed: int | None
    rules: Rules
    simulation: Simulation

    def setups(self, per_recipe: int | None = None, first: int = 0) -> Iterator[Setup]:
        """The maps take turns. A drawn one comes only once, as playing it again would be no new evidence."""
        maps = self.maps
        for index in count(first) if per_recipe is None else range(first, first + per_recipe):
            yield from (self._setup(map, index) for map in maps)
            if not (maps := [map for map in maps if not isinstance(map.plan, Layout)]):
                return

    def count(self, per_recipe: int) -> int:
        return sum(1 if isinstance(map.plan, Layout) else per_recipe for map in self.maps)

    def _setup(self, map: Map, index: int) -> Setup:
        """The first is the seed's own. The other seeds are hashed, so that one tells nothing of the next."""
        base = map.seed if self.seed is None else self.seed
        seed = _hashed(f"{base}/{index}") if index else base
        # Now and then the generator walls a side in. Another maze takes the place of that one.
        for _ in range(0 if isinstance(map.plan, Layout) else MAX_REDRAWS):
            with suppress(ForayError):
                return new_setup(map, seed, self.rules, self.simulation)
            seed = _hashed(str(seed))
        return new_setup(map, seed, self.rules, self.simulation)


def _hashed(text: str) -> int:
    return int.from_bytes(hashlib.sha256(text.encode()).digest()[:8])
