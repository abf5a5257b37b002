"""Turns annotations into types."""

import ast
from collections.abc import Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from functools import lru_cache

from foray.compiler.errors import Refusal
from foray.compiler.front.classes import Class, Field, is_type_variable
from foray.compiler.front.constants import UNKNOWN, fold
from foray.compiler.front.entities import Function, Global, Home, Owner, Special, static_entity
from foray.compiler.front.modules import built_in, library
from foray.compiler.types import (
    ANY,
    BOOL,
    BYTE,
    CODE_POINT,
    FLOAT,
    INT,
    LANES,
    NEVER,
    NONE,
    Array,
    Either,
    Instance,
    IterableOf,
    Signature,
    Static,
    Tuple,
    Type,
    Variable,
    built_in_type,
    options_of,
)
from foray.compiler.types.joins import settle

OF_COLLECTIONS = {"Counter": "Counter", "DefaultDict": "defaultdict", "Deque": "deque", "OrderedDict": "OrderedDict"}
OLD_SPELLINGS = {"List": "list", "Dict": "dict", "FrozenSet": "frozenset", "Set": "set", "Tuple": "tuple"}
ITERABLES = ("Iterable", "Iterator", "Sequence", "MutableSequence", "Collection", "Container", "AbstractSet")
WRAPPERS = ("Annotated", "ClassVar", "Final")
NUMBER_TYPES: dict[str, Type] = {"bool": BOOL, "int": INT, "float": FLOAT}
PLAIN_SPECIALS = NUMBER_TYPES | {"Any": ANY, "object": ANY, "NoReturn": NEVER, "Never": NEVER, "Self": Variable("Self")}
STORAGE = {"Byte": BYTE, "CodePoint": CODE_POINT, "Lanes": LANES}

_being_resolved: ContextVar[tuple[object, ...]] = ContextVar("being_resolved", default=())


@lru_cache(maxsize=4096)
def resolve(node: ast.expr, module: Home) -> Type:
    """The type or pattern that an annotation stands for."""
    try:
        return _resolve(node, module)
    except Refusal as refusal:
        raise refusal.at(module.at(node)) from None


def _resolve(node: ast.expr, module: Home) -> Type:
    match node:
        case ast.Constant(value=None):
            return NONE
        case ast.Constant(value=str(text)):
            try:
                return _resolve(ast.parse(text.strip(), mode="eval").body, module)
            except SyntaxError:
                raise Refusal("this is not a type") from None
        case ast.BinOp(op=ast.BitOr()):
            return _union([_resolve(node.left, module), _resolve(node.right, module)])
        case ast.Name() | ast.Attribute():
            return _apply(node, [], module)
        case ast.Subscript(slice=ast.Tuple(elts=arguments)) if arguments:
            return _apply(node.value, arguments, module)
        case ast.Subscript():
            return _apply(node.value, [node.slice], module)
    raise Refusal("this is not a type")


def _apply(name: ast.expr, arguments: list[ast.expr], module: Home) -> Type:
    entity = _modern(static_entity(name, module))
    if isinstance(entity, Type) and not arguments:
        return entity
    if entity is built_in("tuple") and arguments:
        return _tuple(arguments, module)
    if isinstance(entity, Class) and not entity.module.is_own:
        return class_type(entity, [])
    if isinstance(entity, Class):
        return class_type(entity, [_resolve(argument, module) for argument in arguments])
    if isinstance(entity, Special):
        return _special(entity.name, arguments, module)
    if isinstance(entity, Global) and entity.module.is_library and entity.name in STORAGE:
        return STORAGE[entity.name]
    if isinstance(entity, Global) and is_type_variable(entity):
        return Variable(entity.name)
    if isinstance(entity, Global) and entity.value is not None and _may_be_alias(entity):
        with _resolving(entity):
            return _resolve(entity.value, entity.module)
    raise Refusal(f"`{ast.unparse(name)}` is not a type that compiles")


def _modern(entity: object) -> object:
    if isinstance(entity, Special) and entity.name in OF_COLLECTIONS:
        return library(f"collections.{OF_COLLECTIONS[entity.name]}")
    name = OLD_SPELLINGS.get(entity.name) if isinstance(entity, Special) else None
    return built_in(name) if name else entity


def _tuple(arguments: list[ast.expr], module: Home) -> Type:
    match arguments:
        case [item, ast.Constant(value=value)] if value is ...:
            return built_in_type("tuple", _resolve(item, module))
        case [ast.Tuple(elts=[])]:
            return Tuple(())
    return Tuple(tuple(_resolve(argument, module) for argument in arguments))


def class_type(cls: Class, arguments: list[Type]) -> Type:
    if cls.module.is_library and cls.name == "Array":
        return Array(arguments[0])
    if cls.special_base == "Protocol" or (cls.variables and not arguments):
        return ANY
    if len(arguments) != len(cls.variables):
        raise Refusal(f"`{cls.python_name}` takes {len(cls.variables)} type arguments, not {len(arguments)}")
    if not cls.is_named_tuple:
        return Instance(cls, tuple(arguments))
    with _resolving(cls):
        return Tuple(tuple(field_pattern(cls, field) for field in cls.fields.values()), cls)


