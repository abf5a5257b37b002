"""The types that values have, and the patterns that annotations may stand for."""

from __future__ import annotations

from collections.abc import Hashable, Iterable, Iterator, Mapping
from dataclasses import dataclass, fields
from functools import cached_property, lru_cache
from typing import Any
from weakref import WeakValueDictionary

from foray.compiler.front.classes import Class
from foray.compiler.front.entities import Choice, Function
from foray.compiler.front.modules import built_in_class

_made: WeakValueDictionary[Hashable, Any] = WeakValueDictionary()


class _MadeOnce(type):
    @lru_cache(maxsize=4096)  # noqa: B019
    def __call__(cls, *arguments: Any) -> Any:
        key = (cls, *(arguments[:1] if len(arguments) == 2 and arguments[1] in (None, ()) else arguments))
        found = _made.get(key)
        if found is None:
            found = _made[key] = super().__call__(*arguments)
        return found


class Type(metaclass=_MadeOnce):
    """Two types that are spelt alike are one object."""

    def parts(self) -> tuple[Type, ...]:
        return ()

    def with_parts(self, parts: tuple[Type, ...]) -> Type:
        return self

    @cached_property
    def _within(self) -> tuple[Type, ...]:
        return tuple(dict.fromkeys(inner for part in self.parts() for inner in part.walk()))

    def walk(self) -> Iterator[Type]:
        """This type, and each type within it once."""
        yield self
        yield from self._within

    def substitute(self, bindings: Mapping[str, Type]) -> Type:
        parts = () if self.is_concrete else self.parts()
        return self.with_parts(tuple(part.substitute(bindings) for part in parts)) if parts else self

    @cached_property
    def depth(self) -> int:
        return (not isinstance(self, Union)) + max((part.depth for part in self.parts()), default=0)

    @cached_property
    def is_concrete(self) -> bool:
        """Whether values can have this type, as opposed to a pattern that many types match."""
        is_pattern = self is ANY or isinstance(self, (Variable, IterableOf, Either))
        return not is_pattern and all(part.is_concrete for part in self.parts())

    @cached_property
    def has_contents(self) -> bool:
        """Whether it holds a container, whose item type cannot be changed by converting a value."""
        return (isinstance(self, Instance) and bool(self.arguments)) or any(part.has_contents for part in self.parts())

    @cached_property
    def family(self) -> str:
        """What types share if they differ at most in their parts. A union has one option for each family."""
        return str(self)


@dataclass(frozen=True, eq=False)
class _Around(Type):
    """A type with one part, which is its first field."""

    def parts(self) -> tuple[Type, ...]:
        return (getattr(self, fields(self)[0].name),)

    def with_parts(self, parts: tuple[Type, ...]) -> Type:
        return type(self)(*parts, *(getattr(self, other.name) for other in fields(self)[1:]))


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
DYNAMIC = Primitive("any value")
"""A union whose options the whole program shares, and may hold it in turn: the item of a list of lists of any depth."""
BYTE = Primitive("byte")
CODE_POINT = Primitive("code point")
"""With BYTE, an int that an Array stores in less room."""
LANES = Primitive("four floats")
SITE = Primitive("site")
"""A file and a line, for an error."""
OMITTED = Primitive("an omitted argument")
ANY = Primitive("any type")

NUMBERS = (BOOL, INT, FLOAT)


@dataclass(frozen=True, eq=False)
class Union(Type):
    """A value of one of several types, which it tells at run time. Make one with `union_of` or `join`."""

    options: tuple[Type, ...]

    def parts(self) -> tuple[Type, ...]:
        return self.options

    def with_parts(self, parts: tuple[Type, ...]) -> Type:
        return union_of(parts)

    def __str__(self) -> str:
        return " | ".join(str(option) for option in sorted(self.options, key=lambda option: option is NONE))


def union_of(options: Iterable[Type]) -> Type:
    """The options must be of different families. None comes first, so that a union of zeros is None."""
    ordered = sorted(options, key=lambda option: (option is not NONE, option.family))
    return Union(tuple(ordered)) if len(ordered) > 1 else ordered[0] if ordered else NEVER


