"""Builds the value of a large literal from its packed bytes, which front/literals.py has made."""

import ast

from foray.compiler import ir
from foray.compiler.front.literals import Column, Form, Numbers, Table
from foray.compiler.lower import displays, iteration
from foray.compiler.lower.body import Body
from foray.compiler.lower.merging import Merge
from foray.compiler.lower.operators import truth
from foray.compiler.lower.tuples import make_tuple
from foray.compiler.lower.values import Arguments, Stream, Value, computed, constant
from foray.compiler.types import BOOL, BYTE, INT, Array


class Reader:
    def __init__(self, body: Body, table: Table) -> None:
        self._body, self._table = body, table
        self._at = body.copy(
            body.library("intrinsics.address", Value(Array(BYTE), ir.Constant(Array(BYTE), table.data)))
        )

    def whole(self) -> Value:
        return self._value(self._table.column)

    def _advance(self, count: Value) -> None:
        self._body.set(self._at, computed(INT, "+", self._at, count))

    def _number(self, numbers: Numbers) -> Value:
        if not numbers.width:
            return constant(int(numbers.least))
        number = self._body.library("packed.number_at", self._at, constant(numbers.width))
        self._advance(constant(numbers.width))
        return number

    def _value(self, column: Column) -> Value:
        body, choice, result = self._body, self._number(column.choices), Merge(self._body)
        for form in column.forms.values():
            following = body.label()
            if form.number + 1 < len(column.forms):
                body.jump(following, computed(BOOL, "!=", choice, constant(form.number)))
            # A container's item types belong to its node.
            outer, body.node = body.node, form.example
            try:
                result.add(body.attempt(self._of_form, form))
            finally:
                body.node = outer
            body.place(following)
        return result.finish()

    def _of_form(self, form: Form) -> Value:
        body, node = self._body, form.example
        if form.kind == "same":
            return body.evaluate(node)
        number = self._number(form.numbers)
        if form.kind == "int":
            return number
        if form.kind in ("float", "bool"):
            return truth(body, number) if form.kind == "bool" else body.library("intrinsics.float_from_bits", number)
        if form.kind == "str":
            width, only = constant(form.letters.width), constant(max(form.letters.most, 0))
            text = body.library("packed.text_at", self._at, number, width, only)
            self._advance(computed(INT, "*", number, width))
            return text
        if isinstance(node, ast.Call):
            return body.call(body.operand(node.func), Arguments([self._value(part) for part in form.parts]))
        if form.kind == "fixed":
            return make_tuple(body, [self._value(part) for part in form.parts])
        items: list[displays.Part] = [self._items(form, number)] if form.parts[0].forms else []
        if isinstance(node, ast.Set):
            return displays.set_of_parts(
                body, node, items, self._table if form in self._table.column.forms.values() else node
            )
        return displays.tuple_of(body, items) if form.kind == "tuple" else displays.fill(body, form.kind, items)

    def _items(self, form: Form, count: Value) -> Stream:
        body = self._body
        done = body.copy(constant(0))
        with iteration.writing(body) as stream:
            body.jump(stream.done, computed(BOOL, ">=", done, count))
            body.set(done, computed(INT, "+", done, constant(1)))
            parts = [self._value(part) for part in form.parts]
            stream.item = make_tuple(body, parts) if len(parts) > 1 else parts[0]
        stream.count = lambda: count
        return stream
