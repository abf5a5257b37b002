"""The SplitMix64 random number generator."""

from typing import TypeVar

from foray.typed import unsigned_remainder, unsigned_shift_right, wrapping_add, wrapping_multiply

T = TypeVar("T")

# The generator's published constants, less 2**64 so that they fit a signed int.
GOLDEN_GAMMA = 0x9E3779B97F4A7C15 - 2**64
FIRST_MIX = 0xBF58476D1CE4E5B9 - 2**64
SECOND_MIX = 0x94D049BB133111EB - 2**64


def nth_word(rng_seed: int, index: int) -> int:
    """A word of a seed's stream, counting from 1, without those before it."""
    return _mixed(wrapping_add(rng_seed, wrapping_multiply(index, GOLDEN_GAMMA)))


def _mixed(word: int) -> int:
    word = wrapping_multiply(word ^ unsigned_shift_right(word, 30), FIRST_MIX)
    word = wrapping_multiply(word ^ unsigned_shift_right(word, 27), SECOND_MIX)
    return word ^ unsigned_shift_right(word, 31)


class SplitMix64:
    """A stream of 64-bit words. Words and the seed are signed: an unsigned value of 2**63 or more is 2**64 less."""

    def __init__(self, rng_seed: int) -> None:
        self.state = rng_seed

    def next_word(self) -> int:
        self.state = wrapping_add(self.state, GOLDEN_GAMMA)
        return _mixed(self.state)

    def below(self, limit: int) -> int:
        """A number from 0 to `limit` - 1."""
        return unsigned_remainder(self.next_word(), limit)

    def shuffle(self, items: list[T]) -> None:
        """Put a list in random order."""
        for index in range(len(items) - 1, 0, -1):
            other = self.below(index + 1)
            items[index], items[other] = items[other], items[index]
