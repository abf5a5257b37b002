"""Rewrites CPython's code so that deep recursion ends at the same depth on every machine.

Wasm code has two stacks. The C stack lies in the module's own memory, so it fills alike everywhere, and CPython raises
RecursionError when it is nearly full. The native stack has frames whose size depends on the processor. Some recursion,
such as hashing a nested tuple, would use only the native one. So each call that could be part of a cycle is made to
take some of the C stack, and to trap if there is none left. The native stack is then far too large ever to fill.
"""

import re
from collections.abc import Iterator
from typing import NamedTuple

from foray.sandbox.cpython.unused_code import without_unused
from foray.sandbox.rewriting.binary import HEADER_BYTES, Reader, Section, Sections, signed, sized, unsigned, vector
from foray.sandbox.rewriting.survey import PLAIN_RUN

FRAME_BYTES = 32
CORE_MODULE = 1
"""The id of a component's section that holds a module."""
FUNCTION, TABLE, MEMORY, GLOBAL = range(4)


class Call(NamedTuple):
    start: int
    end: int
    callee: int | None
    """It counts from the module's first own function, so it is negative for an import. It is None if it is indirect."""


def guard_component(component: bytes) -> bytes:
    """Guard the module of CPython itself, which is the one that exports Py_Initialize."""
    reader = Reader(component)
    header = reader.take(HEADER_BYTES)
    sections = []
    while reader.at < len(component):
        sections.append((reader.byte(), reader.take(reader.number())))
    python = next(data for kind, data in sections if kind == CORE_MODULE and b"\x0dPy_Initialize\x00" in data)
    return header + b"".join(
        bytes([kind]) + sized(_guard_module(data) if data is python else data) for kind, data in sections
    )


def _guard_module(wasm: bytes) -> bytes:
    sections = Sections(wasm)
    imported_functions, stack_pointer = _read_imports(sections.read(Section.IMPORT))
    code = sections.read(Section.CODE)
    bodies = without_unused([code.take(code.number()) for _ in code.items()])
    calls = [list(_calls(body, imported_functions)) for body in bodies]
    closing = _closing_cycles([[call.callee for call in made] for made in calls])
    get, put = b"\x23" + unsigned(stack_pointer), b"\x24" + unsigned(stack_pointer)
    # The C stack grows down to address 0. Past that the pointer wraps around, and a load from it traps.
    probe = get + b"\x28\x02\x00\x1a"
    take, give_back = (get + b"\x41" + signed(FRAME_BYTES) + operation + put for operation in (b"\x6b", b"\x6a"))
    prologue = re.compile(re.escape(get) + rb"\x41[\x80-\xff]*.\x6b\x22[\x80-\xff]*." + re.escape(put), re.DOTALL)
    for index, body in enumerate(bodies):
        has_frame = prologue.match(body, _after_locals(body))
        before, after = (probe, b"") if has_frame else (take + probe, give_back)
        for start, end, callee in reversed(calls[index]):
            if callee is None or (index, callee) in closing:
                body = body[:start] + before + body[start:end] + after + body[end:]
        bodies[index] = body
    sections.contents[Section.CODE] = vector(map(sized, bodies))
    return sections.encoded()


def _read_imports(reader: Reader) -> tuple[int, int]:
    """Return the number of imported functions, and the index of the global that points at the C stack."""
    names: dict[int, list[bytes]] = {FUNCTION: [], TABLE: [], MEMORY: [], GLOBAL: []}
    for _ in reader.items():
        _, name, kind = reader.take(reader.number()), reader.take(reader.number()), reader.byte()
        names[kind].append(name)
        if kind in (TABLE, GLOBAL):
            reader.value_type()
        # Only tables and memories have limits. Of the rest, a function has a type, and a global may be mutable.
        for _ in range(1 + (reader.byte() & 1) if kind in (TABLE, MEMORY) else 1):
            reader.number()
    return len(names[FUNCTION]), names[GLOBAL].index(b"__stack_pointer")


def _after_locals(body: bytes) -> int:
    reader = Reader(body)
    for _ in reader.items():
        reader.number()
        reader.value_type()
    return reader.at


def _calls(body: bytes, imported_functions: int) -> Iterator[Call]:
    reader = Reader(body)
    reader.at = _after_locals(body)
    while (run := PLAIN_RUN.match(body, reader.at)) and run.end() < len(body):
        reader.at = start = run.end()
        match opcode := reader.byte():
            case 0x10:  # call
                callee = reader.number() - imported_functions
                yield Call(start, reader.at, callee)
            case 0x11:  # call_indirect, with a type and a table
                reader.number()
                reader.number()
                yield Call(start, reader.at, None)
            case 0x0E:  # br_table
                for _ in range(reader.number() + 1):
                    reader.number()
            case 0xFC:  # Conversions, memory.copy and memory.fill.
                reader.take({10: 2, 11: 1}.get(reader.number(), 0))
            case _:
                assert opcode == 0x0F, f"the pinned CPython has no instruction {opcode:#x}"


def _closing_cycles(callees: list[list[int | None]]) -> set[tuple[int, int]]:
    """Pairs of a caller and its callee, among which every cycle of direct calls has at least one of its steps."""
    closing = set()
    seen: set[int] = set()
    for root in range(len(callees)):
        path = {} if root in seen else {root: iter(callees[root])}
        while path:
            caller = next(reversed(path))
            seen.add(caller)
            for callee in path[caller]:
                if callee is not None and callee in path:
                    closing.add((caller, callee))
                elif callee is not None and callee >= 0 and callee not in seen:
                    path[callee] = iter(callees[callee])
                    break
            else:
                del path[caller]
    return closing
