"""The `heapq` module. It makes the comparisons that CPython's does, so equal items come out in the same order."""

from collections.abc import Iterable
from typing import Any, TypeVar

from foray.compiler.library.generators import iterator_of
from foray.compiler.library.intrinsics import unchecked
from foray.compiler.library.lists import List

__all__ = ["heapify", "heappop", "heappush", "heappushpop", "heapreplace", "merge", "nlargest", "nsmallest"]

RAISES_AS_OPERATORS_DO = True

T = TypeVar("T")


@unchecked
def _rise(array: Any, top: int, at: int, item: Any) -> None:
    while at > top and item < array[(at - 1) >> 1]:
        array[at] = array[(at - 1) >> 1]
        at = (at - 1) >> 1
    array[at] = item


@unchecked
def _settle(array: Any, size: int, top: int, item: Any) -> None:
    """Fill the hole at `top`: pull the lesser child up all the way to a leaf, and let the item rise from there."""
    at = top
    while (child := 2 * at + 1) < size:
        if child + 1 < size and not array[child] < array[child + 1]:
            child += 1
        array[at] = array[child]
        at = child
    _rise(array, top, at, item)


def heappush(heap: List[T], item: T) -> None:
    heap.append(item)
    _rise(heap.items, 0, heap.used - 1, item)


def _expect_some(heap: Any) -> None:
    if heap.used == 0:
        raise IndexError("index out of range")


def heappop(heap: List[T]) -> T:
    _expect_some(heap)
    last = heap.pop()
    return heapreplace(heap, last) if heap.used else last


def heapreplace(heap: List[T], item: T) -> T:
    _expect_some(heap)
    least = heap.items[0]
    _settle(heap.items, heap.used, 0, item)
    return least


def heappushpop(heap: List[T], item: T) -> T:
    return heapreplace(heap, item) if heap.used and heap[0] < item else item


def heapify(heap: List[T]) -> None:
    for top in range(heap.used // 2 - 1, -1, -1):
        _settle(heap.items, heap.used, top, heap[top])


def nsmallest(n: int, iterable: Iterable[T], key: Any = None) -> list[T]:
    return sorted(iterable, key=key)[: max(n, 0)]


def nlargest(n: int, iterable: Iterable[T], key: Any = None) -> list[T]:
    return sorted(iterable, key=key, reverse=True)[: max(n, 0)]


def merge(*iterables: Any, key: Any = None, reverse: bool = False) -> Any:
    waiting: Any = []
    for iterable in iterables:
        rest = iterator_of(iterable)
        for item in rest:
            waiting.append((item if key is None else key(item), item, rest))
            break
    while waiting:
        places = range(len(waiting))
        at = max(places, key=lambda at: waiting[at][0]) if reverse else min(places, key=lambda at: waiting[at][0])
        _, item, rest = waiting[at]
        yield item
        for item in rest:
            waiting[at] = (item if key is None else key(item), item, rest)
            break
        else:
            del waiting[at]
