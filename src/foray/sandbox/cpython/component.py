"""Rewrites the modules inside the component that componentize-py makes."""

from foray.sandbox.cpython.core import CALLER
from foray.sandbox.cpython.core_module import CoreModule
from foray.sandbox.cpython.stack_guard import guard_stack
from foray.sandbox.cpython.unused_code import drop_uncalled, drop_unneeded
from foray.sandbox.rewriting.binary import FUNCTION, GLOBAL, HEADER_BYTES, Section, raw_sections
from foray.sandbox.rewriting.encoding import sized, unsigned

CORE_MODULE = 1
"""The id of a component's section that holds a module."""
CONSTANT_I32 = b"\x7f\x00"
"""The type of a global that never changes. The expression for its value follows."""


def rewritten(component: bytes) -> bytes:
    sections = list(raw_sections(component))
    modules = {
        place: CoreModule(section.content) for place, section in enumerate(sections) if section.id == CORE_MODULE
    }
    python_place, libc_place = (
        next(place for place, module in modules.items() if name in module.exported(FUNCTION))
        for name in (b"Py_Initialize", b"fopen")
    )
    python = modules[python_place]
    drop_unneeded(python)
    guard_stack(python)
    _fix_addresses(python, next(iter(modules.values())))
    wanted = {CALLER.encode(), *(name for module in modules.values() for name in module.imported(FUNCTION))}
    parts = [section.encoded for section in sections]
    for place in (python_place, libc_place):
        drop_uncalled(modules[place], wanted)
        parts[place] = bytes([CORE_MODULE]) + sized(modules[place].encoded())
    return b"".join([component[:HEADER_BYTES], *parts])


def _fix_addresses(python: CoreModule, linker: CoreModule) -> None:
    """CPython imports the addresses of its data as globals. As constants they cost the same fuel, and less time."""
    reader, values = linker.sections.read(Section.GLOBAL), []
    for _ in reader.items():
        reader.take(len(CONSTANT_I32))
        start = reader.at
        _ = reader.byte(), reader.number(), reader.byte()  # `i32.const`, the address and `end`.
        values.append(reader.data[start : reader.at])
    # The stack pointer comes first and stays an import, so every global keeps its index.
    stack_pointer, *addresses = python.imported(GLOBAL)
    python.imports = [wanted for wanted in python.imports if wanted.kind != GLOBAL or wanted.name == stack_pointer]
    exports = linker.exported(GLOBAL)
    names = (name.removeprefix(b"__") if name.endswith(b"_base") else name for name in addresses)
    constants = b"".join(CONSTANT_I32 + values[exports[b"libpython3.14.so:" + name]] for name in names)
    own = python.sections.read(Section.GLOBAL)
    count = unsigned(len(addresses) + own.number())
    python.sections.contents[Section.GLOBAL] = count + constants + own.data[own.at :]
