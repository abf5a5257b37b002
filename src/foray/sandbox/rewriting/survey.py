"""What rewriting needs to know about a module: whom each function calls, and where its notable instructions lie."""

import re
from dataclasses import dataclass, field
from enum import Enum, auto

from foray.sandbox.rewriting.binary import FUNCTION, GLOBAL, MEMORY, Reader, Section, Sections, Signature
from foray.sandbox.side import LoadError
from foray.sandbox.system.imports import FUEL_LEFT, MAX_IMPORTS, OFFERS, Offer, refusal

MAX_CARRIED_VALUES = 16
"""For the results of a function, and the parameters and results of a block. Moving them costs time but no fuel."""
VALUE_TYPES = {"i": b"\x7f", "I": b"\x7e", "F": b"\x7c"}

# A function's frame is measured in slots of 16 bytes, by a sum that is more than its native frame on any processor.
# The optimiser may keep any value that the code computes, so the size of the code counts as well as the locals.
SLOTS_PER_FRAME = 8
CODE_BYTES_PER_SLOT = 3

_NUMBER = rb"[\x80-\xff]*+."
_PLAIN_INSTRUCTIONS = [
    rb"[\x0c\x0d\x20-\x26\x3f\x41\x42\xd0\xd5\xd6]" + _NUMBER,
    rb"[\x00\x01\x05\x0b\x1a\x1b\x45-\xc4\xd1\xd4]",
    rb"[\x28-\x3e]" + _NUMBER * 2,
    rb"[\x02-\x04][\x40\x6f\x70\x7b-\x7f]",
    rb"\x43.{4}",
    rb"\x44.{8}",
]
# Nearly all instructions are of no interest, and a regular expression steps over them far faster than a loop would.
PLAIN_RUN = re.compile(b"(?:" + b"|".join(_PLAIN_INSTRUCTIONS) + b")*+", re.DOTALL)

# For the instructions that start with 0xFC: how many numbers follow each, and those that always call into the host.
_BULK_NUMBERS = {8: 2, 9: 1, 10: 2, 11: 1, 12: 2, 13: 1, 14: 2, 15: 1, 16: 1, 17: 1}
_DEAR_BULK = {"table.init": 12, "elem.drop": 13, "table.copy": 14, "table.grow": 15, "table.fill": 17}


class Notable(Enum):
    RETURN = auto()
    MEMORY_GROW = auto()
    DEAR = auto()
    """It takes the host far longer than its one unit of fuel stands for."""


@dataclass(slots=True)
class Function:
    signature: Signature
    body: bytes
    code_start: int = 0
    """Where the instructions start in `body`, after the locals."""
    slots: int = 0
    callees: set[int] = field(default_factory=set)
    plain_calls: list[tuple[int, int]] = field(default_factory=list)
    """Where each call starts and ends that passes and returns nothing."""
    handler_calls: list[tuple[int, int]] = field(default_factory=list)
    """Where each `call_indirect` starts and ends that passes one value and returns nothing."""
    indirect_types: set[int] = field(default_factory=set)
    """The index of each type through which it makes an indirect call."""
    notable: list[tuple[Notable, int, int]] = field(default_factory=list)
    """Each with where it starts and ends in `body`."""


