"""Exact conversions between floats and decimal digits. Signs are left to the caller."""

from typing import NamedTuple

from foray.compiler.library.intrinsics import float_bits, float_from_bits, magnitude, seldom_called, unchecked

FRACTION_BITS = 52
INFINITY_BITS = 0x7FF << FRACTION_BITS
LIMB = 10**9


class Decimal(NamedTuple):
    """`0.digits` times ten to the power of `point`, with no zero at either end, so that they sort by size."""

    point: int
    digits: str


def decimal_of(digits: str, point: int) -> Decimal:
    significant = digits.lstrip("0")
    return Decimal(point - len(digits) + len(significant) if significant else 1, significant.rstrip("0"))


@seldom_called
@unchecked
def _expanded(bits: int, halves: int) -> Decimal:
    """The float with these bits, plus that many halves of the step to the next one."""
    biased, fraction = bits >> FRACTION_BITS, bits & ((1 << FRACTION_BITS) - 1)
    whole = 2 * (fraction + (1 << FRACTION_BITS if biased else 0)) + halves
    exponent = max(biased, 1) - 1076 if whole else 0
    # A division by two is a multiplication by five that moves the point.
    limbs, left = [whole % LIMB, whole // LIMB], abs(exponent)
    while left:
        factor, carry = (2 if exponent > 0 else 5) ** min(left, 12), 0
        for index, limb in enumerate(limbs):
            carry += limb * factor
            limbs[index], carry = carry % LIMB, carry // LIMB
        if carry:
            limbs.append(carry)
        left -= min(left, 12)
    digits = "".join([str(LIMB + limb)[1:] for limb in reversed(limbs)])
    return decimal_of(digits, len(digits) + min(exponent, 0))


def exact(real: float) -> Decimal:
    return _expanded(float_bits(magnitude(real)), 0)


def _raised(number: Decimal, count: int) -> Decimal:
    """The first `count` digits, with one added to the last."""
    kept = number.digits[:count].rstrip("9")
    return Decimal(number.point, kept[:-1] + chr(ord(kept[-1]) + 1)) if kept else Decimal(number.point + 1, "1")


@seldom_called
def rounded(number: Decimal, count: int) -> Decimal:
    """To `count` digits. Halves go to the even neighbour."""
    if count < 0:
        return decimal_of("", 0)
    kept, dropped = number.digits[:count], number.digits[count:]
    if dropped > "5" or (dropped == "5" and count > 0 and ord(kept[-1]) & 1):
        return _raised(number, count)
    return decimal_of(kept, number.point)


@seldom_called
def shortest(real: float) -> Decimal:
    """The fewest digits that read back as this float."""
    number, bits = exact(real), float_bits(magnitude(real))
    if bits == 0:
        return number
    low, high = _expanded(bits - 1, 1), _expanded(bits, 1)
    for count in range(1, len(number.digits)):
        # Above a power of two the floats lie twice as far apart, so rounding up may do where the nearest does not.
        for short in (rounded(number, count), _raised(number, count)):
            if low < short < high or (bits & 1 == 0 and short in (low, high)):
                return short
    return number


@seldom_called
def nearest_float(number: Decimal) -> float:
    """Estimate it, then step to the float whose rounding interval holds the number."""
    if not number.digits or number.point < -330:
        return 0.0
    estimate, leading = 0.0, number.digits[:18]
    for digit in leading:
        estimate = 10 * estimate + (ord(digit) - ord("0"))
    exponent = min(number.point, 330) - len(leading)
    is_exact = len(leading) <= 15 and abs(exponent) <= 18
    while exponent:
        step = min(abs(exponent), 18)
        estimate = estimate * 10**step if exponent > 0 else estimate / 10**step
        exponent += -step if exponent > 0 else step
    bits = float_bits(estimate)
    while not is_exact and bits < INFINITY_BITS and _is_past(number, bits):
        bits += 1
    while not is_exact and bits > 0 and not _is_past(number, bits - 1):
        bits -= 1
    return float_from_bits(bits)


def _is_past(number: Decimal, bits: int) -> bool:
    """Whether the number rounds to a greater float than the one with these bits."""
    middle = _expanded(bits, 1)
    return number > middle or (number == middle and bits & 1 == 1)
