"""Random numbers that are the same however a bot is run."""

from collections.abc import Sequence
from typing import TypeVar

from foray.game.splitmix import SplitMix64
from foray.typed import unsigned_shift_right

T = TypeVar("T")


class Random(SplitMix64):
    """A stream of random numbers. The same starting number always gives the same stream.

    >>> dice = Random(7)
    >>> [dice.randint(1, 6) for _ in range(3)]
    [4, 1, 1]
    """

    def random(self) -> float:
        """A number that is at least 0 and under 1."""
        return unsigned_shift_right(self.next_word(), 11) / (1 << 53)

    def randint(self, least: int, most: int) -> int:
        """A number from `least` to `most`, both included."""
        return least + self.below(most - least + 1)

    def choice(self, items: Sequence[T]) -> T:
        """One of the items."""
        if len(items) == 0:
            raise IndexError("cannot choose from an empty sequence")
        return items[self.below(len(items))]
