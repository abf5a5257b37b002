"""The `queue` module. A bot has one thread, so a call that would wait for another stops it instead."""

from typing import Any, Generic, TypeVar

from foray.compiler.library.deques import Deque
from foray.compiler.library.heaps import heappop, heappush
from foray.compiler.library.intrinsics import halt, named

__all__ = ["Empty", "Full", "LifoQueue", "PriorityQueue", "Queue", "SimpleQueue"]

T = TypeVar("T")


@named("Empty")
class Empty(Exception): ...


@named("Full")
class Full(Exception): ...


def _expect_no_waiting(block: Any, timeout: Any) -> None:
    if block and timeout != 0:
        halt(NotImplementedError, "this would wait for another thread; test empty() or full() first")


class _Bounded(Generic[T]):
    limit: int

    @property
    def maxsize(self) -> int:
        return self.limit

    def qsize(self: Any) -> int:
        return len(self.items)

    def empty(self: Any) -> bool:
        return len(self.items) == 0

    def full(self: Any) -> bool:
        return 0 < self.limit <= len(self.items)

    def put(self, item: T, block: Any = True, timeout: Any = None) -> None:
        if self.full():
            _expect_no_waiting(block, timeout)
            raise Full()
        self._put(item)

    def get(self, block: Any = True, timeout: Any = None) -> T:
        if self.empty():
            _expect_no_waiting(block, timeout)
            raise Empty()
        return self._get()

    def _put(self, item: T) -> None:
        self.items.append(item)

    def put_nowait(self, item: T) -> None:
        self.put(item, False)

    def get_nowait(self) -> T:
        return self.get(False)


@named("Queue")
class Queue(_Bounded[T]):
    items: Deque[T]

    def __init__(self, maxsize: int = 0) -> None:
        self.limit, self.items = maxsize, Deque[T]()

    @property
    def queue(self) -> Deque[T]:
        return self.items

    def _get(self) -> T:
        return self.items.popleft()


@named("SimpleQueue")
class SimpleQueue(Queue[T]): ...


@named("LifoQueue")
class LifoQueue(_Bounded[T]):
    items: list[T]

    def __init__(self, maxsize: int = 0) -> None:
        self.limit, self.items = maxsize, list[T]()

    @property
    def queue(self) -> list[T]:
        return self.items

    def _get(self) -> T:
        return self.items.pop()


@named("PriorityQueue")
class PriorityQueue(LifoQueue[T]):
    def _put(self, item: T) -> None:
        heappush(self.items, item)

    def _get(self) -> T:
        return heappop(self.items)
