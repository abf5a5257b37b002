"""Derives a type's JSON writer and reader, as a module of typed Python over library/json_text.py.

`write(out, at, value)` writes at an address and gives the address after. `read(at, end)` gives the address
after a value and the value, or the address 0 if the text is not such a value.
"""

from __future__ import annotations

import ast
import json
from collections.abc import Iterator

from foray.compiler.errors import Refusal, Source
from foray.compiler.front.classes import Class, Field
from foray.compiler.front.constants import fold, member_values, members
from foray.compiler.front.entities import LIBRARY, Special, static_entity
from foray.compiler.front.modules import Module, library, library_loader
from foray.compiler.lower.program import Program
from foray.compiler.types import (
    BOOL,
    FLOAT,
    INT,
    NEVER,
    NONE,
    Instance,
    Tuple,
    Type,
    built_in_type,
    is_library,
    optional_of,
)
from foray.compiler.types.annotations import field_pattern

WORD = 8
# The room that a writer of an int, bool or None may assume, with a word to spare for writing past the end.
SCALAR_ROOM = 32
WRITE = ("@unchecked", "def write(out: Output, at: int, value: Kind) -> int:")
READ = ("@unchecked", "def read(at: int, end: int) -> tuple[int, Kind]:")
FAIL = "return 0, zeroed(Kind)"


def codec(program: Program, kind: Type, remembered_for: Field | None = None) -> Module:
    """The module for a type; or the one for a field that seldom changes, which remembers its last value."""
    key = ("json", kind, remembered_for)
    if key not in program.generated:
        # Registered while still empty, so that a type which contains itself finds it.
        module = program.generated[key] = Module(f"{LIBRARY}.derived", Source("derived JSON", ""), library_loader())
        writer = _CodecWriter(program, kind)
        lines = list(writer.remembering() if remembered_for else writer.lines())
        module.source = Source(module.source.name, "\n".join([f"from {LIBRARY}.json_text import *", *lines]))
        module.tree = ast.parse(module.source.text)
        module.definitions.update(writer.names)
    found = program.generated[key]
    assert isinstance(found, Module)
    return found


def _put(text: str) -> str:
    """A statement that writes constant text, a word at a time."""
    data = text.encode()
    words = (f"store_word(at + {at}, {_word(data[at : at + WORD])})" for at in range(0, len(data), WORD))
    return "; ".join([*words, f"at += {len(data)}"])


def _sees(text: str) -> str:
    """A test for constant text, a word at a time. It is false near the end of the input, whatever is there."""
    data = text.encode()
    if len(data) == 1:
        return f"at < end and load_byte(at) == {data[0]}"
    if len(data) < WORD:
        return f"end - at >= {WORD} and load_word(at) & {(1 << 8 * len(data)) - 1} == {_word(data)}"
    starts = [*range(0, len(data) - WORD, WORD), len(data) - WORD]
    return " and ".join(
        [f"end - at >= {len(data)}", *(f"load_word(at + {at}) == {_word(data[at : at + WORD])}" for at in starts)]
    )


def _word(data: bytes) -> int:
    return int.from_bytes(data.ljust(WORD, b"\0"), "little", signed=True)


def _json(value: object) -> str:
    return json.dumps(value, ensure_ascii=False)


def _choices(texts: list[str]) -> bytes:
    """What `read_choice` takes."""
    return b"".join(text.encode() + b"\xff" for text in texts)


def _indented(lines: Iterator[str] | list[str]) -> Iterator[str]:
    return (f"    {line}" for line in lines)


