"""Reads a class: its kind, fields, methods and attributes."""

from __future__ import annotations

import ast
from dataclasses import dataclass, field
from functools import cached_property
from typing import TYPE_CHECKING

from foray.compiler.errors import Refusal
from foray.compiler.front.entities import Function, Global, Parameter, Special, static_entity
from foray.compiler.front.initialised import always_initialised, self_attributes

if TYPE_CHECKING:
    from foray.compiler.front.modules import Module

ENUM_BASES = ("Enum", "IntEnum", "StrEnum")
SPECIAL_BASES = (*ENUM_BASES, "NamedTuple", "Generic", "Protocol", "object")
DATACLASS_OPTIONS = {
    "eq": True,
    "order": False,
    "frozen": False,
    "unsafe_hash": False,
    "kw_only": False,
    "slots": False,
}
FIELD_OPTIONS = ("default", "default_factory", "compare", "repr", "init")
OPERATORS = ["add", "sub", "mul", "truediv", "floordiv", "mod", "pow", "and", "or", "xor", "lshift", "rshift"]
SPECIAL_METHODS = {
    *("init", "post_init", "eq", "ne", "lt", "le", "gt", "ge", "hash", "str", "repr", "bool", "len", "call"),
    *("getitem", "setitem", "delitem", "contains", "neg", "pos", "abs", "invert"),
    *(prefix + name for name in OPERATORS for prefix in ("", "r", "i")),
}
# What the compiler takes for granted about these kinds of class.
FIXED_METHODS = {
    "NamedTuple": {"eq", "ne", "hash", "bool", "len", "getitem", "contains"},
    "Enum": {"eq", "ne", "hash"},
    "IntEnum": SPECIAL_METHODS - {"str", "repr"},
    "StrEnum": SPECIAL_METHODS - {"str", "repr"},
}


@dataclass(eq=False)
class Field(Parameter):
    owner: Class | None = None
    always_set: bool = True
    options: dict[str, bool] = field(default_factory=lambda: {"compare": True, "repr": True, "init": True})


@dataclass(frozen=True)
class EnumMember:
    cls: Class
    index: int


@dataclass
class Contents:
    fields: dict[str, Field] = field(default_factory=dict)
    methods: dict[str, Function] = field(default_factory=dict)
    attributes: dict[str, Global] = field(default_factory=dict)
    refusals: list[Refusal] = field(default_factory=list)