def options_of(kind: Type) -> tuple[Type, ...]:
    return kind.options if isinstance(kind, (Union, Either)) else () if kind is NEVER else (kind,)


def is_union(kind: Type) -> bool:
    return isinstance(kind, Union) or kind is DYNAMIC


def required(kind: Type) -> Type:
    """The type or pattern less None."""
    if not isinstance(kind, (Union, Either)) or NONE not in kind.options:
        return kind
    rest = tuple(option for option in kind.options if option is not NONE)
    return rest[0] if len(rest) == 1 else kind.with_parts(rest)


def optional_of(kind: Type) -> Type | None:
    """The T of `T | None`."""
    return kind.options[1] if isinstance(kind, Union) and len(kind.options) == 2 and kind.options[0] is NONE else None


def _place(entity: Class | Function) -> str:
    """A name that no other class or function has."""
    return f"{entity.name} {entity.module.name}:{entity.node.lineno}:{entity.node.col_offset}"


@dataclass(frozen=True, eq=False)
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

    @cached_property
    def size(self) -> int:
        return sum(item.size if isinstance(item, Tuple) else 1 for item in self.items)

    @cached_property
    def family(self) -> str:
        return _place(self.cls or built_in_class("tuple"))

    def __str__(self) -> str:
        if NEVER in self.items or self.size > 16:
            return self.cls.name if self.cls else f"a tuple of {len(self.items)}"
        return self.cls.name if self.cls else f"tuple[{', '.join(map(str, self.items)) or '()'}]"


@dataclass(frozen=True, eq=False)
class Instance(Type):
    """An object of exactly one class, the library's containers and enums included."""

    cls: Class
    arguments: tuple[Type, ...] = ()

    def parts(self) -> tuple[Type, ...]:
        return self.arguments

    def with_parts(self, parts: tuple[Type, ...]) -> Type:
        return Instance(self.cls, parts)

    @property
    def bindings(self) -> dict[str, Type]:
        return dict(zip(self.cls.variables, self.arguments, strict=True))

    @cached_property
    def family(self) -> str:
        return _place(self.cls)

    def __str__(self) -> str:
        name = self.cls.python_name
        if not self.arguments or NEVER in self.arguments:
            return name
        return f"{name}[{', '.join(map(str, self.arguments))}{', ...' if name == 'tuple' else ''}]"


def built_in_type(name: str, *arguments: Type) -> Instance:
    return Instance(built_in_class(name), arguments)


@dataclass(frozen=True, eq=False)
class Array(_Around):
    """The library's raw, unchecked storage."""

    item: Type

    def __str__(self) -> str:
        return "an array"


@dataclass(frozen=True, eq=False)
class Signature(Type):
    """`Callable[parameters, result]` in Foray's own code: a function behind a pointer."""

    parameters: tuple[Type, ...]
    result: Type

    def parts(self) -> tuple[Type, ...]:
        return (*self.parameters, self.result)

    def with_parts(self, parts: tuple[Type, ...]) -> Type:
        return Signature(parts[:-1], parts[-1])

    def __str__(self) -> str:
        return f"Callable[[{', '.join(map(str, self.parameters))}], {self.result}]"


@dataclass(frozen=True, eq=False)
class Frame(Type):
    """The variables of a scope that inner functions use."""

    scope: int

    def __str__(self) -> str:
        return f"frame {self.scope}"


@dataclass(frozen=True, eq=False)
class Generator(Type):
    """A call of one particular generator function that is under way."""

    scope: int

    @cached_property
    def family(self) -> str:
        return f"generator {self.scope}"

    def __str__(self) -> str:
        return "a generator"


@dataclass(frozen=True, eq=False)
class Closure(_Around):
    """One particular lambda or nested function. Its value holds the enclosing frames, then its defaults."""

    payload: Type
    function: Function
    scope: int

    @cached_property
    def family(self) -> str:
        return f"{_place(self.function)} in {self.scope} of {len(self.payload.parts())}"

    def __str__(self) -> str:
        return f"the function {self.function.name}"


@dataclass(frozen=True, eq=False)
class Method(_Around):
    """A bound method. Its value is the receiver."""

    receiver: Type
    name: str

    def __str__(self) -> str:
        return f"the method {self.name}"


