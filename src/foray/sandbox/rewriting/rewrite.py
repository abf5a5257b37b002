"""The changes that are made to a bot's module.

- Instructions that are slow for the host are charged more fuel.
- Deep functions count their frames, so that the stack overflows at one depth on every processor.
- A `memory.grow` that the machine refuses is told apart from one that the bot's limit refuses.
- The start function becomes an export, which the host calls like any other.
- A command runs its constructors once, and its destructors never.
- The names of functions are made fit for a backtrace, and all other custom sections are dropped.
"""

from foray.sandbox.compiled.calls import DEPTH_BITS, MAX_STACK_SLOTS, SURCHARGE
from foray.sandbox.rewriting.binary import FUNCTION, GLOBAL, Section, Sections, Signature
from foray.sandbox.rewriting.call_graph import CallGraph
from foray.sandbox.rewriting.commands import keep_globals
from foray.sandbox.rewriting.encoding import signed, sized, unsigned, vector
from foray.sandbox.rewriting.exports import MAIN, METER, RESERVED_PREFIX, ROOM, SHALLOW, START
from foray.sandbox.rewriting.names import name_section
from foray.sandbox.rewriting.survey import Function, Notable, Survey
from foray.sandbox.side import LoadError

SHALLOW_SLOTS = 4_096
"""64 KiB, which the stack of any thread can spare."""

FUNCTION_EXPORT, GLOBAL_EXPORT = bytes([FUNCTION]), bytes([GLOBAL])
I32 = b"\x7f"
MUTABLE_I64_ZERO = b"\x7e\x01\x42\x00\x0b"

UNREACHABLE, BLOCK, IF, END, CALL, DROP = b"\x00", b"\x02", b"\x04\x40", b"\x0b", b"\x10", b"\x1a"
LOCAL_GET, LOCAL_TEE, GLOBAL_GET, GLOBAL_SET = b"\x20", b"\x22", b"\x23", b"\x24"
MEMORY_SIZE, MEMORY_GROW = b"\x3f\x00", b"\x40\x00"
I32_CONST, I32_EQ, I64_CONST, I64_EXTEND = b"\x41", b"\x46", b"\x42", b"\xad"
I64_GREATER, I64_AT_MOST, I64_ADD, I64_SUB, I64_AND = b"\x56", b"\x58", b"\x7c", b"\x7d", b"\x83"
MINUS_ONE = b"\x7f"

# The optimiser removes these instructions, but not their fuel.
BURN = (I32_CONST + b"\0" + DROP) * SURCHARGE
# What the code of `_counted` costs. It adds these up in the meter, and the host takes them off the bot's fuel.
ENTERING_FUEL, LEAVING_FUEL = 10, 4


def rewritten(wasm: bytes) -> bytes:
    """Rewrite a module that wasmtime has validated, or raise LoadError if a bot may not be like it."""
    sections = Sections(wasm)
    exported = _exported_functions(sections)
    survey = Survey(sections)
    rewriter, graph = _Rewriter(sections, survey.imports), CallGraph(survey)
    if deep := graph.deep_functions():
        rewriter.export(METER, GLOBAL_EXPORT, rewriter.meter)
        shallow = graph.needing_at_most(SHALLOW_SLOTS)
        for name, alias in SHALLOW.items():
            if exported.get(name) in shallow:
                rewriter.export(alias, FUNCTION_EXPORT, unsigned(exported[name]))
    if Section.START in sections.contents:
        rewriter.export(START, FUNCTION_EXPORT, sections.contents.pop(Section.START))
    if survey.has_system and "_start" in exported and "_initialize" not in exported:
        keep_globals(survey.functions, exported)
        rewriter.export(MAIN, FUNCTION_EXPORT, unsigned(exported["_start"]))
    defined = enumerate(survey.functions[survey.imports :], survey.imports)
    bodies = [rewriter.body_of(function, index in deep) for index, function in defined]
    sections.contents[Section.CODE] = vector(map(sized, bodies + rewriter.added_bodies))
    return sections.encoded() + name_section(sections.names, len(survey.functions))


