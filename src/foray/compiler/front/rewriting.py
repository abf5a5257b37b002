"""Rewrites a user's syntax tree, so that later stages meet fewer forms."""

import ast
import re

from foray.compiler.front.literals import Tables
from foray.compiler.front.shorthands import Shorthands

PRIVATE_NAME = re.compile(r"\b__\w*[^\W_]_?\b")
NAMED = "<named>"
"""The decorator that gives a class the name that it shows. No program can spell it."""


def rewritten(tree: ast.Module, text: str) -> ast.Module:
    if PRIVATE_NAME.search(text):
        _mangle(tree, None)
    Tables().visit(tree)
    if "namedtuple" in text or "NamedTuple(" in text:
        tree = _NamedTuples().visit(tree)
    Shorthands().visit(tree)
    return tree


def _mangle(node: ast.AST, owner: str | None) -> None:
    """Inside `class Box`, Python reads `__size` as `_Box__size`."""
    key = {ast.Name: "id", ast.Attribute: "attr", ast.FunctionDef: "name", ast.arg: "arg"}.get(type(node))
    if owner and key and PRIVATE_NAME.fullmatch(getattr(node, key)):
        setattr(node, key, f"_{owner}{getattr(node, key)}")
    for child in ast.iter_child_nodes(node):
        _mangle(child, node.name.lstrip("_") if isinstance(node, ast.ClassDef) and child in node.body else owner)


class _NamedTuples(ast.NodeTransformer):
    """`Point = namedtuple("Point", "x y")` becomes the class that it stands for."""

    def visit_Assign(self, node: ast.Assign) -> ast.stmt:
        match node:
            case ast.Assign(targets=[ast.Name(id=name)], value=ast.Call() as call) if fields := _fields(call, node):
                made = ast.parse(f"class {name}: pass").body[0]
                assert isinstance(made, ast.ClassDef)
                made.bases, made.body = [call.func], fields
                made.decorator_list = [ast.Call(ast.Name(NAMED, ast.Load()), call.args[:1], [])]
                return ast.fix_missing_locations(ast.copy_location(made, node))
        return node

    def visit_ClassDef(self, node: ast.ClassDef) -> ast.AST:
        match node.bases:
            case [ast.Call() as call] if not any(isinstance(part, ast.AnnAssign) for part in node.body):
                if fields := _fields(call, node):
                    node.bases, node.body = [call.func], node.body + fields
        return self.generic_visit(node)


def _fields(call: ast.Call, place: ast.stmt) -> list[ast.stmt]:
    """The declarations of the fields that a call of `namedtuple` gives its class, if they are written out."""
    is_maker = ast.unparse(call.func).rpartition(".")[2] in ("namedtuple", "NamedTuple")
    given = {word.arg: getattr(word.value, "elts", None) for word in call.keywords}
    defaults = given.pop("defaults", [])
    if not is_maker or len(call.args) != 2 or not isinstance(call.args[0], ast.Constant) or given or defaults is None:
        return []
    names = _field_names(call.args[1]) or []
    pairs = zip(names, [None] * (len(names) - len(defaults)) + defaults, strict=False)
    fields = [ast.AnnAssign(ast.Name(name, ast.Store()), ast.Constant("object"), default, 1) for name, default in pairs]
    return [ast.fix_missing_locations(ast.copy_location(field, place)) for field in fields]


def _field_names(node: ast.expr) -> list[str] | None:
    if isinstance(node, ast.Constant) and isinstance(node.value, str):
        return node.value.replace(",", " ").split()
    items = [
        item.elts[0] if isinstance(item, ast.Tuple) and item.elts else item for item in getattr(node, "elts", [node])
    ]
    names = [item.value for item in items if isinstance(item, ast.Constant) and isinstance(item.value, str)]
    return names if len(names) == len(items) else None
