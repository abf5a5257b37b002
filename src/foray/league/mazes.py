"""The mazes of a run, and how they follow from its secret seed without giving it away."""

import hashlib
import hmac
from collections.abc import Iterable, Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass
from functools import cached_property
from itertools import count

from foray.errors import ForayError
from foray.formats.maps import Map
from foray.formats.setup import Setup, new_setup
from foray.game.layout import Layout
from foray.game.rules import Rules, Simulation

MAX_REDRAWS = 100
SEED_BYTES = 8
SCRYPT_COST = 1 << 15
SMALLEST_SAFE_SECRET = 1 << 40


@dataclass(frozen=True)
class Mazes:
    """Maps, and the secret seed that picks their mazes. With no secret, each map gives a public series of its own."""

    maps: Sequence[Map]
    secret: int | None
    rules: Rules
    simulation: Simulation
    purpose: str = ""
    """One secret gives unrelated mazes for each purpose, so a tournament's site shows none that `validate` uses."""

    def setups(self, per_recipe: int | None = None) -> Iterator[Setup]:
        """The maps take turns. A drawn map comes only once, because playing it again would be no new evidence."""
        maps = self.maps
        for index in count() if per_recipe is None else range(per_recipe):
            yield from (self.setup(map, index) for map in maps)
            if not (maps := [map for map in maps if not isinstance(map.plan, Layout)]):
                return

    def count(self, per_recipe: int) -> int:
        return sum(1 if isinstance(map.plan, Layout) else per_recipe for map in self.maps)

    def setup(self, map: Map, index: int) -> Setup:
        """The maze at this place in a map's series."""
        rng_seeds = _public_seeds(map, index) if self.secret is None else self._secret_seeds(map, index)
        # Now and then the generator walls a side in. Another maze takes the place of that one.
        for _ in range(0 if isinstance(map.plan, Layout) else MAX_REDRAWS):
            with suppress(ForayError):
                return new_setup(map, next(rng_seeds), self.rules, self.simulation)
        return new_setup(map, next(rng_seeds), self.rules, self.simulation)

    def _secret_seeds(self, map: Map, index: int) -> Iterator[int]:
        for draw in count():
            message = f"{self.purpose}/{map.id}/{index}/{draw}".encode()
            yield int.from_bytes(hmac.digest(self._key, message, "sha256")[:SEED_BYTES])

    @cached_property
    def _key(self) -> bytes:
        # A published maze seed lets a rival test guesses at the secret. This makes each guess slow.
        return hashlib.scrypt(str(self.secret).encode(), salt=b"foray mazes", n=SCRYPT_COST, r=8, p=1, maxmem=1 << 26)


def secret_from(code_keys: Iterable[str], maps: Sequence[Map]) -> int:
    """A secret that is the same on every machine, and that only somebody with all of this code can work out."""
    return _hashed(" ".join([*sorted(code_keys), *(str(map.seed) for map in maps)]))


def _public_seeds(map: Map, index: int) -> Iterator[int]:
    rng_seed = _hashed(f"{map.seed}/{index}") if index else map.seed
    while True:
        yield rng_seed
        rng_seed = _hashed(str(rng_seed))


def _hashed(text: str) -> int:
    return int.from_bytes(hashlib.sha256(text.encode()).digest()[:SEED_BYTES])
