"""Moves a generator expression that is named only for the next line into that line, where it needs no object."""

import ast
from collections import Counter
from itertools import pairwise

from foray.compiler.front.names import Comprehension

CONSUMERS = ("any", "all", "sum", "min", "max", "sorted", "list", "tuple", "set")


def paste_generators(function: ast.FunctionDef) -> None:
    """Nothing runs between the two places, so the program cannot tell."""
    nodes = list(ast.walk(function))
    if any(isinstance(node, (ast.Global, ast.Nonlocal)) for node in nodes):
        return
    names = Counter(node.id for node in nodes if isinstance(node, ast.Name))
    names.update(node.arg for node in nodes if isinstance(node, ast.arg))
    blocks = [node.body for node in nodes if isinstance(node, (ast.FunctionDef, ast.If, ast.For, ast.While))]
    for block in blocks if not any(isinstance(node, ast.ClassDef) for node in nodes) else ():
        for one, following in list(pairwise(block)):
            match one:
                case ast.Assign(targets=[ast.Name(id=name)], value=ast.GeneratorExp() as items) if names[name] == 2:
                    if _pasted(following, name, items):
                        block.remove(one)


def _pasted(node: ast.AST | None, name: str, items: ast.expr) -> bool:
    """Put the items in place of the name, if that is the first thing that the node works out."""
    match node:
        case ast.Return(value=value) | ast.Assign(value=value):
            return _pasted(value, name, items)
        case ast.For(iter=ast.Name(id=found)) | ast.comprehension(iter=ast.Name(id=found)) if found == name:
            node.iter = items
            return True
        case ast.Call(func=ast.Name(id=called), args=[ast.Name(id=found)]) if found == name and called in CONSUMERS:
            node.args = [items]
            return True
    return isinstance(node, Comprehension) and _pasted(node.generators[0], name, items)
