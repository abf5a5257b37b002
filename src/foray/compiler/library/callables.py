"""What a `Callable` is at run time, a class attribute that is bound to an object, and `object()`."""

from dataclasses import dataclass
from typing import Any, Generic, TypeVar

from foray.compiler.library.intrinsics import OMITTED, Forwarded, address, by_value, given, halt, refuse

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


@by_value
@dataclass(eq=False, repr=False)
class Identity(Generic[T]):
    """What `id` gives. The number would not be CPython's, so it can only be compared and be a key."""

    _of: T

    def __eq__(self, other: Any) -> bool:
        return isinstance(other, Identity) and self._of is other._of

    def __hash__(self) -> int:
        refuse("this depends on the number that id() gives, which would not be CPython's")

    def _quick_hash(self) -> int:
        return address(self._of)

    def __lt__(self, other: Any) -> bool:
        halt(NotImplementedError, "the order of two id()s would not be CPython's; break ties with a counter")


def id(value: Any, /) -> Any:
    if isinstance(value, (int, float, str, bytes, tuple)):
        refuse("id() does not compile for {}; use the value itself", value)
    return Identity(value)
