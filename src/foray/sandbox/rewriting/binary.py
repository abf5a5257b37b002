"""Reading and writing the parts of the wasm binary format that rewriting needs. All input has been validated."""

from collections.abc import Iterator
from dataclasses import dataclass
from enum import IntEnum
from typing import NamedTuple

from foray.sandbox.rewriting.encoding import sized, unsigned, vector

HEADER_BYTES = 8
CUSTOM_SECTION = 0
TYPED_REFERENCES = (0x63, 0x64)
"""The value types that go on to name a heap type."""
FUNCTION, TABLE, MEMORY, GLOBAL = range(4)
"""The kinds of thing that a module can import or export."""


class Section(IntEnum):
    """The sections' ids, in the order that they take in a module."""

    TYPE = 1
    IMPORT = 2
    FUNCTION = 3
    TABLE = 4
    MEMORY = 5
    GLOBAL = 6
    EXPORT = 7
    START = 8
    ELEMENT = 9
    DATA_COUNT = 12
    CODE = 10
    DATA = 11


@dataclass(frozen=True, slots=True)
class Signature:
    """A function type, as the encoding of each value type."""

    parameters: tuple[bytes, ...]
    results: tuple[bytes, ...]

    def encoded(self) -> bytes:
        return b"\x60" + vector(self.parameters) + vector(self.results)

    def shape(self) -> tuple[bytes, bytes]:
        """The same for any two types that an indirect call might confuse: all references count as one type."""
        parameters, results = (bytes(max(kind[0], 0x70) for kind in kinds) for kinds in (self.parameters, self.results))
        return parameters, results


class Reader:
    def __init__(self, data: bytes) -> None:
        self.data = data
        self.at = 0

    def byte(self) -> int:
        self.at += 1
        return self.data[self.at - 1]

    def take(self, size: int) -> bytes:
        self.at += size
        return self.data[self.at - size : self.at]

    def number(self) -> int:
        """An unsigned LEB128. It also steps over a signed one."""
        value = shift = 0
        while (byte := self.byte()) >= 0x80:
            value |= (byte & 0x7F) << shift
            shift += 7
        return value | byte << shift

    def items(self) -> range:
        """Read the length of a vector."""
        return range(self.number())

    def value_type(self) -> bytes:
        start = self.at
        if self.byte() in TYPED_REFERENCES:
            self.number()
        return self.data[start : self.at]

    def signature(self) -> Signature:
        self.byte()
        parameters = tuple(self.value_type() for _ in self.items())
        return Signature(parameters, tuple(self.value_type() for _ in self.items()))


class RawSection(NamedTuple):
    id: int
    name: bytes
    """Only a custom section has one."""
    content: bytes
    """What follows the name."""
    encoded: bytes


def raw_sections(wasm: bytes) -> Iterator[RawSection]:
    """Each section of a module or a component, in order."""
    reader = Reader(wasm)
    reader.take(HEADER_BYTES)
    while reader.at < len(wasm):
        start, id = reader.at, reader.byte()
        content = Reader(reader.take(reader.number()))
        name = content.take(content.number()) if id == CUSTOM_SECTION else b""
        yield RawSection(id, name, content.data[content.at :], wasm[start : reader.at])


class Sections:
    """A module's sections. Custom ones are left out when it is encoded."""

    def __init__(self, wasm: bytes) -> None:
        self._header = wasm[:HEADER_BYTES]
        self.contents: dict[int, bytes] = {}
        self.names = b""
        """The contents of the name section, which has not been validated."""
        for section in raw_sections(wasm):
            if section.id != CUSTOM_SECTION:
                self.contents[section.id] = section.content
            elif section.name == b"name":
                self.names = section.content

    def read(self, section: Section) -> Reader:
        """A section that is missing reads as an empty vector."""
        return Reader(self.contents.get(section, b"\0"))

    def exports(self) -> list[tuple[bytes, int, int]]:
        """The name, the kind and the index of each export."""
        reader = self.read(Section.EXPORT)
        return [(reader.take(reader.number()), reader.byte(), reader.number()) for _ in reader.items()]

    def append(self, section: Section, item: bytes) -> int:
        """Add an item to the end of a section, and return its index."""
        reader = self.read(section)
        count = reader.number()
        self.contents[section] = unsigned(count + 1) + reader.data[reader.at :] + item
        return count

    def encoded(self) -> bytes:
        present = (section for section in Section if section in self.contents)
        return self._header + b"".join(bytes([section]) + sized(self.contents[section]) for section in present)
