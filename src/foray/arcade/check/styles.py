"""Ways of choosing among moves. Uniform choice seldom gets to long games or to lopsided ones."""

from collections import defaultdict
from collections.abc import Hashable
from random import Random

STRENGTHS = (0, 0, 1, 3, 10)


class Style:
    """How one game is played. It has habits: it favours some lengths of move, and some moves."""

    def __init__(self, random: Random, *, is_plain: bool = False, may_time_out: bool = False) -> None:
        self._random = random
        self._liking: dict[Hashable, float] = defaultdict(random.random)
        self._by_length, self._by_move = (0, 0) if is_plain else random.choices(STRENGTHS, k=2)
        self._seats_differ = random.random() < 0.5
        self.stalls = not is_plain and random.random() < 0.5
        """Whether it passes over a move that finishes the game, while it has another."""
        self.timeout_chance = random.choice((0, 0, 0.02, 0.1)) if may_time_out else 0

    def ordered(self, moves: list[bytes], seat: int, *, by_place: bool = False) -> list[bytes]:
        """The moves, with the favourite first. A commitment is never the same twice, so offers are liked `by_place`."""
        liking, chance, who = self._liking, self._random.random, seat if self._seats_differ else None
        scores = {
            move: chance()
            + self._by_length * liking[len(move)]
            + self._by_move * liking[who, place if by_place else move]
            for place, move in enumerate(moves)
        }
        return sorted(scores, key=scores.__getitem__, reverse=True)
