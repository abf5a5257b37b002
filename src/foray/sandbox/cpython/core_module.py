"""One of the modules inside the interpreter's component, taken apart so that it can be rewritten."""

from collections.abc import Iterator
from functools import cached_property
from typing import NamedTuple

from foray.sandbox.rewriting.binary import FUNCTION, GLOBAL, MEMORY, TABLE, Reader, Section, Sections
from foray.sandbox.rewriting.encoding import sized, vector
from foray.sandbox.rewriting.survey import PLAIN_RUN


class Import(NamedTuple):
    name: bytes
    kind: int
    encoded: bytes


class Call(NamedTuple):
    start: int
    end: int
    callee: int | None
    """It counts from the module's first own function, so it is negative for an import. It is None if it is indirect."""


class CoreModule:
    def __init__(self, wasm: bytes) -> None:
        self.sections = Sections(wasm)
        imports, code = self.sections.read(Section.IMPORT), self.sections.read(Section.CODE)
        self.imports = [_read_import(imports) for _ in imports.items()]
        self.imported_functions = len(self.imported(FUNCTION))
        self.bodies = [code.take(code.number()) for _ in code.items()]

    def imported(self, kind: int) -> list[bytes]:
        return [wanted.name for wanted in self.imports if wanted.kind == kind]

    def exported(self, kind: int) -> dict[bytes, int]:
        """The index of each export of a kind, by its name."""
        return {name: index for name, its_kind, index in self.sections.exports() if its_kind == kind}

    @cached_property
    def calls(self) -> list[list[Call]]:
        """The calls in each body, as it was when this was first asked for."""
        return [list(_calls(body, self.imported_functions)) for body in self.bodies]

    def encoded(self) -> bytes:
        self.sections.contents[Section.IMPORT] = vector(wanted.encoded for wanted in self.imports)
        self.sections.contents[Section.CODE] = vector(map(sized, self.bodies))
        return self.sections.encoded()


def _read_import(reader: Reader) -> Import:
    start = reader.at
    _, name, kind = reader.take(reader.number()), reader.take(reader.number()), reader.byte()
    if kind in (TABLE, GLOBAL):
        reader.value_type()
    # Only tables and memories have limits. Of the rest, a function has a type, and a global may be mutable.
    for _ in range(1 + (reader.byte() & 1) if kind in (TABLE, MEMORY) else 1):
        reader.number()
    return Import(name, kind, reader.data[start : reader.at])


def after_locals(body: bytes) -> int:
    reader = Reader(body)
    for _ in reader.items():
        reader.number()
        reader.value_type()
    return reader.at


def _calls(body: bytes, imported_functions: int) -> Iterator[Call]:
    reader = Reader(body)
    reader.at = after_locals(body)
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
            case 0x40:  # memory.grow
                reader.number()
            case 0xFC:  # Conversions, memory.copy and memory.fill.
                reader.take({10: 2, 11: 1}.get(reader.number(), 0))
            case _:
                assert opcode == 0x0F, f"the pinned CPython has no instruction {opcode:#x}"
