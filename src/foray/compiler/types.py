"""The types that values have, and the patterns that annotations may stand for."""

from __future__ import annotations

from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from functools import cached_property
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from foray.compiler.front.classes import Class
    from foray.compiler.front.entities import Function
    from foray.compiler.lower.scope import Scope


class Type:
    """A type is a value: two that are spelt alike are equal."""

    def parts(self) -> tuple[Type, ...]:
        return ()

    def with_parts(self, parts: tuple[Type, ...]) -> Type:
        return self

    def walk(self) -> Iterator[Type]:
        yield self
        for part in self.parts():
            yield from part.walk()

    def substitute(self, bindings: Mapping[str, Type]) -> Type:
        parts = self.parts()
        return self.with_parts(tuple(part.substitute(bindings) for part in parts)) if parts else self

    @property
    def depth(self) -> int:
        return 1 + max((part.depth for part in self.parts()), default=0)

    @property
    def is_concrete(self) -> bool:
        """Whether values can have this type, as opposed to a pattern that many types match."""
        return not any(part is ANY or isinstance(part, Variable | IterableOf | Either) for part in self.walk())


@dataclass(frozen=True, eq=False)
class Primitive(Type):
    name: str

    def __str__(self) -> str:
        return self.name


INT = Primitive("int")
FLOAT = Primitive("float")
BOOL = Primitive("bool")
NONE = Primitive("None")
NEVER = Primitive("nothing")
"""The type of no value: an item of a list that is never filled, or a call that always raises."""
BYTE = Primitive("byte")
CODE_POINT = Primitive("code point")
"""With BYTE, an int that an Array stores in less room."""
OMITTED = Primitive("an omitted argument")
ANY = Primitive("any type")

NUMBERS = (BOOL, INT, FLOAT)


@dataclass(frozen=True)
class Maybe(Type):
    """`inner | None`. Make one with `optional`."""

    inner: Type

    def parts(self) -> tuple[Type, ...]:
        return (self.inner,)

    def with_parts(self, parts: tuple[Type, ...]) -> Type:
        return optional(parts[0])

    def __str__(self) -> str:
        return f"{self.inner} | None"


def optional(inner: Type) -> Type:
    if inner is NEVER:
        return NONE
    return inner if inner is NONE or isinstance(inner, Maybe) else Maybe(inner)


def required(kind: Type) -> Type:
    """The type less None."""
    return kind.inner if isinstance(kind, Maybe) else kind


@dataclass(frozen=True)
class Tuple(Type):
    """A tuple of fixed length, stored in place. `cls` is set for a NamedTuple."""

    items: tuple[Type, ...]
    cls: Class | None = None

    def parts(self) -> tuple[Type, ...]:
        return self.items

    def with_parts(self, parts: tuple[Type, ...]) -> Type:
        return Tuple(parts, self.cls)

    @cached_property
    def is_uniform(self) -> bool:
        return len(set(self.items)) == 1

    def __str__(self) -> str:
        if NEVER in self.items:
            return f"a tuple of {len(self.items)}"
        return self.cls.name if self.cls else f"tuple[{', '.join(map(str, self.items)) or '()'}]"


@dataclass(frozen=True)
class Instance(Type):
    """An object of a class, the library's containers and enums included."""

    cls: Class
    arguments: tuple[Type, ...] = ()

    def parts(self) -> tuple[Type, ...]:
        return self.arguments

    def with_parts(self, parts: tuple[Type, ...]) -> Type:
        return Instance(self.cls, parts)

    @property
    def bindings(self) -> dict[str, Type]:
        return dict(zip(self.cls.variables, self.arguments, strict=True))

    def __str__(self) -> str:
        name = self.cls.python_name
        if not self.arguments or NEVER in self.arguments:
            return name
        return f"{name}[{', '.join(map(str, self.arguments))}{', ...' if name == 'tuple' else ''}]"


