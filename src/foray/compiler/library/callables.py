"""What a `Callable` is at run time."""

from typing import Any, Generic, TypeVar

T = TypeVar("T")
Result = TypeVar("Result")


class Box(Generic[T]):
    """The compiler fills in the addresses of the routine that calls the target, and of the box's tracer."""

    code: int
    tracer: int
    target: T

    def __init__(self, target: T) -> None:
        self.target = target


def call_boxed(box: Any, arguments: Any) -> Result:  # type: ignore[type-var]
    return box.target(*arguments)
