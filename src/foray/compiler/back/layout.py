"""The C type of each type, and the functions that the collector follows references with."""

from __future__ import annotations

import re
from collections.abc import Callable, Iterator
from typing import TYPE_CHECKING

from foray.compiler.errors import Refusal
from foray.compiler.types import (
    BOOL,
    BYTE,
    CODE_POINT,
    FLOAT,
    INT,
    Array,
    Closure,
    Frame,
    Instance,
    Maybe,
    Method,
    Signature,
    Tuple,
    Type,
    is_enum,
    is_reference,
)

if TYPE_CHECKING:
    from foray.compiler.lower.slots import Slot

PRIMITIVES: dict[Type, str] = {INT: "int64_t", FLOAT: "double", BOOL: "bool", BYTE: "uint8_t", CODE_POINT: "uint32_t"}


def identifier(name: str) -> str:
    return re.sub(r"[^A-Za-z0-9]+", "_", name).strip("_") or "x"


def member_name(name: str) -> str:
    """A C name that no keyword, other field or `_set` flag can equal."""
    return "".join(letter if letter.isascii() else f"_U{ord(letter):x}" for letter in name) + "_"


class Layout:
    def __init__(self, field: Callable[[Instance, str], Slot]) -> None:
        self._field = field
        self._names: dict[Type, str] = {}
        self._structs: dict[Type, str] = {}
        """What lives on the heap or in a frame. Its fields' types are known only at the end."""
        self._in_place: dict[str, str] = {}
        """The name of each struct that is stored in place, by its members, with inner structs first."""
        self._traced: dict[Type, None] = {}
        self._being_named: set[Type] = set()

    def name(self, kind: Type) -> str:
        if kind not in self._names:
            if kind in self._being_named:
                raise Refusal(f"{kind} contains itself; make it an ordinary dataclass")
            self._being_named.add(kind)
            try:
                self._names[kind] = self._spell(kind)
            finally:
                self._being_named.remove(kind)
        return self._names[kind]

    def _spell(self, kind: Type) -> str:
        if isinstance(kind, Closure | Method):
            return self.name(kind.parts()[0])
        if isinstance(kind, Signature):
            return "Callee *"
        if isinstance(kind, Array):
            # An item is a struct so that C knows that storing one changes no field of any object.
            return self._in_place_struct("Cell", f"{self.name(kind.item)} item;") + " *"
        if is_reference(kind):
            return f"{self.struct_name(kind)} *"
        if isinstance(kind, Maybe):
            inner = self.name(kind.inner)
            return inner if is_reference(kind.inner) else self._in_place_struct("Maybe", f"{inner} value; bool some;")
        if isinstance(kind, Tuple) and kind.is_uniform:
            return self._in_place_struct("Tuple", f"{self.name(kind.items[0])} at[{len(kind.items)}];")
        if isinstance(kind, Tuple):
            items = " ".join(f"{self.name(item)} item_{index};" for index, item in enumerate(kind.items))
            return self._in_place_struct("Tuple", items or "char unused;")
        if is_enum(kind):
            return "int32_t"
        if isinstance(kind, Instance):
            return self._in_place_struct(kind.cls.name, self._members(kind))
        return PRIMITIVES.get(kind, "char")

    def _in_place_struct(self, stem: str, members: str) -> str:
        return self._in_place.setdefault(members, f"{identifier(stem)}_v{len(self._in_place)}")

    def struct_name(self, kind: Type) -> str:
        stem = kind.cls.name if isinstance(kind, Instance) else "Frame"
        return self._structs.setdefault(kind, f"{identifier(stem)}_s{len(self._structs)}")

    @staticmethod
    def item(kind: Tuple, index: int) -> str:
        return f".at[{index}]" if kind.is_uniform else f".item_{index}"

    def _fields(self, kind: Type) -> Iterator[tuple[str, Type, bool]]:
        """The C name and type of each field, and whether it has a flag that says it is set."""
        if isinstance(kind, Frame):
            yield from ((member_name(name), slot.type, True) for name, slot in kind.scope.shared.items())
        elif isinstance(kind, Instance):
            for name, field in kind.cls.fields.items():
                yield member_name(name), self._field(kind, name).type, not field.always_set

    def _members(self, kind: Type) -> str:
        fields = list(self._fields(kind))
        members = [f"{self.name(field_type)} {name};" for name, field_type, _ in fields]
        flags = [f"bool {name}_set;" for name, _, has_flag in fields if has_flag]
        return " ".join(members + flags) or "char unused;"

    def definitions(self) -> list[str]:
        """Call it last, when every type has been named."""
        bodies: list[str] = []
        while pending := list(self._structs.items())[len(bodies) :]:
            bodies += [f"struct {name} {{ {self._members(kind)} }};" for kind, name in pending]
        declarations = [f"typedef struct {name} {name};" for name in self._structs.values()]
        in_place = [f"typedef struct {{ {members} }} {name};" for members, name in self._in_place.items()]
        return declarations + in_place + bodies

    def tracer_name(self, kind: Type) -> str:
        self._traced[kind] = None
        return f"trace_{self.struct_name(kind)}"

    def marks(self, kind: Type, code: str) -> list[str]:
        """Statements that mark every object that a value refers to."""
        if isinstance(kind, Closure | Method):
            return self.marks(kind.parts()[0], code)
        if isinstance(kind, Maybe):
            inner = self.marks(kind.inner, code if is_reference(kind.inner) else f"{code}.value")
            return inner if is_reference(kind.inner) or not inner else [f"if ({code}.some) {{", *inner, "}"]
        if isinstance(kind, Tuple):
            return [line for at, item in enumerate(kind.items) for line in self.marks(item, code + self.item(kind, at))]
        if isinstance(kind, Signature):
            return [f"if ({code}) mark(runtime, {code}, (Tracer *)(intptr_t){code}->tracer);"]
        if isinstance(kind, Array):
            # Outside an object on the heap, an array is borrowed, as a memoryview's is.
            return []
        if is_reference(kind):
            has_references = any(self._refers(field_type) for _, field_type, _ in self._fields(kind))
            return [f"mark(runtime, {code}, {self.tracer_name(kind) if has_references else 0});"]
        return [line for name, inner, _ in self._fields(kind) for line in self.marks(inner, f"{code}.{name}")]

    def _refers(self, kind: Type) -> bool:
        parts = [inner for _, inner, _ in self._fields(kind)] if isinstance(kind, Instance) else kind.parts()
        return is_reference(kind) or any(self._refers(part) for part in parts)

    def tracers(self) -> tuple[list[str], list[str]]:
        """The prototypes and definitions of every tracer named so far, and of those that they name."""
        prototypes: list[str] = []
        definitions: list[str] = []
        while pending := list(self._traced)[len(prototypes) :]:
            for kind in pending:
                heading = f"static void {self.tracer_name(kind)}(Runtime *runtime, void *address)"
                prototypes.append(f"{heading};")
                definitions += [f"{heading} {{", f"{self.name(kind)}object = address;", *self._trace(kind), "}"]
        return prototypes, definitions

    def _trace(self, kind: Type) -> Iterator[str]:
        """The items of an object's array are live from its `start`, or 0, up to its `used`."""
        fields = {name: field_type for name, field_type, _ in self._fields(kind)}
        for name, field_type in fields.items():
            if not isinstance(field_type, Array):
                yield from self.marks(field_type, f"object->{name}")
                continue
            yield f"mark(runtime, object->{name}, 0);"
            if inner := self.marks(field_type.item, f"object->{name}[index].item"):
                first = "object->start_" if "start_" in fields else "0"
                yield from (f"for (size_t index = {first}; index < (size_t)object->used_; index++) {{", *inner, "}")
