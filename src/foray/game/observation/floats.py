"""Writing float32 numbers, which compiled code has no type for.

The scaled observations are worked out as *levels*: whole numbers from -127 to 128, of which ONE stands for 1.0.
"""

from foray.typed import in_range, put_word, unchecked, wrapping_shift_left

FLOAT_BYTES = 4
ONE = 128
ONE_BITS = 7


def float32_bits(number: int, halvings: int = 0) -> int:
    """The float32 that is `number` halved so many times."""
    if number == 0:
        return 0
    exponent = abs(number).bit_length() - 1
    fraction = (abs(number) << 23 >> exponent) & 0x7FFFFF
    return int(number < 0) << 31 | (127 + exponent - halvings) << 23 | fraction


_LEVEL_BITS = [float32_bits(byte if byte <= ONE else byte - 256, ONE_BITS) for byte in range(256)]


def level(value: int, full: int) -> int:
    """The byte that holds `value / full`, rounded down and kept within the range of a level."""
    return max(1 - ONE, min(ONE, value * ONE // full)) & 0xFF


@unchecked
def write_floats(levels: bytearray, out: memoryview) -> None:
    """Write a float32 for each of two or more levels."""
    last_pair = len(levels) - 2
    for index in range(0, last_pair, 2):
        put_word(out, index * FLOAT_BYTES, _two_floats(levels[index], levels[index + 1]))
    put_word(out, last_pair * FLOAT_BYTES, _two_floats(levels[-2], levels[-1]))


@in_range
def _two_floats(first: int, second: int) -> int:
    return _LEVEL_BITS[first] | wrapping_shift_left(_LEVEL_BITS[second], 32)
