"""The conditions that a contest's matches are played under, and how a stored match keeps them."""

import hashlib
import secrets
from collections.abc import Iterator
from dataclasses import dataclass, replace
from functools import cached_property, lru_cache
from itertools import count, cycle

import msgspec

from foray.formats.compiled.judgement import Tiebreak
from foray.formats.compiled.limits import Limits
from foray.formats.maps import Map
from foray.formats.replay import Replay
from foray.formats.setup import Setup
from foray.game.replay import Participants
from foray.game.rules import Rules, Simulation
from foray.league.mazes import Mazes
from foray.league.stored_setup import StoredMap
from foray.pool.outcome import PlayedMatch
from foray.server.current import contest
from foray.server.ladder.models import Terms
from foray.versions import RESULTS_VERSION


@dataclass(frozen=True)
class StoredTerms:
    """The content of a row of `Terms`. The keys never change."""

    map: StoredMap
    rules: Rules
    simulation: Simulation
    limits: Limits
    tiebreak: Tiebreak
    results_version: int

    @staticmethod
    def of(row: Terms) -> "StoredTerms":
        return _decoded(bytes(row.content))

    @cached_property
    def _map(self) -> Map:
        return self.map.map()

    def setup(self, signed_rng_seed: int) -> Setup:
        return Setup(self._map, signed_rng_seed % 2**64, self.rules, self.simulation)

    def replay(self, match: PlayedMatch, signed_rng_seed: int, participants: Participants) -> Replay:
        return match.replay(self.setup(signed_rng_seed), participants, self.limits, self.tiebreak, self.results_version)


@lru_cache(64)
def _decoded(content: bytes) -> StoredTerms:
    return msgspec.json.decode(content, type=StoredTerms)


class Conditions:
    """The table `[matches]` of the settings, as it was when this was made.

    Results under different conditions cannot be compared, so `digest` is a part of each bot's key.
    """

    def __init__(self) -> None:
        settings = contest().settings.matches
        self.mazes = settings.mazes(contest().path)
        self.limits, self.tiebreak = settings.limits, settings.tiebreak
        self._terms = [(map, self._stored(map)) for map in self.mazes.maps]
        self.digest = hashlib.sha256(" ".join(sorted(row.digest for _, row in self._terms)).encode()).hexdigest()

    def terms_of(self, setup: Setup) -> Terms:
        return next(row for map, row in self._terms if map is setup.map)

    def secret_mazes(self, secret: int) -> Mazes:
        return replace(self.mazes, secret=secret, purpose="contest")

    def fresh_setups(self) -> Iterator[Setup]:
        """Mazes that nobody can foresee, for ever. The maps take turns."""
        mazes = self.secret_mazes(secrets.randbits(64))
        return map(mazes.setup, cycle(mazes.maps), count())

    def _stored(self, map: Map) -> Terms:
        rules, simulation = self.mazes.rules, self.mazes.simulation
        terms = StoredTerms(StoredMap.of(map), rules, simulation, self.limits, self.tiebreak, RESULTS_VERSION)
        content = msgspec.json.encode(terms)
        return Terms.objects.get_or_create(digest=hashlib.sha256(content).hexdigest(), defaults={"content": content})[0]
