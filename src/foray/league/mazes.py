"""The mazes of a run."""

import hashlib
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import count

from foray.formats.maps import Map
from foray.formats.setup import Setup, new_setup
from foray.game.layout import Layout
from foray.game.rules import Rules, Simulation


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
            for map in maps:
                seed = _nth_seed(map.seed if self.seed is None else self.seed, index)
                yield new_setup(map, seed, self.rules, self.simulation)
            if not (maps := [map for map in maps if not isinstance(map.plan, Layout)]):
                return

    def count(self, per_recipe: int) -> int:
        return sum(1 if isinstance(map.plan, Layout) else per_recipe for map in self.maps)


def _nth_seed(seed: int, index: int) -> int:
    """The first is the seed itself. The others are hashed, so that one tells nothing of the next."""
    return int.from_bytes(hashlib.sha256(f"{seed}/{index}".encode()).digest()[:8]) if index else seed
