"""A map and a set-up as JSON, in a tournament's store and in a validation report. The keys never change."""

from dataclasses import dataclass
from typing import Any

import msgspec

from foray.formats.maps import Map
from foray.formats.setup import Setup
from foray.game.generator import MazeParameters
from foray.game.layout import Layout
from foray.game.rules import Rules, Simulation


@dataclass(frozen=True, slots=True)
class StoredMap:
    id: str
    plan: dict[str, Any]
    seed: int

    @staticmethod
    def of(map: Map) -> "StoredMap":
        return StoredMap(map.id, msgspec.to_builtins(map.plan), map.seed)

    def map(self) -> Map:
        if "walls" in self.plan:
            return Map(self.id, msgspec.convert(self.plan, Layout), self.seed)
        return Map(self.id, msgspec.convert(self.plan, MazeParameters), self.seed)


@dataclass(frozen=True, slots=True)
class StoredSetup:
    map: StoredMap
    seed: int
    rules: Rules
    simulation: Simulation

    @staticmethod
    def of(setup: Setup) -> "StoredSetup":
        return StoredSetup(StoredMap.of(setup.map), setup.rng_seed, setup.rules, setup.simulation)

    def setup(self) -> Setup:
        return Setup(self.map.map(), self.seed, self.rules, self.simulation)
