"""Calls: finds what is called."""

import ast
import builtins
from collections.abc import Callable
from dataclasses import replace

from foray.compiler import types
from foray.compiler.errors import Refusal
from foray.compiler.front.classes import Class, constructor_among
from foray.compiler.front.entities import LIBRARY, Function, Special, static_entity
from foray.compiler.lower import (
    applying,
    attributes,
    built_ins,
    closures,
    construction,
    displays,
    operators,
    reflection,
)
from foray.compiler.lower.arguments import Matching
from foray.compiler.lower.body import Body
from foray.compiler.lower.class_attributes import class_value, subject_of
from foray.compiler.lower.merging import split, split_all
from foray.compiler.lower.tuples import kept, tuple_items
from foray.compiler.lower.values import Arguments, Unreachable, Value, constant, inside, negation, none, nothing
from foray.compiler.types import NEVER, OMITTED, Closure, Method, Static, Super, Tuple, Type, class_of, is_library
from foray.compiler.types.methods import find_method, lineage_of

# These take a union as it is. The other intrinsics get each of its options in turn.
TAKE_UNIONS = (
    *("given", "copyable", "isinstance", "enumerate", "as_int", "setattr", "resume", "throw_into"),
    *("hashes_by_address", "can_tie", "has_one_type"),
)
CAST = Static(Special("cast"))


def lower(body: Body, node: ast.Call) -> Value:
    function = node.func
    if isinstance(function, ast.Subscript) and not body.module.is_own:
        # As in an annotation, CPython ignores the types in `deque[int]()`.
        cls = static_entity(function.value, body.scope)
        function = function.value if isinstance(cls, Class) and cls.module.is_own and not cls.is_enum else function
    callee = body.evaluate(function)
    given = Arguments([])
    for index, argument in enumerate(node.args):
        if callee.type is CAST and index == 0:
            given.positional.append(none())
        elif not isinstance(argument, ast.Starred):
            given.positional.append(body.evaluate(argument))
        else:
            _spread(body, node.args[index:], given)
            break
    for keyword in node.keywords:
        value = body.evaluate(keyword.value)
        if keyword.arg:
            given.keywords[keyword.arg] = value
        elif isinstance(value.type, Tuple) and body.module.is_library:
            pairs = (tuple_items(body, pair) for pair in tuple_items(body, value))
            given.keywords |= {_keyword(name.type): item for name, item in pairs}
        elif given.mapping:
            raise Refusal("a call may have one `**`; join the dicts with `|`", body.module.at(keyword))
        elif value.type is not OMITTED and not (is_library(value.type, "Dict") and NEVER in value.type.parts()):
            given.mapping = value
    if callee.type is NEVER or body.is_dead:
        raise Unreachable
    return call(body, callee, given)


def _keyword(kind: Type) -> str:
    """The library's forwarded keywords carry their names in their types."""
    assert isinstance(kind, Static) and isinstance(kind.entity, Special)
    return kind.entity.name


def _spread(body: Body, nodes: list[ast.expr], given: Arguments) -> None:
    """The arguments from the first `*` on."""
    if len(nodes) == 1 and isinstance(nodes[0], ast.Starred):
        value = body.operand(nodes[0].value)
        is_ready = isinstance(value.type, Tuple) or is_library(value.type, "List") or is_library(value.type, "VarTuple")
        value = value if is_ready else body.library("lists.snapshot", value)
    else:
        value = displays.tuple_of(body, displays.parts_of(body, nodes))
    if isinstance(value.type, Tuple):
        given.positional += tuple_items(body, value)
    elif value.type is NEVER:
        raise Unreachable
    else:
        given.spread = value


def call(body: Body, callee: Value, given: Arguments) -> Value:
    if body.is_dead or (given.has_no_value and not body.program.is_listing_refusals):
        return nothing()
    return split(body, kept(callee), lambda case: _call(body, case, given))


