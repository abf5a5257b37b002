"""Rewrites calls that hold code in a string, and marks what the lowering of sets needs to know."""

import ast
import re
from itertools import count
from string import Formatter

from foray.compiler.front.generator_names import paste_generators

FIELD_STEP = re.compile(r"\.(\w+)|\[([^]]+)\]")
ORDER_FREE = ("any", "all", "set", "frozenset", "sum", "min", "max", "sorted")
CONSUMER = "consumer"
"""The attribute of a comprehension that names the one of ORDER_FREE which takes its items."""
LOOPED_OVER = "is_looped_over"
"""The attribute of an expression that stands after `for ... in`."""


class Shorthands(ast.NodeTransformer):
    _named_generators = 0

    def visit_FunctionDef(self, node: ast.FunctionDef) -> ast.AST:
        before = self._named_generators
        self.generic_visit(node)
        if self._named_generators > before:
            paste_generators(node)
        return node

    def visit_Assign(self, node: ast.Assign) -> ast.AST:
        self._named_generators += isinstance(node.value, ast.GeneratorExp)
        return self.generic_visit(node)

    def visit_For(self, node: ast.For | ast.comprehension) -> ast.AST:
        setattr(node.iter, LOOPED_OVER, True)
        return self.generic_visit(node)

    def visit_comprehension(self, node: ast.comprehension) -> ast.AST:
        return self.visit_For(node)

    def visit_SetComp(self, node: ast.SetComp) -> ast.AST:
        setattr(node, CONSUMER, "set")
        return self.generic_visit(node)

    def visit_Call(self, node: ast.Call) -> ast.AST:
        self.generic_visit(node)
        match node:
            case ast.Call(func=ast.Name(id=name), args=[ast.GeneratorExp() | ast.ListComp() as items, *_]):
                if name in ORDER_FREE and all(word.arg != "key" for word in node.keywords):
                    setattr(items, CONSUMER, name)
            case ast.Call(func=ast.Attribute(value=ast.Constant(value=str(template)), attr="format")):
                node.func = _placed(_as_lambda(template, node), node) or node.func
            case ast.Call(func=ast.Name(id="attrgetter") | ast.Attribute(attr="attrgetter"), keywords=[]):
                paths = [getattr(argument, "value", None) for argument in node.args]
                if paths and all(isinstance(path, str) and re.fullmatch(r"[\w.]+", path) for path in paths):
                    return _placed(f"lambda item: ({', '.join(f'item.{path}' for path in paths)})", node) or node
        return node


def _placed(code: str | ast.expr | None, origin: ast.expr) -> ast.expr | None:
    made = ast.parse(code, mode="eval").body if isinstance(code, str) else code
    for part in ast.walk(made) if made else ():
        ast.copy_location(part, origin)
    return made


def _as_lambda(template: str, call: ast.Call) -> ast.expr | None:
    """A function that gives an f-string. None leaves the template to the library, as when it is wrong."""
    names = [*(f"_{index}" for index in range(len(call.args))), *(word.arg or "" for word in call.keywords)]
    is_spread = any(isinstance(argument, ast.Starred) for argument in call.args) or not all(names)
    if is_spread or len(set(names)) < len(names):
        return None
    order, numberings = count(), set()

    def joined(text: str) -> ast.JoinedStr:
        parts: list[ast.expr] = []
        for literal, field, spec, conversion in Formatter().parse(text):
            parts += [ast.Constant(literal)] if literal else []
            if field is not None:
                mark = -1 if conversion is None else b"sra"["sra".index(conversion)]
                parts.append(ast.FormattedValue(value_of(field), mark, joined(spec) if spec else None))
        return ast.JoinedStr(parts)

    def value_of(field: str) -> ast.expr:
        head = re.split(r"[.[]", field)[0]
        name = f"_{head or next(order)}" if not head or head.isdigit() else head
        numberings.update([bool(head)] if name != head else [])
        if name not in names or len(numberings) > 1 or FIELD_STEP.sub("", field) != head:
            raise ValueError
        value: ast.expr = ast.Name(name, ast.Load())
        for attribute, key in FIELD_STEP.findall(field):
            index = ast.Constant(int(key) if key.isdigit() else key)
            value = (
                ast.Attribute(value, attribute, ast.Load()) if attribute else ast.Subscript(value, index, ast.Load())
            )
        return value

    try:
        return ast.Lambda(ast.arguments([], [*map(ast.arg, names)], None, [], [], None, []), joined(template))
    except ValueError:
        return None