class _CodecWriter:
    def __init__(self, program: Program, kind: Type) -> None:
        self.program = program
        self.kind = kind
        self.names: dict[str, object] = {"Kind": kind}

    def _name(self, entity: object) -> str:
        name = f"name_{len(self.names)}"
        self.names[name] = entity
        return name

    def _codec(self, kind: Type, remembered_for: Field | None = None) -> str:
        return self._name(codec(self.program, kind, remembered_for))

    def lines(self) -> Iterator[str]:
        kind = self.kind
        simple = {INT: "int", BOOL: "bool", FLOAT: "float", NONE: "none", NEVER: "none"} | {
            built_in_type("str"): "str",
            built_in_type("memoryview"): "raw",
        }
        if kind in simple:
            yield from (
                f"from {LIBRARY}.json_values import {verb}_{simple[kind]} as {verb}" for verb in ("read", "write")
            )
        elif inner := optional_of(kind):
            yield from self._delegating("optional", inner)
        elif is_library(kind, "List") or is_library(kind, "VarTuple"):
            yield from self._delegating("items", kind.parts()[0])
        elif isinstance(kind, Tuple):
            yield from self._tuple(kind)
        elif isinstance(kind, Instance) and kind.cls.is_enum:
            yield from self._enum(kind.cls)
        elif isinstance(kind, Instance) and kind.cls.is_record and not kind.cls.module.is_library:
            yield from self._record(kind)
        else:
            raise Refusal(f"{kind} has no JSON form; use a dataclass, list, tuple, enum, str or number")

    def _delegating(self, stem: str, inner: Type) -> Iterator[str]:
        yield f"from {LIBRARY}.json_values import read_{stem}, write_{stem}"
        yield from (*WRITE, f"    return write_{stem}(out, at, value, {self._codec(inner)})")
        yield from (*READ, f"    return read_{stem}(at, end, Kind, {self._name(inner)}, {self._codec(inner)})")

    def _writer(self, parts: list[tuple[str, str, Type, str]], closing: str, optional: bool = False) -> Iterator[str]:
        """Each part is the text before a value, the value's expression, its type and its codec.

        If the last is `optional`, it is left out when it is None.
        """
        room = f"    at = out.room(at, {sum(len(text.encode()) + SCALAR_ROOM for text, *_ in parts) + SCALAR_ROOM})"
        yield from (*WRITE, room)
        for index, (text, expression, kind, part_codec) in enumerate(parts):
            if optional and index == len(parts) - 1:
                yield f"    if {expression} is None: {_put(closing)}; return at"
            yield from (f"    {_put(text)}", f"    at = {part_codec}.write(out, at, {expression})")
            if kind not in (INT, BOOL):
                yield room
        yield from (f"    {_put(closing)}", "    return at")

    def _tuple(self, kind: Tuple) -> Iterator[str]:
        parts = [("," if at else "[", f"value[{at}]", item, self._codec(item)) for at, item in enumerate(kind.items)]
        yield from self._writer(parts, "]" if parts else "[]")
        yield from READ
        for index, (before, _, _, part_codec) in enumerate(parts):
            yield from (f"    at = expect(at, end, {ord(before)})", f"    if not at: {FAIL}")
            yield from (f"    at, item_{index} = {part_codec}.read(at, end)", f"    if not at: {FAIL}")
        if not parts:
            yield from (f"    at = expect(at, end, {ord('[')})", f"    if not at: {FAIL}")
        items = "".join(f"item_{index}, " for index in range(len(parts)))
        yield f"    return expect(at, end, {ord(']')}), {'Kind' * bool(kind.cls)}({items})"

    def _enum(self, cls: Class) -> Iterator[str]:
        values = [member_values(cls)[member.index] for member in members(cls)]
        texts = [_json(value).encode() for value in values]
        yield from (*WRITE, f"    at = out.room(at, {max(map(len, texts)) + SCALAR_ROOM})")
        if max(map(len, texts)) <= WORD and len(texts) == len(cls.own.attributes):
            # From tables, so that a writer never guesses a branch wrong.
            yield f"    store_word(at, {tuple(map(_word, texts))}[member_index(value)])"
            yield f"    at += {tuple(map(len, texts))}[member_index(value)]"
        else:
            for member, value in zip(members(cls), values, strict=True):
                yield f"    if value is {self._name(member)}: {_put(_json(value))}"
        yield from ("    return at", *READ)
        for member, value in zip(members(cls), values, strict=True):
            if isinstance(value, str):
                yield f"    if {_sees(_json(value))}: return at + {len(_json(value).encode())}, {self._name(member)}"
        if all(isinstance(value, str) for value in values):
            yield f"    at, index = read_choice(at, end, {_choices(values)!r})"
            yield f"    if index < 0: {FAIL}"
            yield f"    return at, ({''.join(f'{self._name(member)}, ' for member in members(cls))})[index]"
        else:
            yield f"    return read_member(at, end, Kind, {self._codec(INT)})"
            yield f"from {LIBRARY}.json_values import read_member"

    def _record(self, kind: Instance) -> Iterator[str]:
        fields = [field for field in kind.cls.fields.values() if field.options["init"]]
        types = [field_pattern(kind.cls, field).substitute(kind.bindings) for field in fields]
        codecs = [
            self._codec(inner, field if _is_marked(field, "SELDOM_CHANGES") else None)
            for field, inner in zip(fields, types, strict=True)
        ]
        keys = [f"{',' if index else '{'}{_json(field.name)}:" for index, field in enumerate(fields)]
        expressions = [f"field_of(value, {field.name!r})" for field in fields]
        optional = len(fields) > 1 and _is_marked(fields[-1], "LEFT_OUT_IF_NONE")
        parts = list(zip(keys, expressions, types, codecs, strict=True))
        yield f"from {LIBRARY}.intrinsics import copyable"
        yield from self._writer(parts, "}" if fields else "{}", optional)

        def read_field(index: int) -> Iterator[str]:
            yield f"at, field_{index} = {codecs[index]}.read(at, end)"
            if allowed := _literal_values(fields[index]):
                yield f"if field_{index} not in {allowed!r}: at = 0"

        made = f"Kind({', '.join(f'{field.name}=copyable(field_{index})' for index, field in enumerate(fields))})"
        # First the text exactly as `write` gives it, which needs no search for keys. The loop is only there to be left.
        yield from (*READ, "    start = at", f"    while {bool(fields)}:")
        for index, key in enumerate(keys):
            lines = [f"if not ({_sees(key)}): break", f"at += {len(key.encode())}", *read_field(index)]
            lines.append("if not at: break")
            if optional and index == len(keys) - 1:
                absent = f"if {_sees('}')}: return at + 1, {made}"
                lines = [f"field_{index} = zeroed({self._name(types[index])})", absent, *lines]
            yield from _indented(_indented(lines))
        yield from (f"        if {_sees('}')}: return at + 1, {made}", "        break", f"    if not at: {FAIL}")
        yield from ("    return read_any_order(start, end)", "@compact", READ[0])
        yield READ[1].replace("read", "read_any_order")
        for index, inner in enumerate(types):
            yield from (f"    field_{index} = zeroed({self._name(inner)})", f"    has_{index} = False")
        yield from (f"    at, more = open_group(at, end, {ord('{')})", "    while more:")
        yield f"        at, key = read_key(at, end, {_choices([field.name for field in fields])!r})"
        yield "        if not at: break"
        for index in range(len(fields)):
            yield f"        elif key == {index}:"
            yield from (f"            {line}" for line in (*read_field(index), f"has_{index} = True"))
        yield from ("        else: at = skip_value(at, end)", "        if not at: break")
        yield f"        at, more = continue_group(at, end, {ord('{')})"
        needed = "".join(f" and has_{index}" for index, field in enumerate(fields) if not field.default)
        yield f"    if not (at{needed}): {FAIL}"
        for index, field in enumerate(fields):
            if field.default:
                yield f"    if not has_{index}: field_{index} = field_default(Kind, {field.name!r})"
        yield f"    return at, {made}"

    def remembering(self) -> Iterator[str]:
        # Nothing runs this module's top level, but a global starts as zeros, which is None.
        yield from (
            f"from {LIBRARY}.json_values import Memory",
            "written: Memory[Kind] | None = None",
            "seen: Memory[Kind] | None = None",
        )
        inner = self._codec(self.kind)
        yield from (*WRITE, "    global written", "    if written is None: written = Memory[Kind]()")
        yield f"    return written.write(out, at, value, {inner})"
        yield from (*READ, "    global seen", "    if seen is None: seen = Memory[Kind]()")
        yield f"    return seen.read(at, end, {inner})"


def _annotation_arguments(field: Field, form: str) -> list[ast.expr]:
    node = field.annotation
    assert field.owner
    if isinstance(node, ast.Subscript) and static_entity(node.value, field.owner.module) == Special(form):
        return node.slice.elts if isinstance(node.slice, ast.Tuple) else [node.slice]
    return []


def _is_marked(field: Field, mark: str) -> bool:
    assert field.owner
    notes = _annotation_arguments(field, "Annotated")[1:]
    return library(f"typed.{mark}") in [static_entity(note, field.owner.module) for note in notes]


def _literal_values(field: Field) -> tuple[object, ...]:
    assert field.owner
    return tuple(fold(value, field.owner.module) for value in _annotation_arguments(field, "Literal"))
