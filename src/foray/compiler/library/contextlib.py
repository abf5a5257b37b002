"""The `contextlib` module."""

from dataclasses import dataclass
from functools import wraps
from typing import Any, Generic, TypeVar

from foray.compiler.library.intrinsics import Forwarded, halt, throw_into

__all__ = ["contextmanager", "suppress"]

T = TypeVar("T")


@dataclass(eq=False)
class _Managed(Generic[T]):
    generator: T

    def __enter__(self: Any) -> Any:
        for value in self.generator:
            return value
        raise RuntimeError("generator didn't yield")

    def __exit__(self: Any, kind: Any, error: Any, traceback: Any) -> bool:
        if error is None:
            for _ in self.generator:
                raise RuntimeError("generator didn't stop")
            return False
        if isinstance(error, StopIteration):
            halt(NotImplementedError, "a StopIteration cannot pass through a @contextmanager in compiled code")
        if throw_into(self.generator, error) is not None:
            raise RuntimeError("generator didn't stop after throw()")
        return True


def contextmanager(function: Any) -> Any:
    def start(*arguments: Any, **named: Forwarded) -> Any:
        return _Managed(function(*arguments, **named))

    return wraps(function)(start)


@dataclass(eq=False)
class _Suppressing(Generic[T]):
    kinds: T

    def __enter__(self) -> None: ...

    def __exit__(self: Any, kind: Any, error: Any, traceback: Any) -> bool:
        return isinstance(error, self.kinds)


def suppress(*kinds: Any) -> Any:
    return _Suppressing(kinds)
