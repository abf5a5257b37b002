"""Finds a class's fields in its methods, and proves which are set before anything can read them."""

import ast
from collections.abc import Iterable, Mapping

from foray.compiler.front.entities import Function


def _self_name(method: Function) -> str | None:
    if "staticmethod" in method.decorators or "classmethod" in method.decorators or not method.parameters:
        return None
    return method.parameters[0].name


def _attributes_of(name: str | None, root: ast.AST) -> list[ast.Attribute]:
    nodes = (node for node in ast.walk(root) if isinstance(node, ast.Attribute))
    return [node for node in nodes if isinstance(node.value, ast.Name) and node.value.id == name]


def self_attributes(methods: Iterable[Function]) -> dict[str, tuple[ast.AST, ast.expr | None]]:
    """Each attribute that a method assigns on `self`, with where, and its annotation if it has one."""
    found: dict[str, tuple[ast.AST, ast.expr | None]] = {}
    for method in methods:
        annotated = (node for node in ast.walk(method.node) if isinstance(node, ast.AnnAssign))
        annotations: dict[ast.AST, ast.expr] = {node.target: node.annotation for node in annotated}
        for node in _attributes_of(_self_name(method), method.node):
            if isinstance(node.ctx, ast.Store) and found.get(node.attr, (node, None))[1] is None:
                found[node.attr] = (node, annotations.get(node))
    return found


def always_initialised(
    methods: Mapping[str, Function], constructor: str, fields: set[str], given: set[str]
) -> set[str]:
    """The fields that the constructor always sets before they can be read. Reading the others needs a check."""
    sure, doubtful = set(given), set[str]()
    if constructor not in methods:
        return sure
    self_name = _self_name(methods[constructor])
    for statement in methods[constructor].statements:
        if any(isinstance(node, ast.Return) for node in ast.walk(statement)):
            break
        doubtful |= _fields_read(statement, self_name, methods, fields, set()) - sure
        if isinstance(statement, ast.Assign) or (isinstance(statement, ast.AnnAssign) and statement.value):
            sure |= {node.attr for node in _attributes_of(self_name, statement) if isinstance(node.ctx, ast.Store)}
    return sure - doubtful


def _fields_read(
    root: ast.AST, self_name: str | None, methods: Mapping[str, Function], fields: set[str], visited: set[str]
) -> set[str]:
    attributes = _attributes_of(self_name, root)
    if sum(isinstance(node, ast.Name) and node.id == self_name for node in ast.walk(root)) > len(attributes):
        return fields
    updated = {node.target for node in ast.walk(root) if isinstance(node, ast.AugAssign)}
    read = {node.attr for node in attributes if isinstance(node.ctx, ast.Load) or node in updated}
    for name in (read & methods.keys()) - visited:
        visited.add(name)
        read |= _fields_read(methods[name].node, _self_name(methods[name]), methods, fields, visited)
    return read
