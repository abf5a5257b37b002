"""A stable merge sort that compares only with `<`."""

from collections.abc import Iterable
from typing import Any, TypeVar

from foray.compiler.library.intrinsics import halt, has_loose_order, move_items, new_array, unchecked
from foray.compiler.library.set_tables import for_ranking

RAISES_AS_OPERATORS_DO = True

T = TypeVar("T")

RUN = 8
MAX_ONE_RUN = 64


def sorted(iterable: Iterable[T], /, *, key: Any = None, reverse: Any = False) -> list[T]:
    result = list[T](for_ranking(iterable, key))
    sort_list(result, key, bool(reverse))
    return result


@unchecked
def sort_list(items: Any, key: Any, reverse: bool) -> None:
    if key is None:
        _sort_either_way(items, reverse, None)
        return
    ranked: Any = [(key(item), item) for item in items]
    _sort_either_way(ranked, reverse, True)
    if ranked.used != items.used:
        raise ValueError("list modified during sort")
    for index in range(ranked.used):
        items.items[index] = ranked.items[index][1]


def _sort_either_way(items: Any, reverse: bool, is_ranked: Any) -> None:
    """Reversing before and after keeps equal items in their first order."""
    if reverse:
        items.reverse()
    if not has_loose_order(items.items, is_ranked):
        _sort(items.items, items.used, is_ranked)
    elif items.used < MAX_ONE_RUN:
        _sort_as_cpython_does(items, is_ranked)
    else:
        _sort(items.items, items.used, is_ranked)
        if any(_precedes(items[at], items[at - 1], is_ranked) for at in range(1, items.used)):
            halt(NotImplementedError, "these items' `<` contradicts itself, so their order would not be CPython's")
    if reverse:
        items.reverse()


def _sort_as_cpython_does(items: Any, is_ranked: Any) -> None:
    """Make CPython's very comparisons, for a `<` that may print, or be no strict order."""
    for at in range(_first_run(items, lambda one, other: _precedes(items[one], items[other], is_ranked)), items.used):
        item, low, high = items[at], 0, at
        while low < high:
            middle = (low + high) >> 1
            low, high = (low, middle) if _precedes(item, items[middle], is_ranked) else (middle + 1, high)
        move_items(items.items, low + 1, items.items, low, at - low)
        items.items[low] = item


def _first_run(items: Any, precedes: Any) -> int:
    """How many items rise, once any that fall at the start are turned round with their ties left in order."""

    def rising_from(end: int) -> int:
        while end < items.used and not precedes(end, end - 1):
            end += 1
        return end

    def turn(start: int, end: int) -> None:
        items[start:end] = items[start:end][::-1]

    end = rising_from(1)
    if end >= items.used or (end > 1 and precedes(0, end - 1)):
        return end
    turn(0, end)
    ties_start, end = end, end + 1
    while end < items.used and ((falls := precedes(end, end - 1)) or not precedes(end - 1, end)):
        if falls:
            turn(ties_start, end)
            ties_start = end
        end += 1
    turn(ties_start, end)
    turn(0, end)
    return rising_from(end)


def _precedes(one: Any, other: Any, is_ranked: Any) -> bool:
    return bool(one < other if is_ranked is None else one[0] < other[0])


@unchecked
def _sort(array: Any, count: int, is_ranked: Any) -> None:
    for index in range(1, count):
        item, at = array[index], index
        while at & (RUN - 1) and _precedes(item, array[at - 1], is_ranked):
            array[at] = array[at - 1]
            at -= 1
        array[at] = item
    if count <= RUN:
        return
    spare, width = new_array(array, count), RUN
    while width < count:
        for low in range(0, count - width, 2 * width):
            _merge(array, spare, low, low + width, min(low + 2 * width, count), is_ranked)
        width *= 2


@unchecked
def _merge(array: Any, spare: Any, low: int, middle: int, high: int, is_ranked: Any) -> None:
    if not _precedes(array[middle], array[middle - 1], is_ranked):
        return
    move_items(spare, low, array, low, middle - low)
    left, right, at = low, middle, low
    while left < middle:
        if right < high and _precedes(array[right], spare[left], is_ranked):
            array[at] = array[right]
            right += 1
        else:
            array[at] = spare[left]
            left += 1
        at += 1
