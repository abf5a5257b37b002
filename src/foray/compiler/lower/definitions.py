"""`import`, `def` and `class`, and a module's top level."""

import ast
import importlib
from functools import partial

from foray.compiler import ir
from foray.compiler.errors import Refusal
from foray.compiler.front.class_checks import definition_refusals, use_refusals
from foray.compiler.front.classes import Class
from foray.compiler.front.constants import UNKNOWN, constant_of, member_values
from foray.compiler.front.entities import Function, Global
from foray.compiler.front.modules import SPECIAL_MODULES, Module, is_standard, plain_assignment
from foray.compiler.lower import closures, linking, variables
from foray.compiler.lower.body import Body
from foray.compiler.lower.values import Arguments, Value, known, static
from foray.compiler.types import BOOL, NEVER, NONE
from foray.compiler.types.annotations import alias_of


def lower_module(body: Body) -> None:
    module, end = body.module, body.label("end")
    opening = body.gap()
    for statement in module.statements:
        with body.reporting(statement):
            if not _is_settled_at_build_time(module, statement):
                body.block([statement])
        for name in (name for name, place in module.used_early.items() if place is statement):
            body.emit(ir.Store(None, (ir.TRUE,), variables.definition_flag(module, name)))
    if body.lines != [opening] and not module.is_own:
        with body.aside(opening):
            body.is_dead = False
            body.jump(end, _has_run(body, module.name))
    body.place(end)
    body.emit(ir.Return(None, (ir.NO_VALUE,)))


def _has_run(body: Body, name: str) -> Value:
    """Whether this place has been reached before."""
    flag = name + ir.HAS_RUN
    answer = body.load(BOOL, flag)
    body.emit(ir.Store(None, (known(True).code,), flag))
    return answer


def _is_settled_at_build_time(module: Module, statement: ast.stmt) -> bool:
    target = plain_assignment(statement)[0]
    variable = module.definitions[target.id] if target else None
    return isinstance(variable, Global) and (
        variable.name == "__all__" or constant_of(variable) is not UNKNOWN or alias_of(variable) is not None
    )


def lower_import(body: Body, statement: ast.Import | ast.ImportFrom) -> None:
    importer = body.module
    if isinstance(statement, ast.Import):
        for alias in statement.names:
            _run_module(body, alias.name)
    elif module := _run_module(body, importer.imported_name(statement)):
        for alias in statement.names:
            with body.reporting(alias):
                _import_name(body, module, alias.name)
    for name, entity in importer.imports(statement).items():
        if body.scope.owner_of(name) or (
            body.scope.function is None and isinstance(importer.definitions[name], Global)
        ):
            variables.store(body, name, variables.entity_value(body, entity), statement)


def _import_name(body: Body, module: Module, name: str) -> None:
    entity = module.member(name)
    if name == "*" and body.scope.function is None and module.is_library:
        return
    # What a standard module lacks here is refused where it is used.
    is_stand_in = module.is_library and is_standard(module.public_name)
    is_in_cpython = is_stand_in and hasattr(importlib.import_module(module.public_name), name)
    if entity is None and name != "*" and not is_in_cpython:
        raise Refusal(f"`{module.public_name}` has no `{name}` that compiles; it has {', '.join(module.offered_names)}")
    if isinstance(entity, Module):
        _run_module(body, entity.public_name)
    for variable in module.definitions.values() if name == "*" else [entity]:
        if isinstance(variable, Global):
            body.program.facts["imported by name", variable].establish()
            if variable.rebound:
                advice = f"write `import {module.name}` and `{module.name}.{variable.name}`"
                raise Refusal(f"`{variable.name}` changes, and a copy of it would not; {advice}")


def _run_module(body: Body, name: str) -> Module | None:
    """Run the top level of a module and of the packages around it, unless an earlier import has."""
    program = body.program
    if program.loader.find(name) is None and is_standard(name):
        return None
    module = program.loader.require(name)
    if module.is_library or name in SPECIAL_MODULES:
        return module
    # Foray's modules import each other by their full names, and their packages may offer what does not compile.
    if "." in name and not body.module.is_own:
        _run_module(body, name.rpartition(".")[0])
    if module.is_own:
        program.start_with(module)
    else:
        draft = program.top_level(module)
        program.refresh(draft)
        linking.depend_on(body, draft)
        linking.invoke(body, draft, [], NONE)
    return module


def lower_def(body: Body, node: ast.FunctionDef) -> None:
    function = body.module.declared(node, body.scope.function or body.module)
    assert isinstance(function, Function)

    def make() -> Value:
        if body.scope.function or body.loops:
            return closures.create(body, node)
        _set_up(body, [parameter.default for parameter in function.parameters])
        return static(function)

    value = closures.defined(body, function, make)
    if body.scope.function or body.module.definitions[node.name] is not function:
        variables.store(body, node.name, value, node)


def lower_class(body: Body, node: ast.ClassDef) -> None:
    cls = body.module.declared(node, body.scope.function or body.module)
    assert isinstance(cls, Class)
    stored = _initial_values(body, cls)
    if (body.scope.function or body.loops) and any(map(_is_computed, stored)):
        message = f"the class {cls.name} has attributes of its own, so it can be defined only once"
        message += "; move it to the top level"
        body.halt("NotImplementedError", message, when=_has_run(body, f"{cls.module.name}:{node.lineno}"))
    decorators = body.operands(*(mark for mark in node.decorator_list if mark not in cls.decorators.values()))
    _set_up(body, stored)
    for decorator in decorators[::-1]:
        value = variables.entity_value(body, cls)
        if body.call(decorator, Arguments([value])).type not in (value.type, NEVER):
            raise Refusal(
                "a class's decorator must return the class; call this one yourself, under another name",
                decorator.origin,
            )
    if body.scope.function is None and body.module.definitions[node.name] is not cls:
        variables.store(body, node.name, variables.entity_value(body, cls), node)


def _initial_values(body: Body, cls: Class) -> list[Global | None]:
    """The defaults and class attributes, which the `class` statement evaluates."""
    body.draft.refusals += [*definition_refusals(cls), *(use_refusals(cls) if cls.is_enum or None in cls.bases else ())]
    own = cls.own
    stored = [field.default for field in own.fields.values()]
    if cls.is_enum:
        member_values(cls)
    else:
        stored += own.attributes.values()
    for method in dict.fromkeys([*own.methods.values(), *(found.function for found in own.attributes.values())]):
        if method:
            closures.check_marks(body, method)
            stored += [parameter.default for parameter in method.parameters]
    return stored + [variable for inner in own.classes.values() for variable in _initial_values(body, inner)]


def _is_computed(variable: Global | None) -> bool:
    if variable is None or variable.value is None:
        return variable is not None and variable.function is not None
    return constant_of(variable) is UNKNOWN and alias_of(variable) is None


def _set_up(body: Body, stored: list[Global | None]) -> None:
    computed = [variable for variable in stored if variable and _is_computed(variable)]
    for variable in sorted(
        computed, key=lambda found: (getattr(found.statement, "lineno", 0), found.function is not None)
    ):
        with body.reporting(variable.value or variable.statement), body.inside(body.scope.of_initial_value(variable)):
            if method := variable.function:
                variables.store_global(body, variable, closures.defined(body, method, partial(static, method)))
            elif variable.value:
                variables.store_global(body, variable, body.evaluate(variable.value))
