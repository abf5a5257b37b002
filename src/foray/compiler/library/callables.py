"""What a `Callable` is at run time, a class attribute that is bound to an object, and `object()`."""

from dataclasses import dataclass
from typing import Any, Generic, TypeVar

from foray.compiler.library.intrinsics import by_value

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

    def __call__(self: Any, /, *arguments: Any, **named: Any) -> Any:
        return self.function(self.receiver, *arguments, **named)


class Object:
    pass