def _call(body: Body, callee: Value, given: Arguments) -> Value:
    kind = callee.type
    if isinstance(kind, Method):
        return call_method(body, inside(callee), kind.name, given)
    if isinstance(kind, Closure):
        return applying.apply(body, kind.function, given, closure=callee)
    if isinstance(kind, Static) and isinstance(kind.entity, Function):
        return _call_function(body, kind.entity, given)
    cls = class_of(subject_of(kind))
    if given.has_no_value and (cls is None or cls.module.is_own or cls.is_enum):
        return nothing()
    if isinstance(kind, types.Signature):
        return closures.call_indirectly(body, callee, given)
    if isinstance(kind, Static) and isinstance(kind.entity, (Class, Type)):
        return construction.construct(body, kind.entity, given)
    if isinstance(kind, Static) and isinstance(kind.entity, Special):
        return built_ins.call_special(body, kind.entity.name, given)
    if find_method(kind, "__call__"):
        return call_method(body, callee, "__call__", given)
    raise body.mistake("TypeError", f"'{types.python_name(kind)}' object is not callable")


def call_method(body: Body, receiver: Value, name: str, given: Arguments) -> Value:
    return nothing() if body.is_dead else split(body, kept(receiver), lambda one: _call_method(body, one, name, given))


def _call_method(body: Body, receiver: Value, name: str, given: Arguments) -> Value:
    subject = subject_of(receiver.type)
    target = inside(receiver) if isinstance(receiver.type, Super) else receiver
    on_class, cls = isinstance(target.type, Static), class_of(subject_of(target.type))
    if name == "__init__" and not (cls and cls.variables):
        if on_class and given.positional:
            target, given = given.positional[0], replace(given, positional=given.positional[1:])
        constructor = constructor_among(lineage_of(subject))
        return split(body, target, lambda case: construction.initialise(body, case, constructor, given))
    function = find_method(subject, name)
    if function is None:
        return call(body, attributes.load(body, receiver, name), given)
    if "staticmethod" in function.decorators:
        return _call_function(body, function, given)
    if "classmethod" in function.decorators:
        return _call_function(body, function, given.after(target if on_class else class_value(body, target)), cls)
    if not on_class:
        return _call_function(
            body, function, given.after(target), cls if cls and function.owner in cls.lineage else None
        )
    if function.module.is_own and given.spread and not given.positional:
        # As in `set.union(*sets)`.
        body.fail("TypeError", "~the method needs an argument", when=negation(operators.truth(body, given.spread)))
        rest = body.method(given.spread, "_get_slice", constant(1), none(), none())
        given = replace(given, positional=[body.method(given.spread, "__getitem__", constant(0))], spread=rest)
    if function.module.is_own and given.positional and not (cls and cls.is_exception):
        return call_method(body, given.positional[0], name, replace(given, positional=given.positional[1:]))
    return _call_function(body, function, given)


def _call_function(body: Body, function: Function, given: Arguments, cls: Class | None = None) -> Value:
    expansion = _expansion_of(function)
    if expansion is None:
        return applying.apply(body, function, given, cls)
    return nothing() if given.has_no_value else _expand(body, function, expansion, given)


def _expansion_of(function: Function) -> Callable[..., Value] | None:
    """An intrinsic has a function of its name in `built_ins` or `reflection`, with `_` after the name of a built-in."""
    if function.module.name != f"{LIBRARY}.intrinsics" and "intrinsic" not in function.decorators:
        return None
    name = function.name.lstrip("_") + "_" * hasattr(builtins, function.name)
    return getattr(built_ins, name, None) or getattr(reflection, name, None)


def _expand(body: Body, function: Function, expansion: Callable[..., Value], given: Arguments) -> Value:
    """The expansion gets a value for each parameter, or the call's arguments as they are if the declaration has `*`."""
    if function.node.args.vararg:
        return expansion(body, given)
    chosen = [function.name not in TAKE_UNIONS or parameter.name == "classes" for parameter in function.parameters]
    return Matching(body, function.name, function.parameters, True).run(
        given, lambda values: split_all(body, values, lambda *cases: expansion(body, *cases), chosen)
    )
