"""The `collections` module."""

from collections.abc import Callable, Iterable
from typing import TypeVar

from foray.compiler.library.deques import Deque as deque
from foray.compiler.library.dicts import Dict
from foray.compiler.library.intrinsics import OMITTED

__all__ = ["defaultdict", "deque"]

K = TypeVar("K")
V = TypeVar("V")


def defaultdict(default_factory: Callable[[], V], source: Dict[K, V] | Iterable[tuple[K, V]] = OMITTED) -> Dict[K, V]:
    result = Dict[K, V](source)
    result.factory = default_factory
    return result