class Survey:
    """Of a valid module. It raises LoadError for what a bot may not hold."""

    def __init__(self, sections: Sections) -> None:
        types, declared, code = map(sections.read, (Section.TYPE, Section.FUNCTION, Section.CODE))
        self.signatures = [types.signature() for _ in types.items()]
        for signature in self.signatures:
            _check_carried(len(signature.results), "a function or block with {} results")
        self.has_system = False
        """Whether it imports anything but `fuel_left`."""
        self.functions = self._read_imports(sections.read(Section.IMPORT))
        self.imports = len(self.functions)
        """How many of `functions` are imported. They come first, and have no code."""
        self.functions += [
            Function(self.signatures[declared.number()], code.take(code.number()))
            for _ in zip(declared.items(), code.items(), strict=True)
        ]
        self.referenced: set[int] = set()
        """The functions that an indirect call could reach."""
        self._read_tables(sections.read(Section.TABLE))
        self._read_globals(sections.read(Section.GLOBAL))
        self._read_elements(sections.read(Section.ELEMENT))
        for function in self.functions[self.imports :]:
            self._read_function(function)

    def _read_imports(self, reader: Reader) -> list[Function]:
        functions, refused = [], []
        if len(imports := reader.items()) > MAX_IMPORTS:
            raise LoadError(f"it has {len(imports):,} imports, past the limit of {MAX_IMPORTS:,}")
        for _ in imports:
            name = reader.take(reader.number()).decode(), reader.take(reader.number()).decode()
            signature = self._read_import_type(reader)
            if signature is not None and name in OFFERS and signature == _signature_of(OFFERS[name]):
                functions.append(Function(signature, b""))
                self.has_system |= name != FUEL_LEFT
            else:
                refused.append(name)
        if refused:
            raise LoadError(refusal(refused))
        return functions

    def _read_import_type(self, reader: Reader) -> Signature | None:
        """The signature of an import, if it is a function."""
        if (kind := reader.byte()) == FUNCTION:
            return self.signatures[reader.number()]
        if kind != MEMORY:
            reader.value_type()
        if kind == GLOBAL:
            reader.byte()
        else:
            _skip_limits(reader)
        return None

    def _read_function(self, function: Function) -> None:
        reader, size = Reader(function.body), len(function.body)
        function.slots = SLOTS_PER_FRAME + len(function.signature.parameters) + size // CODE_BYTES_PER_SLOT
        for _ in reader.items():
            function.slots += reader.number()
            reader.value_type()
        function.code_start = reader.at
        while (run := PLAIN_RUN.match(function.body, reader.at)) and run.end() < size:
            reader.at = run.end()
            if notable := self._read_instruction(reader, function):
                function.notable.append((notable, run.end(), reader.at))

    def _read_instruction(self, reader: Reader, function: Function) -> Notable | None:
        start = reader.at
        match opcode := reader.byte():
            case 0x10:  # call
                function.callees.add(callee := reader.number())
                function.slots += (width := _width(self.functions[callee].signature))
                if width == 0:
                    function.plain_calls.append((start, reader.at))
            case 0x11 | 0x14:  # call_indirect, call_ref
                function.indirect_types.add(index := reader.number())
                function.slots += (width := _width(self.signatures[index]))
                if opcode == 0x11:
                    reader.number()
                    if width == 1 and not self.signatures[index].results:
                        function.handler_calls.append((start, reader.at))
            case 0x0F:
                return Notable.RETURN
            case 0x02 | 0x03 | 0x04:  # block, loop, if
                if 0x40 <= reader.data[reader.at] < 0x80:
                    reader.value_type()
                else:
                    signature = self.signatures[reader.number()]
                    _check_carried(len(signature.parameters), "a loop or block with {} parameters")
                    function.slots += _width(signature)
            case 0x0E:  # br_table
                for _ in range(reader.number() + 1):
                    reader.number()
            case 0x1C:  # select, with its type
                for _ in reader.items():
                    reader.value_type()
            case 0x40:
                reader.number()
                return Notable.MEMORY_GROW
            case 0xD2:  # ref.func
                self.referenced.add(reader.number())
                return Notable.DEAR
            case 0xFC if (operation := reader.number()) <= max(_BULK_NUMBERS):
                for _ in range(_BULK_NUMBERS.get(operation, 0)):
                    reader.number()
                return Notable.DEAR if operation in _DEAR_BULK.values() else None
            case 0xFD:
                _skip_vector_instruction(reader)
            case _:
                raise LoadError(f"it has an instruction that bots may not use, whose first byte is {opcode:#04x}")
        return None

    def _read_tables(self, reader: Reader) -> None:
        for _ in reader.items():
            if has_initial_value := reader.data[reader.at] == 0x40:
                reader.take(2)
            reader.value_type()
            _skip_limits(reader)
            if has_initial_value:
                self._read_constant(reader)

    def _read_globals(self, reader: Reader) -> None:
        for _ in reader.items():
            reader.value_type()
            reader.byte()
            self._read_constant(reader)

    def _read_elements(self, reader: Reader) -> None:
        for _ in reader.items():
            flags = reader.number()
            if flags & 3 == 2:
                reader.number()  # The table.
            if not flags & 1:
                self._read_constant(reader)  # The offset.
            if flags & 3:
                reader.value_type()
            for _ in reader.items():
                if flags & 4:
                    self._read_constant(reader)
                else:
                    self.referenced.add(reader.number())

    def _read_constant(self, reader: Reader) -> None:
        while (opcode := reader.byte()) != 0x0B:
            match opcode:
                case 0xD2:
                    self.referenced.add(reader.number())
                case 0x23 | 0x41 | 0x42 | 0xD0:
                    reader.number()
                case 0x43 | 0x44:
                    reader.take(4 if opcode == 0x43 else 8)
                case 0xFD:
                    _skip_vector_instruction(reader)


def _signature_of(offer: Offer) -> Signature:
    return Signature(*(tuple(VALUE_TYPES[letter] for letter in side) for side in (offer.parameters, offer.results)))


def _skip_limits(reader: Reader) -> None:
    for _ in range(1 + (reader.byte() & 1)):
        reader.number()


def _skip_vector_instruction(reader: Reader) -> None:
    operation = reader.number()
    if operation <= 11 or 84 <= operation <= 93:  # Loads and stores.
        reader.number()
        reader.number()
    if operation in (12, 13):  # v128.const, i8x16.shuffle
        reader.take(16)
    if 21 <= operation <= 34 or 84 <= operation <= 91:  # Those that name a lane.
        reader.byte()


def _width(signature: Signature) -> int:
    return len(signature.parameters) + len(signature.results)


def _check_carried(count: int, what: str) -> None:
    if count > MAX_CARRIED_VALUES:
        raise LoadError(f"it has {what.format(count)}, past the limit of {MAX_CARRIED_VALUES}")
