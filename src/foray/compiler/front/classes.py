"""Reads a class: its kind, fields, methods and attributes."""

from __future__ import annotations

import ast
import re
from dataclasses import dataclass, field
from functools import cached_property

from foray.compiler.errors import Refusal
from foray.compiler.front.entities import LIBRARY, Function, Global, Owner, Parameter, Special, static_entity
from foray.compiler.front.initialised import Proof, self_attributes
from foray.compiler.front.names import free_names

ENUM_BASES = ("Enum", "IntEnum", "StrEnum")
KINDS = (*ENUM_BASES, "NamedTuple", "Protocol", "TypedDict")
MIXED_IN_BASES = ("Iterator", "Sequence", "Mapping", "MutableMapping")
HELD_BASES = ("list", "dict", "set", "deque", "defaultdict", "OrderedDict", "Counter")
MIXIN = "<mixin>"
"""Before the name of a class of library/mixins.py, it makes a built-in name that no program can spell."""
DATACLASS_OPTIONS = {
    **dict.fromkeys(("init", "repr", "eq"), True),
    **dict.fromkeys(("order", "frozen", "unsafe_hash", "kw_only", "slots"), False),
}
FIELD_OPTIONS = ("default", "default_factory", "compare", "repr", "init", "kw_only", "metadata")
# CPython calls these while it makes a class.
DEFINITION_HOOKS = ("__init_subclass__", "_generate_next_value_")
DATA_NAMES = ("__match_args__", "__hash__", "__test__", "__doc__", "__version__", "__metaclass__")


@dataclass(eq=False)
class Field(Parameter):
    owner: Owner | None = None
    options: dict[str, bool] = field(default_factory=lambda: dict.fromkeys(("compare", "repr", "init"), False))


@dataclass(frozen=True)
class EnumMember:
    cls: Class
    index: int


@dataclass
class Contents:
    fields: dict[str, Field] = field(default_factory=dict)
    methods: dict[str, Function] = field(default_factory=dict)
    """A property's setter is under its name and `=`."""
    attributes: dict[str, Global] = field(default_factory=dict)
    classes: dict[str, Class] = field(default_factory=dict)
    slots: list[str] | None = None
    refusals: list[Refusal] = field(default_factory=list)