@dataclass(frozen=True, eq=False)
class Super(_Around):
    """What `super()` gives: the receiver, with only the methods that come after a class in its lineage."""

    receiver: Type
    after: Class

    def __str__(self) -> str:
        return f"the parent of {self.after.name}"


@dataclass(frozen=True, eq=False)
class Static(Type):
    """A module, class, type or top-level function used as a value. It takes no room."""

    entity: object

    def parts(self) -> tuple[Type, ...]:
        return (self.entity,) if isinstance(self.entity, Type) and not self.entity.is_concrete else ()

    def with_parts(self, parts: tuple[Type, ...]) -> Type:
        return Static(parts[0])

    @cached_property
    def family(self) -> str:
        if isinstance(self.entity, Type):
            return f"type {self.entity.family} {self.entity}"
        return f"itself {_place(self.entity) if isinstance(self.entity, (Class, Function)) else self}"

    def __str__(self) -> str:
        return f"`{getattr(self.entity, 'name', self.entity)}` itself"


@dataclass(frozen=True, eq=False)
class Lazy(Type):
    """A generator expression, `zip` or the like that exists only as code, pasted where it is consumed."""

    item: Type

    def __str__(self) -> str:
        return "an iterator"


@dataclass(frozen=True, eq=False)
class Variable(Type):
    """A TypeVar."""

    name: str

    def substitute(self, bindings: Mapping[str, Type]) -> Type:
        return bindings.get(self.name, self)

    def __str__(self) -> str:
        return self.name


@dataclass(frozen=True, eq=False)
class IterableOf(_Around):
    """A pattern: anything that yields this item."""

    item: Type

    def __str__(self) -> str:
        return f"Iterable[{self.item}]"


@dataclass(frozen=True, eq=False)
class Either(Type):
    """A pattern: a union as it is written, which `settle` makes a type of."""

    options: tuple[Type, ...]

    def parts(self) -> tuple[Type, ...]:
        return self.options

    def with_parts(self, parts: tuple[Type, ...]) -> Type:
        return Either(parts)

    def __str__(self) -> str:
        return " | ".join(map(str, self.options))


def stored_as(kind: Type) -> Type:
    """The type of what a value holds at run time."""
    return stored_as(kind.parts()[0]) if isinstance(kind, (Closure, Method, Super)) else kind


def is_reference(kind: Type) -> bool:
    """Whether values are pointers, so that they have identity and None can be the null pointer."""
    return kind.cls.on_heap if isinstance(kind, Instance) else isinstance(kind, (Signature, Frame, Array, Generator))


def is_enum(kind: object) -> bool:
    return isinstance(kind, Instance) and kind.cls.is_enum


def is_function(kind: Type) -> bool:
    return isinstance(kind, (Signature, Closure, Method, Static))


@lru_cache(maxsize=4096)
def is_library(kind: Type, name: str) -> bool:
    """Whether this is an instance of the library's class of that name, or of one built on it."""
    return isinstance(kind, Instance) and any(cls.name == name and cls.module.is_library for cls in kind.cls.lineage)


def class_of(kind: object) -> Class | None:
    """The class of an instance or a NamedTuple, or the class that is given."""
    return kind if isinstance(kind, Class) else kind.cls if isinstance(kind, (Instance, Tuple)) else None


def underlying(kind: Type) -> Type:
    """int for an IntEnum, str for a StrEnum, and any other type itself."""
    base = kind.cls.special_base if isinstance(kind, Instance) else None
    return INT if base == "IntEnum" else built_in_type("str") if base == "StrEnum" else kind


def python_name(kind: Type) -> str:
    """`type(value).__name__`."""
    if cls := class_of(kind):
        return cls.python_name
    if isinstance(kind, Static):
        return {Function: "function", Choice: "typing.Union", Union: "typing.Union"}.get(type(kind.entity), "type")
    names = {Tuple: "tuple", Generator: "generator", Lazy: "generator", Closure: "function", Method: "method"}
    return "NoneType" if kind is NONE else names.get(type(kind), str(kind))
