"""`match`."""

import ast

from foray.compiler.errors import Refusal
from foray.compiler.front.constants import constant_of
from foray.compiler.front.entities import Special
from foray.compiler.lower import assignments, attributes, classification, comparisons, conditions, unions, variables
from foray.compiler.lower.body import Body
from foray.compiler.lower.class_attributes import subject_of
from foray.compiler.lower.merging import split
from foray.compiler.lower.operators import is_false, length
from foray.compiler.lower.scope import Label
from foray.compiler.lower.tuples import kept
from foray.compiler.lower.values import Unreachable, Value, computed, constant, negation, static
from foray.compiler.types import BOOL, Static, Tuple, Type, class_of, python_name

MATCH_THEMSELVES = ("str", "bytes", "bytearray", "list", "tuple", "dict", "set", "frozenset")

MISSING = Special("a missing attribute")
Captures = list[tuple[str, Value, ast.AST]]
"""The names that a pattern binds once all of it has matched."""


def lower_match(body: Body, node: ast.Match) -> None:
    subject, end = body.copy(kept(body.operand(node.subject))), body.label("end_match")
    for case in node.cases:
        yes, no = body.label("case"), body.label()
        _bind(body, subject, case.pattern, no)
        if case.guard:
            conditions.branch(body, case.guard, yes, no)
            body.place(yes)
        body.block(case.body)
        body.jump(end)
        body.place(no)
    body.place(end)


def _bind(body: Body, value: Value, pattern: ast.pattern, no: Label) -> None:
    with body.reporting(pattern):
        for name, captured, place in _test(body, value, pattern, no):
            variables.store(body, name, captured, place)


def _narrow(body: Body, value: Value, options: list[Type], no: Label) -> Value:
    body.jump(no, negation(unions.holds(body, value, options)))
    if body.is_dead:
        raise Unreachable
    return unions.narrowed(body, value, options)


def _test(body: Body, value: Value, pattern: ast.pattern, no: Label) -> Captures:
    """Jump to `no` unless the value matches."""
    body.node = pattern
    match pattern:
        case ast.MatchValue():
            body.jump(no, is_false(body, comparisons.compare(body, ast.Eq(), value, body.operand(pattern.value))))
        case ast.MatchSingleton():
            body.jump(no, negation(comparisons.identical(body, value, constant(pattern.value))))
        case ast.MatchAs() | ast.MatchStar():
            inner = getattr(pattern, "pattern", None)
            return (_test(body, value, inner, no) if inner else []) + (
                [(pattern.name, value, pattern)] if pattern.name else []
            )
        case ast.MatchOr():
            matched = body.label()
            for option in pattern.patterns:
                other = body.label()
                _bind(body, value, option, other)
                body.jump(matched)
                body.place(other)
            body.jump(no)
            body.place(matched)
        case ast.MatchSequence():
            return _sequence(body, value, pattern.patterns, no)
        case ast.MatchMapping():
            return _mapping(body, value, pattern, no)
        case ast.MatchClass():
            return _object(body, value, pattern, no)
    return []


def _each(body: Body, values: list[Value], patterns: list[ast.pattern], no: Label) -> Captures:
    return [found for pair in zip(values, patterns, strict=True) for found in _test(body, *pair, no)]


def _sequence(body: Body, value: Value, patterns: list[ast.pattern], no: Label) -> Captures:
    star = next((index for index, item in enumerate(patterns) if isinstance(item, ast.MatchStar)), None)
    least = len(patterns) - (star is not None)

    def may_match(kind: Type) -> bool:
        if isinstance(kind, Tuple):
            return len(kind.items) == least or (star is not None and len(kind.items) > least)
        return classification.is_a(kind, Special("Sequence")) and python_name(kind) not in ("str", "bytes", "bytearray")

    value = _narrow(body, value, list(filter(may_match, body.options(value.type))), no)
    size = split(
        body, value, lambda case: constant(len(case.type.items)) if isinstance(case.type, Tuple) else length(body, case)
    )
    body.jump(no, computed(BOOL, "!=" if star is None else "<", size, constant(least)))
    return _each(body, assignments.unpack(body, value, len(patterns), star), patterns, no)


def _mapping(body: Body, value: Value, pattern: ast.MatchMapping, no: Label) -> Captures:
    value = _narrow(
        body, value, [kind for kind in body.options(value.type) if classification.is_a(kind, Special("Mapping"))], no
    )
    keys = body.operands(*pattern.keys)
    for key in keys:
        body.jump(no, comparisons.compare(body, ast.NotIn(), key, value))
    captures = _each(body, [body.method(value, "__getitem__", key) for key in keys], pattern.patterns, no)
    if pattern.rest:
        rest = body.library("builtins.dict", value)
        for key in keys:
            body.method(rest, "pop", key)
        captures.append((pattern.rest, rest, pattern))
    return captures


def _object(body: Body, value: Value, pattern: ast.MatchClass, no: Label) -> Captures:
    wanted = body.operand(pattern.cls)
    value = _narrow(body, value, classification.matching(body, value.type, wanted), no)
    cls = class_of(subject_of(wanted.type))
    if pattern.patterns and (cls is None or (cls.module.is_library and cls.python_name in MATCH_THEMSELVES)):
        if len(pattern.patterns) > 1 or pattern.kwd_attrs:
            raise Refusal("a built-in type takes one pattern, as in `int(n)`")
        return _each(body, [value], pattern.patterns, no)
    names: object = ()
    if cls and cls.member("__match_args__"):
        names = constant_of(cls.member("__match_args__"))
    elif cls and cls.record:
        names = tuple(name for name, field in cls.record.fields.items() if field.options["init"] and field.positional)
    if not isinstance(names, tuple) or len(pattern.patterns) > len(names):
        raise Refusal("the class has too few fields to match by position; name each, as in `Point(x=0)`")
    names = (*map(str, names[: len(pattern.patterns)]), *pattern.kwd_attrs)
    if len(set(names)) < len(names):
        raise Refusal("this matches a field twice; remove one")
    parts = [attributes.load(body, value, name, static(MISSING)) for name in names]
    for index, part in enumerate(parts):
        parts[index] = _narrow(
            body, part, [kind for kind in body.options(part.type) if kind is not Static(MISSING)], no
        )
    return _each(body, parts, pattern.patterns + pattern.kwd_patterns, no)