class Class(Owner):
    @cached_property
    def python_name(self) -> str:
        """The library's classes go by the names of the built-ins that they implement."""
        if named := self.decorators.get("named"):
            return str(ast.literal_eval(named.args[0])) if isinstance(named, ast.Call) else self.name
        is_built_in = self.module.is_library and not self.is_exception
        return self.name.lower().removeprefix("var") if is_built_in else self.name

    @cached_property
    def bases(self) -> dict[object, ast.expr]:
        bare = (base.value if isinstance(base, ast.Subscript) else base for base in self.node.bases)
        return {static_entity(name, self.outer): base for name, base in zip(bare, self.node.bases, strict=True)}

    @cached_property
    def lineage(self) -> list[Class]:
        """This class, then those whose fields and methods it takes, in Python's order."""
        parents = [parent for base in self.bases if (parent := self.parent_for(base))]
        lines, merged = [*(parent.lineage for parent in parents), parents], [self]
        while lines := [line for line in lines if line]:
            heads = (line[0] for line in lines if not any(line[0] in other[1:] for other in lines))
            merged.append(next(heads, lines[0][0]))
            lines = [[cls for cls in line if cls is not merged[-1]] for line in lines]
        return merged

    def parent_for(self, base: object) -> Class | None:
        if isinstance(base, Special) and base.name in MIXED_IN_BASES:
            base = self.module.lookup(MIXIN + base.name)
        elif self._holds(base):
            base = self.module.lookup(MIXIN + "Holder")
        elif isinstance(base, Class) and not self._may_inherit(base):
            return None
        return base if isinstance(base, Class) else None

    def _holds(self, base: object) -> bool:
        is_container = isinstance(base, Class) and base.module.is_library and base.python_name in HELD_BASES
        return is_container and not self.module.is_own

    @cached_property
    def held(self) -> object:
        """For a user's class that is built on a container: the container's class. Each object holds one."""
        return next((base for cls in self.lineage for base in cls.bases if cls._holds(base)), None)

    def _may_inherit(self, base: Class) -> bool:
        if base.module is self.module and base.node.lineno >= self.node.lineno and base.outer is self.outer:
            return False
        is_open = not base.module.is_library or base.is_exception
        is_open &= not (base.is_enum and base.own.attributes) and "by_value" not in base.decorators
        return self.module.is_own or (is_open and not base.variables and not base.is_named_tuple)

    @cached_property
    def captures(self) -> bool:
        """Whether it, or a class that it is built on, uses a variable of a function that it is defined in."""
        used, outer = (
            free_names([self.node], inside_function=False) if isinstance(self.outer, Function) else set(),
            self.outer,
        )
        while isinstance(outer, Function) and used.isdisjoint(outer.locals):
            outer = outer.outer
        return isinstance(outer, Function) or any(cls.captures for cls in self.lineage[1:])

    @cached_property
    def is_exception(self) -> bool:
        return any(cls.name == "BaseException" and cls.module.name == f"{LIBRARY}.exceptions" for cls in self.lineage)

    @cached_property
    def special_base(self) -> str | None:
        names = [base.name for base in self.bases if isinstance(base, Special) and base.name in KINDS]
        if names == ["Enum"] and (mixed := self.mixed_in):
            return f"{mixed.title()}Enum"
        inherited = (cls.special_base for cls in self.lineage[1:] if cls.is_enum)
        return names[0] if names else next(inherited, None)

    @property
    def mixed_in(self) -> str | None:
        """For `class Colour(str, Enum)`."""
        first = next(iter(self.bases), None)
        name = first.python_name if isinstance(first, Class) and first.module.is_library else getattr(first, "name", "")
        return name if name in ("int", "str") and Special("Enum") in self.bases else None

    @property
    def shows_as_value(self) -> bool:
        """Whether `str` of an enum's member is that of its value."""
        return self.special_base in ("IntEnum", "StrEnum") and not any(cls.mixed_in for cls in self.lineage)

    @cached_property
    def is_enum(self) -> bool:
        return self.special_base in ENUM_BASES

    @property
    def is_named_tuple(self) -> bool:
        return self.special_base == "NamedTuple"

    @property
    def is_record(self) -> bool:
        """Whether it is itself declared with fields that its constructor takes."""
        return self.is_named_tuple or "dataclass" in self.decorators

    @cached_property
    def record(self) -> Class | None:
        """The nearest class of its lineage that is a record."""
        return next((cls for cls in self.lineage if cls.is_record), None)

    @cached_property
    def on_heap(self) -> bool:
        return not self.is_enum and "by_value" not in self.decorators

    @cached_property
    def variables(self) -> tuple[str, ...]:
        """Its type variables, in the order of `Generic[...]` or else of first use in its bases."""
        generic = self.bases.get(Special("Generic"))
        bases = [] if not self.module.is_own else [generic] if generic else self.node.bases
        names = [node.id for base in bases for node in ast.walk(base) if isinstance(node, ast.Name)]
        return tuple(dict.fromkeys(name for name in names if is_type_variable(self.module.lookup(name))))

    @cached_property
    def is_generic(self) -> bool:
        """Whether CPython lets it be subscripted. `class Box[T]` has lost its parameters by now."""
        has_parameters = re.search(rf"class\s+{self.name}\s*\[", self.module.source.text) is not None
        has_bases = any(isinstance(node, ast.Subscript) for node in self.node.bases) or self.module.is_library
        return has_parameters or has_bases or self.is_named_tuple or any(cls.is_generic for cls in self.lineage[1:])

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
        if self.options["slots"]:
            contents.slots = list(contents.fields)
        known = {name for ancestor in self.lineage[1:] for name in ancestor.own.fields} | contents.fields.keys()
        decorated = [found.function for found in contents.attributes.values() if found.function]
        for name, (node, annotation) in self_attributes([*contents.methods.values(), *decorated]).items():
            if name not in known:
                contents.fields[name] = Field(name, node, annotation, owner=self)
        return contents

    def _read(self, statement: ast.stmt, contents: Contents) -> None:
        match statement:
            case ast.FunctionDef(name="__init__") if self.is_enum:
                self._read_enum_init(statement, contents)
            case ast.FunctionDef():
                self._read_method(Function(statement, self.module, self.outer, self), contents)
            case ast.ClassDef(name=name):
                contents.classes[name] = Class(statement, self.module, self.outer, self)
            case ast.AnnAssign(target=ast.Name(id=name)) if "ClassVar" not in ast.unparse(statement.annotation) and (
                self.is_record or statement.value is None
            ):
                contents.fields[name] = self._field(name, statement)
            case ast.AnnAssign(target=ast.Name(id=name)):
                self._read_attribute(name, statement, statement.value, contents)
            case ast.Assign(targets=[ast.Name(id=name)], value=ast.Name(id=other)) if other in contents.methods:
                contents.methods[name] = contents.methods[other]
            case ast.Assign(targets=[ast.Name(id=name)], value=ast.Call(func=ast.Name(id="property")) as call):
                self._read_property(name, call, contents)
            case ast.Assign(targets=[*others, last]) if others and isinstance(last, ast.Name):
                self._read(ast.copy_location(ast.Assign([last], statement.value), statement), contents)
                same = ast.copy_location(ast.Name(last.id, ast.Load()), last)
                self._read(ast.copy_location(ast.Assign(others, same), statement), contents)
            case ast.Assign(targets=[ast.Name(id=name)]):
                self._read_attribute(name, statement, statement.value, contents)
            case ast.Assign(targets=[ast.Tuple(elts=targets)], value=ast.Tuple(elts=values)) if len(targets) == len(
                values
            ):
                for target, value in zip(targets, values, strict=True):
                    self._read(ast.copy_location(ast.Assign([target], value), statement), contents)
            case ast.Pass() | ast.Expr(value=ast.Constant()):
                pass
            case _:
                raise Refusal("a class body holds only fields, attributes and methods; move this out of the class")

    def _read_method(self, method: Function, contents: Contents) -> None:
        name = method.name + ("=" if "setter" in method.decorators else "")
        if name in DEFINITION_HOOKS and not self.module.is_library:
            raise Refusal(f"`{name}` does not compile; write an ordinary method and call it")
        if "overload" in method.decorators or "deleter" in method.decorators:
            return
        if not method.wrappers:
            contents.attributes.pop(name, None)
            contents.methods[name] = method
        elif name.endswith(("__", "=")):
            raise Refusal(f"a decorator does not compile on `{method.name}`; have it call a decorated method")
        else:
            contents.methods.pop(name, None)
            contents.attributes[name] = Global(name, self.module, method.node, None, None, self, function=method)

    def _read_property(self, name: str, call: ast.Call, contents: Contents) -> None:
        given = dict(zip(("fget", "fset"), call.args, strict=False)) | {word.arg: word.value for word in call.keywords}
        for key, mark, suffix in (("fget", "property", ""), ("fset", "setter", "=")):
            node = given.get(key)
            method = contents.methods.get(node.id) if isinstance(node, ast.Name) else None
            if method or isinstance(node, ast.Lambda):
                accessor = Function(method.node if method else node, self.module, self.outer, self)  # type: ignore[arg-type]
                accessor.decorators[mark] = call
                contents.methods[name + suffix] = accessor
            elif node and ast.unparse(node) != "None":
                raise Refusal("property() takes methods of this class that are defined above it; write @property")

    def _read_attribute(self, name: str, statement: ast.stmt, value: ast.expr | None, contents: Contents) -> None:
        if name in contents.attributes or name in contents.methods:
            raise Refusal(f"`{name}` is defined twice in this class; rename one")
        if name == "__slots__":
            texts = [node.value for node in ast.walk(statement) if isinstance(node, ast.Constant)]
            is_written_out = value and not any(isinstance(node, ast.Name) for node in ast.walk(value))
            contents.slots = [*map(str, texts)] if is_written_out else None
            return
        is_data = name in DATA_NAMES and (name != "__hash__" or getattr(value, "value", 0) is None)
        if name[:2] == name[-2:] == "__" and not is_data:
            raise Refusal(f"`{name}` compiles only as a method; write it with `def`")
        annotation = getattr(statement, "annotation", None)
        contents.attributes[name] = Global(name, self.module, statement, value, annotation, self, value is not None)

    def _field(self, name: str, statement: ast.AnnAssign) -> Field:
        result = Field(name, statement, statement.annotation, owner=self, positional=not self.options["kw_only"])
        result.options = dict.fromkeys(result.options, self.is_record)
        if self.is_record and (form := ast.unparse(statement.annotation).partition("[")[0]) in ("InitVar", "KW_ONLY"):
            raise Refusal(f"{form} does not compile; write the class's `__init__` out")
        default = statement.value
        if isinstance(default, ast.Call) and static_entity(default.func, self.outer) == Special("field"):
            given = {str(word.arg): word.value for word in default.keywords}
            if unknown := given.keys() - FIELD_OPTIONS:
                raise Refusal(f"`field({min(unknown)}=...)` does not compile; it takes {', '.join(FIELD_OPTIONS)}")
            result.options |= {key: bool(getattr(given[key], "value", False)) for key in result.options if key in given}
            result.positional = not getattr(given.get("kw_only"), "value", not result.positional)
            result.default_is_factory = "default_factory" in given
            default = given.get("default_factory") or given.get("default")
        if default is not None:
            annotation = None if result.default_is_factory else statement.annotation
            result.default = Global(name, self.module, statement, default, annotation, self, True)
        return result

    @cached_property
    def fields(self) -> dict[str, Field]:
        """Those that a record declares come in the order that its constructor takes them."""
        records_first = sorted(self.lineage, key=lambda cls: cls.is_record)[::-1]
        fields: dict[str, Field] = {}
        for cls in records_first:
            is_new = cls.is_record or not self.record
            fields |= {name: found for name, found in cls.own.fields.items() if is_new or name not in fields}
        return fields

    @cached_property
    def slots(self) -> set[str] | None:
        """The only attributes that its objects can have, if each class of its lineage lists its own."""
        listed = [cls.own.slots for cls in self.lineage]
        names = {name for found in listed for name in found or ()}
        return None if None in listed or "__dict__" in names or any(name.startswith("__") for name in names) else names

    @cached_property
    def constructor(self) -> Function | Class | None:
        """What sets up a new object: an `__init__`, or a record's taking of its fields."""
        return constructor_among(self.lineage)

    @cached_property
    def always_set(self) -> set[str]:
        """The fields that can be read without a check."""
        if self.module.is_library or not self.on_heap:
            return set(self.fields)
        name, given = (
            "__init__",
            {key for key, found in self.fields.items() if found.owner and found.owner.module.is_library},
        )
        if isinstance(self.constructor, Class):
            name = "__post_init__"
            given |= {key for key, found in self.constructor.fields.items() if found.options["init"] or found.default}
        chain = []
        for cls in self.lineage:
            if name in cls.own.methods:
                chain.append(cls.own.methods[name])
            elif name == "__init__" and cls.is_record:
                break
        proved = Proof(self.methods, set(self.fields), given).always_set(chain)
        return proved & (self.fields.keys() - self.module.deleted_attributes)

    @cached_property
    def methods(self) -> dict[str, Function]:
        methods: dict[str, Function] = {}
        for cls in self.lineage[::-1]:
            methods = {name: method for name, method in methods.items() if name not in cls.own.attributes}
            methods |= cls.own.methods
        return methods

    def lookup(self, name: str) -> object:
        """A name as the class body sees it."""
        own = self.own
        default = own.fields[name].default if name in own.fields and not own.fields[name].default_is_factory else None
        found = own.attributes.get(name) or own.classes.get(name) or default
        return found or self.outer.lookup(name) or own.methods.get(name)

    def member(self, name: str) -> object:
        """What `Class.name` is, unless it is a method; or None."""
        if self.is_enum and name in self.own.attributes:
            return EnumMember(self, list(self.own.attributes).index(name))
        for cls in self.lineage:
            if name in cls.own.methods:
                break
            if found := cls.own.attributes.get(name) or cls.own.classes.get(name):
                return found
        return None

    def _read_enum_init(self, node: ast.FunctionDef, contents: Contents) -> None:
        """Each `self.name = parameter` becomes a property that gives that part of the member's value."""
        receiver, *parameters = (argument.arg for argument in node.args.args)
        stored: list[tuple[ast.AST, ast.AST]] = []
        for statement in node.body:
            match statement:
                case ast.Assign(targets=[target]):
                    stored += zip(*(getattr(side, "elts", [side]) for side in (target, statement.value)), strict=False)
                case _ if not isinstance(getattr(statement, "value", None), ast.Constant):
                    stored.append((statement, statement))
        names = {ast.unparse(target): ast.unparse(value) for target, value in stored}
        if node.args.defaults or not all(
            key.startswith(f"{receiver}.") and part in parameters for key, part in names.items()
        ):
            contents.methods["__init__"] = Function(node, self.module, self.outer, self)
            return
        for key, part in names.items():
            name, index = key.partition(".")[2], f"[{parameters.index(part)}]" * (len(parameters) > 1)
            self._read(ast.parse(f"@property\ndef {name}(self): return self.value{index}").body[0], contents)

    @cached_property
    def abstract_methods(self) -> list[str]:
        """Those that stop the class from being called."""
        checks = (Special("ABC") in cls.bases or cls.node.keywords or cls.special_base for cls in self.lineage)
        names = (name for name, method in self.methods.items() if "abstractmethod" in method.decorators)
        return sorted({name.rstrip("=") for name in names}) if any(checks) else []


def constructor_among(lineage: list[Class]) -> Function | Class | None:
    for cls in lineage:
        if "__init__" in cls.own.methods:
            return cls.own.methods["__init__"]
        if cls.is_record and cls.options["init"]:
            return cls
    return None


def is_type_variable(entity: object) -> bool:
    if not isinstance(entity, Global) or not isinstance(entity.value, ast.Call):
        return False
    return static_entity(entity.value.func, entity.module) in (Special("TypeVar"), Special("ParamSpec"))
