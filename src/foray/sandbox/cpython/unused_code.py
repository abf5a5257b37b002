"""The functions that no bot can reach. They are a quarter of all the code, and need not become machine code.

The numbers count from the module's first own function, in the CPython that the pinned componentize-py brings.
"""

from collections.abc import Container

from foray.sandbox.cpython.core_module import CoreModule
from foray.sandbox.rewriting.binary import FUNCTION, Section
from foray.sandbox.rewriting.encoding import sized, unsigned, vector

FUNCTION_COUNT = 10_625
STARTING = (1, 3233)
"""They relocate CPython's data and intern its fixed strings, which was done before its memory was saved."""
STARTER = b"Py_InitializeEx"
"""componentize-py's runtime imports it, but calls it only if Python has not been started."""
SQLITE = range(9309, FUNCTION_COUNT)
"""Only the module `_sqlite3` calls these, and the sandbox does not offer it."""
TRAP = b"\x00\x00\x0b"
"""A body with no locals, and `unreachable` as its one instruction."""
END = 0x0B


def drop_unneeded(python: CoreModule) -> None:
    assert len(python.bodies) == FUNCTION_COUNT, "this is not the pinned CPython"
    starter = python.exported(FUNCTION)[STARTER] - python.imported_functions
    for index in (*STARTING, starter, *SQLITE):
        python.bodies[index] = TRAP


def drop_uncalled(module: CoreModule, wanted: Container[bytes]) -> None:
    """Keep only what can be reached from the module's part of the table, and from its exports that are `wanted`."""
    _drop_exports(module, wanted)
    roots = *module.exported(FUNCTION).values(), *_in_table(module)
    waiting = [index - module.imported_functions for index in roots]
    reached = set()
    while waiting:
        if (index := waiting.pop()) >= 0 and index not in reached:
            reached.add(index)
            waiting += [call.callee for call in module.calls[index] if call.callee is not None]
    module.bodies = [body if index in reached else TRAP for index, body in enumerate(module.bodies)]


def _drop_exports(module: CoreModule, wanted: Container[bytes]) -> None:
    """wasmtime makes a way in for each exported function, however little that function does."""
    module.sections.contents[Section.EXPORT] = vector(
        sized(name) + bytes([kind]) + unsigned(index)
        for name, kind, index in module.sections.exports()
        if kind != FUNCTION or name in wanted
    )


def _in_table(module: CoreModule) -> list[int]:
    reader = module.sections.read(Section.ELEMENT)
    # The linker writes one segment, whose offset is a global.
    start = reader.number(), reader.number(), reader.byte(), reader.number(), reader.byte()
    assert start[:2] == (1, 0) and start[-1] == END, "this is not a library of the pinned componentize-py"
    return [reader.number() for _ in reader.items()]
