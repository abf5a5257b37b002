"""A stable merge sort that compares only with `<`."""

from collections.abc import Iterable
from typing import Any, TypeVar

from foray.compiler.library.intrinsics import move_items, new_array, unchecked
from foray.compiler.library.set_tables import for_ranking

RAISES_AS_OPERATORS_DO = True

T = TypeVar("T")

RUN = 8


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
    _sort(items.items, items.used, is_ranked)
    if reverse:
        items.reverse()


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
