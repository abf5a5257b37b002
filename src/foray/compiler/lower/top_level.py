"""A module's top level: imports, class bodies, defaults, and its other statements."""

from __future__ import annotations

import ast

from foray.compiler.errors import Refusal
from foray.compiler.front.annotations import alias_of
from foray.compiler.front.classes import Class
from foray.compiler.front.constants import UNKNOWN, constant_of, member_values
from foray.compiler.front.entities import Function, Global
from foray.compiler.front.modules import SPECIAL_MODULES, Module, plain_assignment
from foray.compiler.lower import calls, expressions, statements, variables
from foray.compiler.lower.body import Body


def run(body: Body) -> None:
    module = body.scope.module
    definitions = module.definitions
    body.routine.refusals += module.refusals
    for statement in module.statements:
        with statements.reporting(body, statement):
            if isinstance(statement, ast.Import | ast.ImportFrom):
                _import(body, statement)
            elif isinstance(statement, ast.FunctionDef | ast.ClassDef):
                _define(body, definitions[statement.name])
            elif not _is_settled_at_build_time(module, statement):
                statements.block(body, [statement])


def _is_settled_at_build_time(module: Module, statement: ast.stmt) -> bool:
    target = plain_assignment(statement)[0]
    variable = module.definitions[target.id] if target else None
    return isinstance(variable, Global) and (
        variable.name == "__all__" or constant_of(variable) is not UNKNOWN or alias_of(variable) is not None
    )


def _import(body: Body, statement: ast.Import | ast.ImportFrom) -> None:
    importer = body.scope.module
    if isinstance(statement, ast.Import):
        for alias in statement.names:
            _run_module(body, alias.name, statement)
        return
    module = _run_module(body, importer.imported_name(statement), statement)
    for alias in statement.names:
        entity = module.member(alias.name)
        if entity is None and alias.name != "*":
            known = ", ".join(module.offered_names)
            raise Refusal(
                f"`{module.public_name}` has no `{alias.name}` that compiles; it has {known}", importer.at(alias)
            )
        if isinstance(entity, Module):
            _run_module(body, entity.public_name, statement)
        imported = module.definitions.values() if alias.name == "*" else [entity]
        for variable in imported:
            if isinstance(variable, Global) and variable.rebound:
                advice = f"write `import {module.name}` and `{module.name}.{variable.name}`"
                raise Refusal(f"`{variable.name}` changes, and a copy of it would not; {advice}", importer.at(alias))


def _run_module(body: Body, name: str, statement: ast.stmt) -> Module:
    """Run the top level of a module and of the packages around it, unless an earlier import has."""
    program = body.program
    module = program.loader.require(name)
    if module.is_library or name in SPECIAL_MODULES:
        return module
    # Foray's modules import each other by their full names, and their packages may offer what does not compile.
    if "." in name and not body.scope.module.is_own:
        _run_module(body, name.rpartition(".")[0], statement)
    if program.first_imports.setdefault(module, statement) is statement and module not in body.modules_run:
        body.modules_run.add(module)
        calls.invoke(body, program.top_level(module), [])
    return module


def _define(body: Body, entity: object) -> None:
    """Evaluate the defaults and class attributes that are not constants."""
    stored: list[Global | None] = []
    functions = [entity] if isinstance(entity, Function) else []
    if isinstance(entity, Class):
        body.routine.refusals += entity.refusals()
        functions = list(entity.own.methods.values())
        stored += [field.default for field in entity.own.fields.values()]
        if entity.is_enum:
            member_values(entity)
        else:
            stored += entity.own.attributes.values()
    stored += [parameter.default for function in functions for parameter in function.parameters]
    for variable in sorted(filter(None, stored), key=lambda found: getattr(found.statement, "lineno", 0)):
        if variable.value is not None and constant_of(variable) is UNKNOWN and alias_of(variable) is None:
            with statements.reporting(body, variable.value), body.inside(body.scope.of_initial_value(variable)):
                variables.store_global(body, variable, expressions.evaluate(body, variable.value))