@dataclass(frozen=True)
class Array(Type):
    """The library's raw, unchecked storage."""

    item: Type

    def parts(self) -> tuple[Type, ...]:
        return (self.item,)

    def with_parts(self, parts: tuple[Type, ...]) -> Type:
        return Array(parts[0])


@dataclass(frozen=True)
class Signature(Type):
    """`Callable[parameters, result]`: a function that is chosen at run time."""

    parameters: tuple[Type, ...]
    result: Type

    def parts(self) -> tuple[Type, ...]:
        return (*self.parameters, self.result)

    def with_parts(self, parts: tuple[Type, ...]) -> Type:
        return Signature(parts[:-1], parts[-1])

    def __str__(self) -> str:
        return f"Callable[[{', '.join(map(str, self.parameters))}], {self.result}]"


@dataclass(frozen=True)
class Frame(Type):
    """The variables of a scope that inner functions use."""

    scope: Scope


@dataclass(frozen=True)
class Closure(Type):
    """One particular lambda or nested function. Its value holds the enclosing frames, then its defaults."""

    function: Function
    scope: Scope
    payload: Type

    def parts(self) -> tuple[Type, ...]:
        return (self.payload,)

    def with_parts(self, parts: tuple[Type, ...]) -> Type:
        return Closure(self.function, self.scope, parts[0])

    def __str__(self) -> str:
        return f"the function {self.function.name}"


@dataclass(frozen=True)
class Method(Type):
    """A bound method. Its value is the receiver."""

    receiver: Type
    name: str

    def parts(self) -> tuple[Type, ...]:
        return (self.receiver,)

    def with_parts(self, parts: tuple[Type, ...]) -> Type:
        return Method(parts[0], self.name)

    def __str__(self) -> str:
        return f"the method {self.name}"


@dataclass(frozen=True)
class Static(Type):
    """A module, class, type or top-level function used as a value. It takes no room."""

    entity: object

    def parts(self) -> tuple[Type, ...]:
        return (self.entity,) if isinstance(self.entity, Type) else ()

    def with_parts(self, parts: tuple[Type, ...]) -> Type:
        return Static(parts[0])

    def __str__(self) -> str:
        return f"`{getattr(self.entity, 'name', self.entity)}` itself"


@dataclass(frozen=True)
class Lazy(Type):
    """A generator expression, `zip` or the like. It exists only as code, pasted where it is consumed."""

    item: Type

    def __str__(self) -> str:
        return "an iterator"


@dataclass(frozen=True)
class Variable(Type):
    """A TypeVar."""

    name: str

    def substitute(self, bindings: Mapping[str, Type]) -> Type:
        return bindings.get(self.name, self)

    def __str__(self) -> str:
        return self.name


@dataclass(frozen=True)
class IterableOf(Type):
    """A pattern: anything that yields this item."""

    item: Type

    def parts(self) -> tuple[Type, ...]:
        return (self.item,)

    def with_parts(self, parts: tuple[Type, ...]) -> Type:
        return IterableOf(parts[0])


@dataclass(frozen=True)
class Either(Type):
    """A pattern: a union of more than a type and None."""

    options: tuple[Type, ...]

    def parts(self) -> tuple[Type, ...]:
        return self.options

    def with_parts(self, parts: tuple[Type, ...]) -> Type:
        return Either(parts)

    def __str__(self) -> str:
        return " | ".join(map(str, self.options))


def is_reference(kind: Type) -> bool:
    """Whether values are pointers, so that they have identity and None can be the null pointer."""
    return (isinstance(kind, Instance) and kind.cls.on_heap) or isinstance(kind, Signature | Frame | Array)


def is_enum(kind: object) -> bool:
    return isinstance(kind, Instance) and kind.cls.is_enum


def is_library(kind: Type, name: str) -> bool:
    """Whether this is an instance of the library's class of that name, or of one built on it."""
    return isinstance(kind, Instance) and any(cls.name == name and cls.module.is_library for cls in kind.cls.lineage)