def _exported_functions(sections: Sections) -> dict[str, int]:
    found = {}
    for encoded, kind, index in sections.exports():
        if (name := encoded.decode()).startswith(RESERVED_PREFIX):
            raise LoadError(f"it exports a name that starts with `{RESERVED_PREFIX}`, and those belong to the host")
        if kind == FUNCTION:
            found[name] = index
    return found


class _Rewriter:
    """Everything new goes at the end of its section, so the indices in the bot's own code stay as they are."""

    def __init__(self, sections: Sections, imports: int) -> None:
        self._sections = sections
        self._imports = imports
        self._types: dict[Signature, int] = {}
        self.added_bodies: list[bytes] = []
        self.meter, room = (unsigned(sections.append(Section.GLOBAL, MUTABLE_I64_ZERO)) for _ in range(2))
        self.export(ROOM, GLOBAL_EXPORT, room)
        self._call_burn = self._add_function(Signature((), ()), b"\0" + BURN + END)
        has_memory = bool(sections.read(Section.MEMORY).items())
        self._call_grow = self._add_function(Signature((I32,), (I32,)), _grow_body(room)) if has_memory else b""

    def export(self, name: str, kind: bytes, index: bytes) -> None:
        self._sections.append(Section.EXPORT, sized(name.encode()) + kind + index)

    def body_of(self, function: Function, is_deep: bool) -> bytes:
        entering, leaving = self._counted(min(function.slots, MAX_STACK_SLOTS + 1)) if is_deep else (b"", b"")
        body, done = function.body, function.code_start
        parts = [body[:done]]
        if is_deep:
            # In a block, so that a branch out of the function passes through `leaving` too.
            parts += [entering, BLOCK, signed(self._type_index(Signature((), function.signature.results)))]
        for notable, start, end in function.notable:
            parts.append(body[done:start])
            if notable is Notable.MEMORY_GROW:
                parts.append(self._call_grow)
            else:
                parts += [leaving if notable is Notable.RETURN else self._call_burn, body[start:end]]
            done = end
        parts.append(body[done:])
        if is_deep:
            parts += [leaving, END]
        return b"".join(parts)

    def _counted(self, slots: int) -> tuple[bytes, bytes]:
        """The code for entering and for leaving a frame. The meter's low bits hold the depth, and the rest the fuel."""
        get, put = GLOBAL_GET + self.meter, GLOBAL_SET + self.meter
        entering = get + _i64((ENTERING_FUEL << DEPTH_BITS) + slots) + I64_ADD + put
        entering += get + _i64((1 << DEPTH_BITS) - 1) + I64_AND + _i64(MAX_STACK_SLOTS) + I64_GREATER
        leaving = get + _i64((LEAVING_FUEL << DEPTH_BITS) - slots) + I64_ADD + put
        return entering + IF + UNREACHABLE + END, leaving

    def _type_index(self, signature: Signature) -> int:
        if signature not in self._types:
            self._types[signature] = self._sections.append(Section.TYPE, signature.encoded())
        return self._types[signature]

    def _add_function(self, signature: Signature, body: bytes) -> bytes:
        """Add a function, and return the instruction that calls it."""
        self.added_bodies.append(body)
        index = self._sections.append(Section.FUNCTION, unsigned(self._type_index(signature)))
        return CALL + unsigned(self._imports + index)


def _grow_body(room: bytes) -> bytes:
    """`memory.grow`, charged for. If it fails although the pages fit in the room, it reports that and traps."""
    pages, result = b"\0", b"\1"
    fails = LOCAL_GET + pages + MEMORY_GROW + LOCAL_TEE + result + I32_CONST + MINUS_ONE + I32_EQ
    wanted = MEMORY_SIZE + I64_EXTEND + LOCAL_GET + pages + I64_EXTEND + I64_ADD
    fits = wanted + GLOBAL_GET + room + I64_AT_MOST
    report = _i64(0) + wanted + I64_SUB + GLOBAL_SET + room + UNREACHABLE
    return vector([b"\1" + I32]) + BURN + fails + IF + fits + IF + report + END + END + LOCAL_GET + result + END


def _i64(value: int) -> bytes:
    return I64_CONST + signed(value)
