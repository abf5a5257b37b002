"""The Mersenne Twister, seeded and read as CPython's `random` does."""

from foray.compiler.library.intrinsics import halt, leading_zeros, seldom_called, unchecked

WORDS = 624
MIDDLE = 397
LOW_32 = 2**32 - 1


@unchecked
class Twister:
    words: list[int]
    at: int

    @seldom_called
    def _seed_with(self, key: list[int]) -> None:
        """`key` is the seed's size, 32 bits at a time from the lowest."""
        while len(key) > 1 and key[-1] == 0:
            key.pop()
        self.words, self.at = [19650218] * WORDS, WORDS
        words, at = self.words.items, 1
        for index in range(1, WORDS):
            words[index] = 1812433253 * (words[index - 1] ^ words[index - 1] >> 30) + index & LOW_32
        for turn in range(2 * WORDS - 1):
            before, place = words[at - 1] ^ words[at - 1] >> 30, turn % len(key)
            if turn < WORDS:
                words[at] = (words[at] ^ before * 1664525) + key[place] + place & LOW_32
            else:
                words[at] = (words[at] ^ before * 1566083941) - at & LOW_32
            at += 1
            if at == WORDS:
                words[0], at = words[WORDS - 1], 1
        words[0] = 2**31

    @seldom_called
    def _twist(self) -> None:
        words, self.at = self.words.items, 0
        for index in range(WORDS):
            joined = words[index] & 2**31 | words[index + 1 if index < WORDS - 1 else 0] & 2**31 - 1
            far = index + MIDDLE if index < WORDS - MIDDLE else index + MIDDLE - WORDS
            words[index] = words[far] ^ joined >> 1 ^ -(joined & 1) & 0x9908B0DF

    def _word(self) -> int:
        if self.at == WORDS:
            self._twist()
        word = self.words.items[self.at]
        self.at += 1
        word ^= word >> 11
        word ^= word << 7 & 0x9D2C5680
        word ^= word << 15 & 0xEFC60000
        return word ^ word >> 18

    def random(self) -> float:
        return ((self._word() >> 5 << 26) + (self._word() >> 6)) * 2.0**-53

    def getrandbits(self, k: int, /) -> int:
        if k < 0:
            raise ValueError("Cannot convert negative int")
        if k <= 32:
            return self._word() >> 32 - k if k else 0
        low, high = self._word(), self.getrandbits(k - 32)
        if high >= 2**31:
            halt(OverflowError, "the random number does not fit in 64 bits; ask for at most 63")
        return high << 32 | low

    def _below(self, limit: int) -> int:
        bits = 64 - leading_zeros(limit)
        while (number := self.getrandbits(bits)) >= limit:
            pass
        return number
