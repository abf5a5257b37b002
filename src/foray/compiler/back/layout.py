"""The C type of each type, and how to reach the parts of a value."""

import re
from functools import lru_cache

from foray.compiler.errors import Refusal
from foray.compiler.ir import ROOTS, Unit, identifier
from foray.compiler.types import (
    BOOL,
    BYTE,
    CODE_POINT,
    FLOAT,
    INT,
    LANES,
    NONE,
    SITE,
    Array,
    Instance,
    Signature,
    Tuple,
    Type,
    is_enum,
    is_reference,
    is_union,
    optional_of,
    stored_as,
)

PRIMITIVES: dict[Type, str] = {
    INT: "int64_t",
    FLOAT: "double",
    BOOL: "bool",
    BYTE: "uint8_t",
    CODE_POINT: "uint32_t",
    LANES: "Lanes",
    SITE: "int32_t",
    ROOTS: "uintptr_t",
}
MAX_ZEROED_FIELDS = 12


@lru_cache(maxsize=4096)
def member_name(name: str) -> str:
    """A C name that no keyword or other field can equal."""
    return re.sub(r"[^A-Za-z0-9_]", lambda found: f"_U{ord(found[0]):x}", name) + "_"


def is_nullable(kind: Type) -> bool:
    """Whether this is `T | None` as a pointer that may be null."""
    inner = optional_of(kind)
    return inner is not None and is_reference(stored_as(inner))


class Layout:
    def __init__(self, unit: Unit) -> None:
        self.unit = unit
        self._names: dict[Type, str] = {}
        self._structs: dict[Type, str] = {}
        """What a pointer leads to."""
        self._in_place: dict[str, str] = {}
        """The name of each struct that is stored in place, by its members, with inner structs first."""
        self._being_named: set[Type] = set()

    def fields(self, kind: Type) -> dict[str, Type]:
        return self.unit.fields_of(kind)

    def options(self, kind: Type) -> tuple[Type, ...]:
        return self.unit.options_of(kind)

    def name(self, kind: Type) -> str:
        if kind not in self._names:
            if kind in self._being_named:
                inner = next((other for other in self._being_named if getattr(other, "cls", None)), kind)
                raise Refusal(f"{inner} contains itself; make it an ordinary dataclass")
            self._being_named.add(kind)
            self._names[kind] = self._spell(stored_as(kind))
            self._being_named.remove(kind)
        return self._names[kind]

    def _spell(self, kind: Type) -> str:
        if isinstance(kind, Signature):
            return "Callee *"
        if isinstance(kind, Array):
            # An item is a struct so that C knows that storing one changes no field of any object.
            return self._in_place_struct("Cell", f"{self.name(kind.item)} item;") + " *"
        if is_reference(kind):
            return f"{self.struct_name(kind)} *"
        if inner := optional_of(kind):
            name = self.name(inner)
            return name if is_nullable(kind) else self._in_place_struct("Maybe", f"{name} value; Flag some;")
        if is_union(kind):
            options = " ".join(f"{self.name(option)} as_{tag};" for tag, option in enumerate(self.options(kind)))
            return self._in_place_struct("Union", f"union {{ {options} }}; int32_t tag;")
        if isinstance(kind, Tuple) and kind.is_uniform:
            return self._in_place_struct("Tuple", f"{self.name(kind.items[0])} at[{len(kind.items)}];")
        if isinstance(kind, Tuple):
            names = ("Flag" if item is BOOL else self.name(item) for item in kind.items)
            items = " ".join(f"{name} item_{index};" for index, name in enumerate(names))
            return self._in_place_struct("Tuple", items or "char unused;")
        if is_enum(kind):
            return "int32_t"
        if isinstance(kind, Instance):
            return self._in_place_struct(kind.cls.name, self._members(kind))
        return PRIMITIVES.get(kind, "char")

    def _in_place_struct(self, stem: str, members: str) -> str:
        return self._in_place.setdefault(members, f"{identifier(stem)}_v{len(self._in_place)}")

    def struct_name(self, kind: Type) -> str:
        stem = kind.cls.name if isinstance(kind, Instance) else type(kind).__name__
        return self._structs.setdefault(kind, f"{identifier(stem)}_s{len(self._structs)}")

    @staticmethod
    def item(kind: Type, key: int | str) -> str:
        """What follows a tuple or an object in place, to reach one of its parts."""
        if isinstance(key, str):
            return f".{member_name(key)}"
        kind = stored_as(kind)
        return f".at[{key}]" if isinstance(kind, Tuple) and kind.is_uniform else f".item_{key}"

    def holds(self, kind: Type, code: str, option: Type) -> str:
        if not optional_of(kind):
            return f"({code}.tag == {self.options(kind).index(option)})"
        some = f"({code} != 0)" if is_nullable(kind) else f"{code}.some"
        return f"(!{some})" if option is NONE else some

    def unwrap(self, kind: Type, code: str, option: Type) -> str:
        if option is NONE:
            return "0"
        if not optional_of(kind):
            return f"{code}.as_{self.options(kind).index(option)}"
        return code if is_nullable(kind) else f"{code}.value"

    def wrap(self, kind: Type, code: str, option: Type) -> str:
        if not optional_of(kind):
            tag = self.options(kind).index(option)
            return f"({self.name(kind)}){{.as_{tag} = {code}, .tag = {tag}}}"
        if option is NONE:
            return f"({self.name(kind)}){{}}"
        return code if is_nullable(kind) else f"({self.name(kind)}){{{code}, 1}}"

    def zeroing(self, kind: Type, pointer: str) -> str:
        """Field by field where that is short, because the C compiler does not remember the zeros of a whole struct."""
        if len(fields := self.fields(kind)) > MAX_ZEROED_FIELDS:
            return f"*{pointer} = ({self.struct_name(kind)}){{}};"
        return " ".join(f"{pointer}->{member_name(name)} = ({self.name(part)}){{}};" for name, part in fields.items())

    def _members(self, kind: Type) -> str:
        fields = self.fields(kind).items()
        return " ".join(f"{self.name(inner)} {member_name(name)};" for name, inner in fields) or "char unused;"

    def definitions(self) -> list[str]:
        """Call it last, when every type has been named."""
        bodies: list[str] = []
        while pending := list(self._structs.items())[len(bodies) :]:
            bodies += [f"struct {name} {{ {self._members(kind)} }};" for kind, name in pending]
        declarations = [f"typedef struct {name} {name};" for name in self._structs.values()]
        in_place = [f"typedef struct {{ {members} }} {name};" for members, name in self._in_place.items()]
        return declarations + in_place + bodies
