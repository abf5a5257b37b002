"""Finds a class's fields in its methods, and proves which are set before anything can read them."""

import ast
from collections.abc import Iterable, Mapping

from foray.compiler.front.entities import Function
from foray.compiler.front.names import walk


def _self_name(method: Function) -> str | None:
    if "staticmethod" in method.decorators or "classmethod" in method.decorators or not method.parameters:
        return None
    return method.parameters[0].name


def _attributes_of(name: str | None, root: ast.AST) -> list[ast.Attribute]:
    nodes = (node for node in walk(root) if isinstance(node, ast.Attribute))
    return [node for node in nodes if isinstance(node.value, ast.Name) and node.value.id == name]


def self_attributes(methods: Iterable[Function]) -> dict[str, tuple[ast.AST, ast.expr | None]]:
    """Each attribute that a method assigns on `self`, with where, and its annotation if it has one."""
    found: dict[str, tuple[ast.AST, ast.expr | None]] = {}
    for method in methods:
        annotated = (node for node in walk(method.node) if isinstance(node, ast.AnnAssign))
        annotations: dict[ast.AST, ast.expr] = {node.target: node.annotation for node in annotated}
        for node in _attributes_of(_self_name(method), method.node):
            if isinstance(node.ctx, ast.Store) and found.get(node.attr, (node, None))[1] is None:
                found[node.attr] = (node, annotations.get(node))
    return found


class Proof:
    """Follows a constructor. Reading a field that it does not prove to be set needs a check."""

    def __init__(self, methods: Mapping[str, Function], fields: set[str], given: set[str]) -> None:
        self._methods = methods
        self._fields = fields
        self._set = set(given)
        self._read_early: set[str] = set()

    def always_set(self, constructors: list[Function]) -> set[str]:
        """Each constructor after the first is what `super()` leads to from the one before."""
        for statement in constructors[0].statements if constructors else ():
            if any(isinstance(node, ast.Return) for node in walk(statement)):
                break
            self_name = _self_name(constructors[0])
            if isinstance(statement, ast.Expr) and (call := _call_of_parent(statement.value, constructors[0].name)):
                for argument in (*call.args, *call.keywords):
                    self._read_early |= self._read(argument, self_name, set()) - self._set
                self.always_set(constructors[1:])
                if any(isinstance(node, ast.Return) for other in constructors[1:] for node in walk(other.node)):
                    break
                continue
            self._read_early |= self._read(statement, self_name, set()) - self._set
            if isinstance(statement, ast.Assign) or (isinstance(statement, ast.AnnAssign) and statement.value):
                attributes = _attributes_of(self_name, statement)
                self._set |= {node.attr for node in attributes if isinstance(node.ctx, ast.Store)}
        return self._set - self._read_early

    def _read(self, root: ast.AST, self_name: str | None, visited: set[str]) -> set[str]:
        attributes = _attributes_of(self_name, root)
        uses = sum(isinstance(node, ast.Name) and node.id in (self_name, "super") for node in walk(root))
        if uses > len(attributes):
            return self._fields
        updated = {node.target for node in walk(root) if isinstance(node, ast.AugAssign)}
        read = {node.attr if isinstance(node.ctx, ast.Load) or node in updated else "" for node in attributes}
        read |= {f"{node.attr}=" for node in attributes}
        if any(name not in self._fields and name not in self._methods and name[-1:] not in "=" for name in read):
            # A class attribute, which may be a decorated method.
            return self._fields
        for name in (read & self._methods.keys()) - visited:
            visited.add(name)
            read |= self._read(self._methods[name].node, _self_name(self._methods[name]), visited)
        return read


def _call_of_parent(node: ast.expr, name: str) -> ast.Call | None:
    return node if isinstance(node, ast.Call) and ast.unparse(node.func) == f"super().{name}" else None
