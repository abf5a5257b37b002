"""What a `Callable` is at run time, a class attribute that is bound to an object, and `object()`."""

from dataclasses import dataclass
from typing import Any, Generic, TypeVar

from foray.compiler.library.intrinsics import OMITTED, Forwarded, by_value, given, halt

T = TypeVar("T")
Result = TypeVar("Result")
Receiver = TypeVar("Receiver")


class Box(Generic[T]):
    """The compiler fills in the addresses of the routine that calls the target, and of the box's tracer."""

    code: int
    tracer: int
    target: T

    def __init__(self, target: T) -> None:
        self.target = target


def call_boxed(box: Any, arguments: Any) -> Result:  # type: ignore[type-var]
    return box.target(*arguments)


@by_value
@dataclass
class Bound(Generic[T, Receiver]):
    function: T
    receiver: Receiver

    def __call__(self: Any, /, *arguments: Any, **named: Forwarded) -> Any:
        return self.function(self.receiver, *arguments, **named)


class Object:
    pass


def unchanged(value: Any, /) -> Any:
    return value


def looked_up(owner: Any, name: str, default: Any = OMITTED) -> Any:
    """An attribute that only the class's `__getattr__` can give."""
    if not given(default):
        return owner.__getattr__(name)
    try:
        return owner.__getattr__(name)
    except AttributeError:
        return default


def expect_unknown(name: str, assigned: Any) -> None:
    if name.endswith("__") or name in assigned:
        halt(NotImplementedError, "getattr() finds by a computed name only what the object's class declares")
