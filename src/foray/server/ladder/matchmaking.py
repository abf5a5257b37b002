"""Choosing the ladder's next pairing. No team has a say in it."""

import heapq
from collections import Counter
from collections.abc import Collection, Mapping
from dataclasses import dataclass, field
from random import Random

from foray.server.ladder.usage import Usage

FIRST_RATING_MATCHES = 8
"""A new bot is given a rating once it has played this many."""
NEW_MATCHES = 40
"""It goes before the older bots until it has played this many."""
UNRATED, UNRATED_DOUBT = 1500.0, 400.0
LEAST_SPREAD = 120.0
NEIGHBOURS = 8
ANCHOR_EVERY = 8
"""One in so many of a bot's pairs, beginning with the first, is against a shipped bot."""
GREEDY = 3
"""A team that has burned this many times the average fuel lately is passed over as an opponent."""


@dataclass(slots=True, eq=False)
class Contender:
    """A team's current bot. `met` counts its matches against the other contenders, those in play included."""

    bot: int
    team: int
    is_anchor: bool = False
    rating: float = UNRATED
    doubt: float = UNRATED_DOUBT
    """How far the rating may be out."""
    met: Counter[int] = field(default_factory=Counter)
    matches: int = 0


class Matchmaker:
    def __init__(self, usage: Usage, random: Random) -> None:
        self.contenders: dict[int, Contender] = {}
        """By their bots."""
        self._usage = usage
        self._random = random

    def add(self, contender: Contender, met: Mapping[int, int]) -> None:
        """`met` has its stored matches against any bots. Those against contenders count for both."""
        for opponent in met.keys() & self.contenders.keys():
            self._count(contender, self.contenders[opponent], met[opponent])
        self.contenders[contender.bot] = contender

    def remove(self, bot: int) -> None:
        """Its matches no longer count for its opponents, who are therefore due to play again."""
        for opponent in self.contenders.pop(bot).met:
            other = self.contenders[opponent]
            other.matches -= other.met.pop(bot)

    def count(self, first: int, second: int, matches: int) -> None:
        """Count matches between two bots, or with a negative number take them back."""
        if first in self.contenders and second in self.contenders:
            self._count(self.contenders[first], self.contenders[second], matches)

    def pick(self, wanted: int, held: Collection[int] = ()) -> tuple[Contender, Contender] | None:
        """Two bots to play a pair, which is counted at once. None if every bot has its `wanted` matches.

        The `held` teams do not play.
        """
        self._usage.fade()
        burned = self._usage.of
        free = [each for each in self.contenders.values() if each.team not in held]
        due = [each for each in free if each.matches < wanted]
        if not due or len(free) < 2:
            return None
        first = min(
            due, key=lambda each: (each.matches >= FIRST_RATING_MATCHES, each.matches >= NEW_MATCHES, burned[each.team])
        )
        free.remove(first)
        greedy = GREEDY * sum(burned[each.team] for each in free) / len(free)
        second = min(
            self._neighbours(first, free),
            key=lambda each: (burned[each.team] > greedy, first.met[each.bot], each.matches >= wanted),
        )
        self._count(first, second, 2)
        return first, second

    def _neighbours(self, first: Contender, others: list[Contender]) -> list[Contender]:
        """Bots of about its strength, nearest first. The less sure its rating is, the wider they are spread."""
        aim = self._random.gauss(first.rating, max(first.doubt, LEAST_SPREAD))
        anchors = [each for each in others if each.is_anchor] if first.matches // 2 % ANCHOR_EVERY == 0 else []
        return heapq.nsmallest(2 if anchors else NEIGHBOURS, anchors or others, lambda each: abs(each.rating - aim))

    @staticmethod
    def _count(first: Contender, second: Contender, matches: int) -> None:
        for one, other in ((first, second), (second, first)):
            one.met[other.bot] += matches
            one.matches += matches