def _special(name: str, arguments: list[ast.expr], module: Home) -> Type:
    if name in PLAIN_SPECIALS:
        return PLAIN_SPECIALS[name]
    if name in WRAPPERS:
        return _resolve(arguments[0], module) if arguments else ANY
    if name in ITERABLES:
        return IterableOf(_resolve(arguments[0], module) if arguments else ANY)
    if name in ("Mapping", "MutableMapping"):
        return _apply(ast.Name("dict"), arguments, module)
    match name, arguments:
        case ("Optional", [inner]):
            return _union([_resolve(inner, module), NONE])
        case ("Union", [_, *_]):
            return _union([_resolve(argument, module) for argument in arguments])
        case ("Literal", [_, *_]):
            values = [fold(argument, module) for argument in arguments]
            if UNKNOWN not in values:
                return _union([_literal_type(value) for value in values])
        case ("type" | "Type", [inner]):
            return Static(_resolve(inner, module))
        case ("Callable", [ast.List(elts=parameters), result]):
            return Signature(tuple(_resolve(parameter, module) for parameter in parameters), _resolve(result, module))
        case ("Callable", _):
            return ANY
    raise Refusal(f"`{name}` is not a type that compiles")


def _literal_type(value: object) -> Type:
    if value is None:
        return NONE
    entity = getattr(value, "cls", None) or built_in(type(value).__name__)
    return class_type(entity, []) if isinstance(entity, Class) else NUMBER_TYPES[type(value).__name__]


def _union(parts: list[Type]) -> Type:
    """An optional type is one type. A parameter with any other union takes each of its options as it comes."""
    options = tuple(dict.fromkeys(option for part in parts for option in options_of(part)))
    return settle(Either(options)) if len(set(options) - {NONE}) < 2 else Either(options)


@contextmanager
def _resolving(entity: Class | Global) -> Iterator[None]:
    if entity in _being_resolved.get():
        raise Refusal(f"`{entity.name}` contains itself; make it a dataclass")
    token = _being_resolved.set((*_being_resolved.get(), entity))
    try:
        yield
    finally:
        _being_resolved.reset(token)


def _may_be_alias(variable: Global) -> bool:
    if variable.annotation is not None:
        return static_entity(variable.annotation, variable.module) == Special("TypeAlias")
    return not isinstance(variable.value, ast.Constant)


def alias_of(variable: Global) -> Type | None:
    """The type that a module's variable is another name for, if it is."""
    if is_type_variable(variable):
        return Variable(variable.name)
    value = variable.value
    if value is None or variable.owner or not _may_be_alias(variable):
        return None
    if isinstance(value, (ast.Name, ast.Attribute)) and not variable.module.is_own:
        return None
    try:
        with _resolving(variable):
            return _resolve(value, variable.module)
    except Refusal:
        return ANY if variable.annotation or _is_made_of_types(value, variable.module) else None


def _is_made_of_types(node: ast.expr, module: Home) -> bool:
    """For an alias that stands for no type that compiles, which does no harm while it only annotates."""
    if isinstance(node, ast.BinOp) and isinstance(node.op, ast.BitOr):
        return _is_made_of_types(node.left, module) or _is_made_of_types(node.right, module)
    entity = static_entity(node.value if isinstance(node, ast.Subscript) else node, module)
    return isinstance(entity, Special) or (isinstance(entity, Class) and not entity.is_enum)


@lru_cache(maxsize=4096)
def inherited_bindings(cls: Class, ancestor: Owner) -> dict[str, Type]:
    """What an ancestor's type variables are, in terms of those of `cls`."""
    if cls is not ancestor and cls.module.is_own:
        for base, node in cls.bases.items():
            if isinstance(base, Class) and ancestor in base.lineage:
                given = dict(zip(base.variables, resolve(node, cls.module).parts(), strict=True))
                return {name: kind.substitute(given) for name, kind in inherited_bindings(base, ancestor).items()}
    return {name: Variable(name) for name in cls.variables}


def field_pattern(cls: Class, field: Field) -> Type:
    """A field's declared type in terms of the type variables of `cls`, or ANY if it has none."""
    assert field.owner
    if field.annotation is None:
        return ANY
    return settle(resolve(field.annotation, field.owner.module).substitute(inherited_bindings(cls, field.owner)))


def declared_patterns(function: Function, cls: Class | None) -> tuple[list[Type], Type]:
    """The patterns of a function's parameters and result, as a method of `cls` if that is given."""
    if cls not in function.patterns:
        bindings: dict[str, Type] = {}
        if cls and function.owner:
            bindings |= inherited_bindings(cls, function.owner)
            bindings["Self"] = class_type(cls, [Variable(name) for name in cls.variables])
        returns = function.node.returns if isinstance(function.node, ast.FunctionDef) else None
        annotations = [*(parameter.annotation for parameter in function.parameters), returns]
        *parameters, result = (
            resolve(node, function.module).substitute(bindings) if node else ANY for node in annotations
        )
        function.patterns[cls] = (parameters, result)
    patterns: tuple[list[Type], Type] = function.patterns[cls]
    return patterns
