"""Lambdas, nested functions, and the generator expressions that have to be kept."""

import ast
from collections.abc import Callable

from foray.compiler.errors import Refusal
from foray.compiler.front.classes import Class
from foray.compiler.front.entities import Function, Parameter
from foray.compiler.front.names import free_names, own_nodes
from foray.compiler.lower import fields, linking, variables
from foray.compiler.lower.body import Body
from foray.compiler.lower.conversions import convert
from foray.compiler.lower.scope import Scope
from foray.compiler.lower.tuples import make_tuple, tuple_items
from foray.compiler.lower.values import Arguments, Unreachable, Value, inside, wrapped_as
from foray.compiler.types import Closure, Frame, Instance, Signature, Tuple

MARKS = ("property", "staticmethod", "classmethod", "cached_property", "setter", "abstractmethod", "export")
HARMLESS_MARKS = ("final", "override", "no_type_check", "overload")
SOURCE = "<source>"
SURROUNDINGS = "<surroundings>"


def create(body: Body, node: ast.FunctionDef | ast.Lambda) -> Value:
    scope = body.scope
    function = body.module.declared(node, scope.function or scope.inner_names)
    assert isinstance(function, Function)
    if not (scope.function and node in scope.function.contained):
        scope.let_escape()
    defaults = [parameter.default.value for parameter in function.parameters if parameter.default]
    payload = make_tuple(body, _frames(body, scope) + body.operands(*filter(None, defaults)))
    return wrapped_as(Closure(payload.type, function, scope.number), payload)


def _frames(body: Body, scope: Scope) -> list[Value]:
    return [Value(Frame(outer.number), body.frames[outer]) for outer in scope.with_frames() if outer in body.frames]


def surroundings(body: Body, cls: Class, member: Value | None = None) -> Value:
    """For a class whose methods use variables of a function: the frames of the run that defined it.

    An object keeps them. Any other code that needs them is inside that function.
    """
    if member and isinstance(member.type, Instance) and cls in member.type.cls.lineage:
        return fields.storage(body, member, SURROUNDINGS).load(body)
    scope: Scope | None = body.scope
    while scope and scope.names is not cls.outer:
        scope = scope.parent
    while scope and scope.parent and scope.parent.names is cls.outer:
        scope = scope.parent
    if (
        scope is None
        or scope.function is None
        or any(other.captures and other.outer is not cls.outer for other in cls.lineage)
    ):
        raise Refusal(f"{cls.name} uses variables of the function that defines it, so call it only there")
    scope.let_escape()
    payload = make_tuple(body, _frames(body, scope))
    return wrapped_as(Closure(payload.type, scope.function, scope.number), payload)


def as_method(around: Value, method: Function) -> Value:
    assert isinstance(around.type, Closure)
    return Value(Closure(around.type.payload, method, around.type.scope), around.code)


def defined(body: Body, function: Function, make: Callable[[], Value]) -> Value:
    """What a `def` binds: the function that `make` gives, after its decorators."""
    check_marks(body, function)
    decorators = body.operands(*function.wrappers)
    value = make()
    for node, decorator in zip(function.wrappers[::-1], decorators[::-1], strict=True):
        with body.reporting(node):
            value = body.call(decorator, Arguments([value]))
    return value


def check_marks(body: Body, function: Function) -> None:
    for name, node in function.decorators.items():
        if name not in (*MARKS, *HARMLESS_MARKS) and not function.module.is_own:
            body.report(Refusal("this decorator does not compile; remove it", function.module.at(node)))


def default(body: Body, closure: Value, parameter: Parameter) -> Value:
    assert isinstance(closure.type, Closure)
    defaulted = [other for other in closure.type.function.parameters if other.default]
    return tuple_items(body, inside(closure))[defaulted.index(parameter) - len(defaulted)]


def generator_of(body: Body, node: ast.GeneratorExp) -> Value:
    """A generator expression as Python defines it: a generator function, called with its first iterator."""
    if node not in body.program.generated:
        body.program.generated[node] = _as_function(node)
    function = body.program.generated[node]
    assert isinstance(function, ast.FunctionDef)
    if body.scope.function is None and any(isinstance(inner, ast.NamedExpr) for inner in own_nodes([node])):
        raise Refusal("`:=` does not compile in a generator expression that is kept; write a generator function")
    if unshared := [name for name in sorted(free_names([function])) if variables.local_of(body, ast.Name(name))]:
        for name in unshared:
            variables.share(body, name)
        body.draft.invalidate()
        raise Unreachable
    source = body.library("generators.iterator_of", body.operand(node.generators[0].iter))
    return body.call(create(body, function), Arguments([source]))


def _as_function(node: ast.GeneratorExp) -> ast.FunctionDef:
    inner: ast.stmt = ast.Expr(ast.Yield(node.elt))
    for clause in node.generators[::-1]:
        for test in clause.ifs[::-1]:
            inner = ast.If(test, [inner], [])
        source = ast.Name(SOURCE, ast.Load()) if clause is node.generators[0] else clause.iter
        inner = ast.For(clause.target, source, [inner], [])
    function = ast.parse("def generator(source): pass").body[0]
    assert isinstance(function, ast.FunctionDef)
    outer = [found.target.id for found in own_nodes([node]) if isinstance(found, ast.NamedExpr)]
    function.name, function.args.args[0].arg, function.body = "<genexpr>", SOURCE, [ast.Nonlocal(outer), inner]
    return ast.fix_missing_locations(ast.copy_location(function, node))


def call_indirectly(body: Body, callee: Value, given: Arguments) -> Value:
    signature = callee.type
    assert isinstance(signature, Signature)
    if given.has_names or given.spread or len(given.positional) != len(signature.parameters):
        raise Refusal(f"{signature} takes {len(signature.parameters)} arguments, by position")
    packed = convert(body, make_tuple(body, given.positional), Tuple(signature.parameters))
    return linking.invoke(body, None, [callee, packed], signature.result)