class Class:
    def __init__(self, node: ast.ClassDef, module: Module) -> None:
        self.node = node
        self.module = module
        self.name = node.name

    @cached_property
    def decorators(self) -> dict[str, ast.expr]:
        return self.module.decorators(self.node)

    @property
    def python_name(self) -> str:
        """The library's classes go by the names of the built-ins that they implement."""
        return self.name.lower().removeprefix("var") if self.module.is_library else self.name

    @cached_property
    def bases(self) -> dict[object, ast.expr]:
        bare = (base.value if isinstance(base, ast.Subscript) else base for base in self.node.bases)
        return {static_entity(name, self.module): base for name, base in zip(bare, self.node.bases, strict=True)}

    @cached_property
    def lineage(self) -> list[Class]:
        """This class, then those whose fields and methods it takes."""
        parents = [base for base in self.bases if isinstance(base, Class) and self.module.is_own]
        ancestors = [ancestor for parent in parents for ancestor in parent.lineage]
        # As in Python, an ancestor that two parents share comes after both.
        return [self, *reversed(dict.fromkeys(reversed(ancestors)))]

    @cached_property
    def special_base(self) -> str | None:
        names = (base.name for base in self.bases if isinstance(base, Special))
        return next((name for name in names if name not in ("Generic", "object")), None)

    @property
    def is_enum(self) -> bool:
        return self.special_base in ENUM_BASES

    @property
    def is_named_tuple(self) -> bool:
        return self.special_base == "NamedTuple"

    @property
    def is_record(self) -> bool:
        """Whether its constructor takes its fields."""
        return self.is_named_tuple or "dataclass" in self.decorators

    @cached_property
    def on_heap(self) -> bool:
        return not self.is_enum and "by_value" not in self.decorators

    @cached_property
    def variables(self) -> tuple[str, ...]:
        """Its type variables, in the order of `Generic[...]` or else of first use in its bases."""
        generic = self.bases.get(Special("Generic"))
        nodes = (node for base in ([generic] if generic else self.node.bases) for node in ast.walk(base))
        names = [node.id for node in nodes if isinstance(node, ast.Name)]
        return tuple(dict.fromkeys(name for name in names if is_type_variable(self.module.lookup(name))))

    @cached_property
    def options(self) -> dict[str, bool]:
        """The arguments of `@dataclass`."""
        decorator = self.decorators.get("dataclass")
        keywords = decorator.keywords if isinstance(decorator, ast.Call) else []
        return DATACLASS_OPTIONS | {str(word.arg): bool(getattr(word.value, "value", False)) for word in keywords}

    @property
    def is_frozen(self) -> bool:
        return self.options["frozen"] or self.is_named_tuple or self.is_enum

    @cached_property
    def own(self) -> Contents:
        contents = Contents()
        for statement in self.node.body:
            try:
                self._read(statement, contents)
            except Refusal as refusal:
                contents.refusals.append(refusal.at(self.module.at(statement)))
        inherited = {name for ancestor in self.lineage[1:] for name in ancestor.own.fields}
        for name, (node, annotation) in self_attributes(contents.methods.values()).items():
            if name not in contents.fields and name not in inherited:
                contents.fields[name] = Field(name, node, annotation, owner=self)
                contents.fields[name].options.update(compare=False, repr=False, init=False)
        return contents

    def _read(self, statement: ast.stmt, contents: Contents) -> None:
        match statement:
            case ast.FunctionDef(name=name):
                if name in contents.methods:
                    raise Refusal(f"`{name}` is defined twice; for a setter, write a method with a name of its own")
                contents.methods[name] = Function(statement, self.module, self)
                if name[:2] == name[-2:] == "__" and name[2:-2] not in SPECIAL_METHODS and not self.module.is_own:
                    raise Refusal(f"`{name}` does not compile; write an ordinary method and call it")
            case ast.AnnAssign(target=ast.Name(id=name)) if "ClassVar" not in ast.unparse(statement.annotation):
                if self.is_record or statement.value is None:
                    contents.fields[name] = self._field(name, statement)
                else:
                    contents.attributes[name] = self._attribute(name, statement, statement.annotation)
            case ast.AnnAssign(target=ast.Name(id=name)):
                contents.attributes[name] = self._attribute(name, statement, statement.annotation)
            case ast.Assign(targets=[ast.Name(id=name)]):
                if name != "__slots__":
                    contents.attributes[name] = self._attribute(name, statement, None)
            case ast.Pass() | ast.Expr(value=ast.Constant()):
                pass
            case _:
                raise Refusal("a class body holds only fields, attributes and methods; move this out of the class")

    def _attribute(self, name: str, statement: ast.Assign | ast.AnnAssign, annotation: ast.expr | None) -> Global:
        return Global(name, self.module, statement, statement.value, annotation, self, statement.value is not None)

    def _field(self, name: str, statement: ast.AnnAssign) -> Field:
        result = Field(name, statement, statement.annotation, owner=self, positional=not self.options["kw_only"])
        default = statement.value
        if isinstance(default, ast.Call) and static_entity(default.func, self.module) == Special("field"):
            given = {str(word.arg): word.value for word in default.keywords}
            if unknown := given.keys() - FIELD_OPTIONS:
                raise Refusal(f"`field({min(unknown)}=...)` does not compile; it takes {', '.join(FIELD_OPTIONS)}")
            result.options |= {key: bool(getattr(given[key], "value", False)) for key in result.options if key in given}
            result.default_is_factory = "default_factory" in given
            default = given.get("default_factory") or given.get("default")
        if default is not None:
            annotation = None if result.default_is_factory else statement.annotation
            result.default = Global(name, self.module, statement, default, annotation, self, True)
        return result

    @cached_property
    def fields(self) -> dict[str, Field]:
        fields = {name: found for cls in self.lineage[::-1] for name, found in cls.own.fields.items()}
        if not self.module.is_library:
            given = {name for name, found in fields.items() if found.options["init"] or found.default}
            constructor = "__post_init__" if self.is_record else "__init__"
            sure = always_initialised(self.methods, constructor, set(fields), given if self.is_record else set())
            for name, found in self.own.fields.items():
                found.always_set = name in sure
        return fields

    @cached_property
    def methods(self) -> dict[str, Function]:
        return {name: method for cls in self.lineage[::-1] for name, method in cls.own.methods.items()}

    def lookup(self, name: str) -> object:
        """A name as the class body sees it."""
        return self.own.attributes.get(name) or self.module.lookup(name)

    def member(self, name: str) -> object:
        """What `Class.name` is, or None."""
        if self.is_enum and name in self.own.attributes:
            return EnumMember(self, list(self.own.attributes).index(name))
        return self.own.attributes.get(name)

    def refusals(self) -> list[Refusal]:
        """What is wrong with the class's declaration."""
        found = list(self.own.refusals)
        for base, node in self.bases.items():
            if not (base in self.lineage or (isinstance(base, Special) and base.name in SPECIAL_BASES)):
                advice = "keep an instance of the other class in a field, or copy its methods"
                found.append(Refusal(f"inheritance does not compile; {advice}", self.module.at(node)))
        for name, node in self.decorators.items():
            if name not in ("dataclass", "by_value", "final", "unique") and not self.module.is_library:
                found.append(Refusal("of class decorators only @dataclass compiles", self.module.at(node)))
        if unknown := self.options.keys() - DATACLASS_OPTIONS.keys():
            message = f"`@dataclass({min(unknown)}=...)` does not compile; it takes {', '.join(DATACLASS_OPTIONS)}"
            found.append(Refusal(message, self.module.at(self.decorators["dataclass"])))
        if self.node.keywords:
            found.append(Refusal("a metaclass does not compile; remove it", self.module.at(self.node.keywords[0])))
        if (self.is_record or self.is_enum) and "__init__" in self.methods and not self.module.is_library:
            advice = "use a property" if self.is_enum else "use `__post_init__`, or a plain class"
            found.append(Refusal(f"`__init__` does not compile here; {advice}", self.methods["__init__"].location))
        if self.special_base in FIXED_METHODS and not self.module.is_own:
            for name, method in self.methods.items():
                if name in (f"__{stem}__" for stem in FIXED_METHODS[self.special_base]):
                    message = f"`{name}` does not compile for {self.special_base}; write an ordinary method"
                    found.append(Refusal(message, method.location))
        return found


def is_type_variable(entity: object) -> bool:
    value = entity.value if isinstance(entity, Global) else None
    return (
        isinstance(entity, Global)
        and isinstance(value, ast.Call)
        and static_entity(value.func, entity.module) == Special("TypeVar")
    )
