"""Equality of values that are made of others."""

from typing import Any

from foray.compiler.library.intrinsics import halt, is_empty_tuple, is_short_tuple, same_object


def is_same_item(one: Any, other: Any) -> bool:
    """How a container compares its items."""
    if isinstance(one, float) and isinstance(other, float) and one != one and other != other:
        halt(ValueError, "CPython compares two NaNs in containers by identity, which a compiled float lacks")
    return same_object(one, other) or bool(one == other)


def is_shared(one: Any, other: Any) -> bool:
    """`is` between two values of one type, which CPython may or may not have made one object."""
    if same_object(one, other):
        return True
    if one != other and one == one:
        return False
    if not isinstance(one, int) or not -5 <= one <= 256:
        halt(NotImplementedError, "`is` between equal values depends on how CPython made them; write ==")
    return True


def tuples_equal(one: Any, other: Any) -> bool:
    if is_empty_tuple(one) or is_empty_tuple(other):
        return is_empty_tuple(one) and is_empty_tuple(other)
    if not is_short_tuple(one):
        return tuple(one) == other
    return is_same_item(one[0], other[0]) and tuples_equal(one[1:], other[1:])


def is_among(item: Any, items: Any) -> bool:
    if is_short_tuple(items):
        return not is_empty_tuple(items) and (is_same_item(items[0], item) or is_among(item, items[1:]))
    for candidate in items:
        if is_same_item(candidate, item):
            return True
    return False
