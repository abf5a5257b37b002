"""Reading the seed of a match."""

from foray.typed import wrapping_shift_left

DEFAULT_RNG_SEED = 0xC0FFEE
"""The seed of the canonical maze."""
DIGITS = "0123456789abcdef"
LOW_BITS = 0xFFFFFFFF
RNG_SEED_FORM = "a decimal or 0x hex number that fits 64 unsigned bits"


def parse_rng_seed(text: str) -> int | None:
    """Decimal or 0x hex, as the signed int that the generator takes. None if it is not, or needs over 64 bits."""
    digits, base = text.lower(), 10
    if digits.startswith("0x"):
        digits, base = digits[2:], 16
    if not digits:
        return None
    # In two halves, since a compiled int cannot hold 64 unsigned bits.
    high = low = 0
    for character in digits:
        digit = DIGITS.find(character)
        low = low * base + digit
        high = high * base + (low >> 32)
        low &= LOW_BITS
        if not 0 <= digit < base or high > LOW_BITS:
            return None
    return wrapping_shift_left(high, 32) | low
