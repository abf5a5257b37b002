"""Arithmetic on spans: the least and the greatest value that an int can have.

A counter has no greatest value, and yet it cannot overflow, because that would take longer than any program runs. So a
few ends stand for more than themselves. Each of DRIFTS means "at most this, and one small step more for each addition
that the program has made so far", and adding another such step leaves it as it is.
"""

from bisect import bisect_left
from collections.abc import Callable
from functools import partial

Span = tuple[int, int]

FULL: Span = (-(2**63), 2**63 - 1)
YES, NO, MAYBE = (1, 1), (0, 0), (0, 1)
MAX_ADDITIONS = 2**46
"""CPython would take weeks over so many, and the default fuel of a whole match pays for a hundredth of them."""
DRIFTS = {2**48: 2**4, 2**58: 2**14}
"""Each end that drifts, and its step."""
REACH = {end: end + step * MAX_ADDITIONS for end, step in DRIFTS.items()}
EXACT = min(DRIFTS) - 1
STAIRS = (-1, 0, *DRIFTS.values(), 2**32, *DRIFTS, 2**63)


def span(low: int, high: int) -> Span:
    """One that holds these ends, in the form that the other functions take."""
    if low >= -EXACT and high <= EXACT:
        return low, high
    return max(-_rounded(-low), FULL[0]), min(_rounded(high), FULL[1])


def _rounded(high: int) -> int:
    """An end that lies within the reach of a drift must not be taken for more than that drift."""
    return next((reach for end, reach in REACH.items() if end < high < reach), max(high, -EXACT))


def reach(value: Span) -> Span:
    """The true ends."""
    return -REACH.get(-value[0], -value[0]), REACH.get(value[1], value[1])


def widened(old: Span, new: Span) -> Span:
    """`new`, with each end that has moved taken on to the next stair, so that a loop soon stops moving it."""
    low = new[0] if new[0] == old[0] else -STAIRS[bisect_left(STAIRS, -new[0])]
    return span(low, new[1] if new[1] == old[1] else STAIRS[bisect_left(STAIRS, new[1])])


def _sum_of_highs(one: int, other: int) -> int:
    if other <= DRIFTS.get(one, FULL[0] - 1) or one <= DRIFTS.get(other, FULL[0] - 1):
        return max(one, other)
    return REACH.get(one, one) + REACH.get(other, other)


def calculated(operator: str, left: Span, right: Span) -> Span | None:
    """The result of one of the IR's operators, or None if it may not fit in 64 bits."""
    (least, most), (lowest, highest) = reach(left), reach(right)
    if operator in ("+", "-"):
        low, high = right if operator == "+" else (-right[1], -right[0])
        ends = [-_sum_of_highs(-left[0], -low), _sum_of_highs(left[1], high)]
    elif operator == "*":
        ends = [one * other for one in (least, most) for other in (lowest, highest)]
    elif operator in ("<<", ">>") and 0 <= lowest <= highest < 64:
        ends = [one << bits if operator == "<<" else one >> bits for one in (least, most) for bits in right]
    elif operator == "/" and lowest > 0:
        ends = [abs(one) // other * (-1 if one < 0 else 1) for one in (least, most) for other in (lowest, highest)]
    elif operator == "%":
        largest = max(-lowest, highest, 1) - 1
        ends = [min(0, max(least, -largest)), max(0, min(most, largest))]
    elif operator == "&" and max(least, lowest) >= 0:
        ends = [0, min(high for low, high in (left, right) if low >= 0)]
    elif operator in ("&", "|", "^"):
        limit = 1 << max(most, highest, ~least, ~lowest).bit_length()
        ends = [0 if min(least, lowest) >= 0 else -limit, limit - 1]
    else:
        return None
    return span(min(ends), max(ends)) if FULL[0] <= min(ends) and max(ends) <= FULL[1] else None


def compared(operator: str, left: Span, right: Span) -> Span:
    """YES, NO or MAYBE."""
    (least, most), (lowest, highest) = reach(left), reach(right)
    outcomes = ["<"] * (least < highest) + ["="] * (least <= highest and lowest <= most) + [">"] * (most > lowest)
    answers = [outcome in ("<>" if operator == "!=" else operator) for outcome in outcomes]
    return int(all(answers)), int(any(answers))


def narrowed(value: Span, operator: str, other: Span) -> Span:
    """What is left of a value once it has passed a comparison, which it can."""
    low, high = value
    if operator == "!=" and other[0] == other[1] and -EXACT < low < high < EXACT:
        return low + (low == other[0]), high - (high == other[0])
    if operator in ("<", "<=", "=="):
        high = min(high, other[1] - (operator == "<" and -EXACT < other[1] <= EXACT))
    if operator in (">", ">=", "=="):
        low = max(low, other[0] + (operator == ">" and -EXACT <= other[0] < EXACT))
    return low, high


def _is_below(number: Span, limit: Span) -> Span:
    if limit[0] >= 0 > number[1]:
        return NO
    return compared("<", number, limit) if min(number[0], limit[0]) >= 0 else MAYBE


def _unsigned(operator: str, left: Span, right: Span) -> Span:
    if operator == ">>" and left[0] < 0 and 0 < right[0] <= right[1] < 64:
        return span(0, 2**64 - 1 >> right[0])
    return (left[0] >= 0 and calculated(operator, left, right)) or FULL


PRIMITIVES: dict[str, Callable[..., Span]] = {
    "is_below": _is_below,
    "not_negative": lambda number: (max(number[0], 0), max(number[1], 0)),
    "unsigned_divide": partial(_unsigned, "/"),
    "unsigned_shift_right": partial(_unsigned, ">>"),
    **dict.fromkeys(("count_ones", "leading_zeros"), lambda _: (0, 64)),
}
