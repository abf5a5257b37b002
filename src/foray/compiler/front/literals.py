"""Turns a large literal into a Table: its numbers and text as packed bytes, and a description of how to read them.

Code for each of 20,000 entries would take minutes to compile. The entries of such a literal look alike, though, so one
Column can describe all that stands at one place in them, and a loop over the bytes can build the whole.
"""

from __future__ import annotations

import ast
import struct
from collections.abc import Hashable, Iterator
from dataclasses import dataclass, field
from typing import Any

MIN_VALUES = 200
MAX_FORMS = 100
MAX_FIXED_ITEMS = 16
MAX_CONSTANT_TUPLE = 4096
MAKERS = ("float", "frozenset", "set", "tuple", "list", "range")
"""The calls that may stand in a table, besides those of classes."""
CONTAINERS = {ast.List: "list", ast.Set: "set", ast.Tuple: "tuple", ast.Dict: "dict"}


@dataclass(eq=False)
class Numbers:
    """The ints that are written for one purpose. Each takes as many bytes as the largest needs."""

    least: int = 2**63
    most: int = -(2**63)

    @property
    def width(self) -> int:
        """It is 0 if they are all the same."""
        return 0 if self.least >= self.most else max(self.most, ~self.least).bit_length() // 8 + 1


@dataclass(eq=False)
class Form:
    """The values in a Column that can be read in one way."""

    kind: str
    """A type's name, "fixed" for a tuple of fixed length, "call", or "same" for an expression that does not vary."""
    example: ast.expr
    number: int
    parts: list[Column] = field(default_factory=list)
    numbers: Numbers = field(default_factory=Numbers)
    """The values, or the lengths."""
    letters: Numbers = field(default_factory=Numbers)


@dataclass(eq=False)
class Column:
    forms: dict[Hashable, Form] = field(default_factory=dict)
    choices: Numbers = field(default_factory=Numbers)


class Table(ast.expr):
    _fields = ("names",)

    names: list[ast.expr]
    """The names that it reads, for whatever looks for those."""
    column: Column
    data: bytes


class _Irregular(Exception):
    """The literal holds something that has to be code."""


class Tables(ast.NodeTransformer):
    def visit(self, node: ast.AST) -> ast.AST:
        is_long = type(node) in CONTAINERS and isinstance(getattr(node, "ctx", ast.Load()), ast.Load)
        try:
            return _Packer().table(node) if is_long and isinstance(node, ast.expr) else self.generic_visit(node)
        except _Irregular:
            return self.generic_visit(node)


class _Packer:
    def __init__(self) -> None:
        self._written: list[tuple[Numbers, int]] = []
        self._forms: list[Form] = []
        self._count = 0

    def table(self, node: ast.expr) -> Table:
        # A short tuple may be unpacked or indexed item by item, so only what it holds can be a table.
        if isinstance(node, ast.Tuple) and len(node.elts) <= MAX_FIXED_ITEMS:
            raise _Irregular
        column = Column()
        self._add(column, node)
        if self._count < MIN_VALUES or (isinstance(node, ast.Tuple) and self._is_data_already(node)):
            raise _Irregular
        names = [getattr(form.example, "func", form.example) for form in self._forms if form.kind in ("same", "call")]
        table = ast.copy_location(Table(), node)
        widths = {numbers: numbers.width for numbers in {numbers for numbers, _ in self._written}}
        pieces = (value.to_bytes(8, "little", signed=True)[: widths[numbers]] for numbers, value in self._written)
        table.names, table.column, table.data = names, column, b"".join(pieces) + bytes(8)
        return table

    def _is_data_already(self, node: ast.Tuple) -> bool:
        """A constant tuple is, if it is not too long and its items have one type."""
        inner = self._forms[1:]
        is_even = all(len(part.forms) == 1 for form in self._forms for part in form.parts)
        is_even = is_even and all(form.kind != "tuple" or not form.numbers.width for form in inner)
        is_constant = all(form.kind not in ("list", "set", "dict", "call") for form in inner)
        return is_constant and len(node.elts) <= (MAX_CONSTANT_TUPLE if is_even else MIN_VALUES)

    def _write(self, numbers: Numbers, value: int) -> None:
        numbers.least, numbers.most = min(numbers.least, value), max(numbers.most, value)
        self._written.append((numbers, value))

    def _add(self, column: Column, node: ast.expr) -> None:
        key, value = _described(node)
        if key not in column.forms:
            column.forms[key] = Form(key[0], node, len(column.forms))
            self._forms.append(column.forms[key])
            if len(self._forms) > MAX_FORMS:
                raise _Irregular
        form = column.forms[key]
        self._count += 1
        self._write(column.choices, form.number)
        if form.kind in ("int", "float", "bool"):
            self._write(form.numbers, value)
        elif form.kind == "str":
            self._write(form.numbers, len(value))
            for letter in value:
                self._write(form.letters, ord(letter))
        elif form.kind != "same":
            size = len(value) if form.kind in ("fixed", "call") else 2 if form.kind == "dict" else 1
            form.parts = form.parts or [Column() for _ in range(size)]
            self._write(form.numbers, len(value) // max(size, 1))
            for index, item in enumerate(value):
                self._add(form.parts[index % size], item)


def _described(node: ast.expr) -> tuple[tuple[Any, ...], Any]:
    """What a value shares with the others of its Form, starting with the kind; and what is its own."""
    match node:
        case ast.Constant(value=bool() | int() | float() | str() as value):
            return _scalar(value)
        case ast.UnaryOp(op=ast.USub(), operand=ast.Constant(value=int() | float() as value)):
            return _scalar(-value)
        case ast.Tuple(elts=items) if len(items) <= MAX_FIXED_ITEMS:
            return ("fixed", len(items)), items
        case ast.Set(elts=items):
            # The steps by which CPython builds a set, and so its order, depend on these.
            return ("set", is_literal(node) and len(items) > 2, has_names(node)), items
        case ast.List(elts=items) | ast.Tuple(elts=items):
            return (CONTAINERS[type(node)],), items
        case ast.Dict() if None not in node.keys:
            return ("dict",), [part for pair in zip(node.keys, node.values, strict=True) for part in pair]
        case ast.Call(func=ast.Name(id=name), keywords=[]) if name[0].isupper() or name in MAKERS:
            return ("call", name, len(node.args)), node.args
        case ast.Constant() | ast.Name() | ast.Attribute(value=ast.Name()) | ast.UnaryOp(operand=ast.Name()):
            return ("same", ast.dump(node)), None
    raise _Irregular


def _scalar(value: bool | int | float | str) -> tuple[tuple[str], Any]:
    if isinstance(value, int) and not -(2**63) <= value < 2**63:
        raise _Irregular
    return (type(value).__name__,), struct.unpack("q", struct.pack("d", value))[0] if type(value) is float else value


def is_literal(node: ast.expr) -> bool:
    """Whether CPython works out all its items when it compiles."""
    kinds = (ast.Constant, ast.Tuple, ast.UnaryOp, ast.BinOp, ast.operator, ast.unaryop, ast.Load)
    return all(isinstance(part, kinds) for part in _within(node))


def has_names(node: ast.expr) -> bool:
    """Whether it holds a word that CPython might also know as a name."""
    words = (part.value for part in _within(node) if isinstance(part, ast.Constant) and isinstance(part.value, str))
    return any(len(word) > 1 and f"_{word}".isidentifier() for word in words)


def _within(node: ast.expr) -> Iterator[ast.AST]:
    return (part for part in ast.walk(node) if part is not node)
