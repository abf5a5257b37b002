"""Writes the Rust crate's `raw.rs`."""

from collections.abc import Iterator

from foray.languages.bindings.shapes import (
    CONSTANTS,
    TILE,
    Array,
    Buffer,
    Choice,
    Function,
    Handle,
    Plain,
    Question,
    Record,
    Shape,
    Slice,
    View,
    functions,
    name_of,
    named_shapes,
)

PLAIN = {
    Plain.NOTHING: "()",
    Plain.BOOL: "bool",
    Plain.BYTE: "u8",
    Plain.INT: "i32",
    Plain.LONG: "i64",
    Plain.SIZE: "usize",
    Plain.TEXT: "*const std::ffi::c_char",
    Plain.CONTEXT: "*mut std::ffi::c_void",
}
VALUE_TRAITS = "Clone, Copy, Debug, PartialEq, Eq, Hash"
OPENING = "//! The library's C interface. Foray generates this file.\n\nuse crate::List;\n"


def raw_module() -> str:
    handles = (shape for shape in named_shapes() if isinstance(shape, Handle))
    opaque = [
        f"/// {each.doc}\n#[repr(C)]\npub struct {each.name} {{\n    _unknown: [u8; 0],\n}}\n" for each in handles
    ]
    calls = [f"    {line}" for function in functions() for line in _declaration(function)]
    return "\n".join([OPENING, data_types(), *opaque, 'unsafe extern "C" {', *calls, "}", ""])


def data_types() -> str:
    """The constants, enums and structs, which the safe crate offers as they are."""
    constants = [f"/// {doc}\npub const {name}: i32 = {value:_};\n" for name, (value, doc) in CONSTANTS.items()]
    shapes = (shape for shape in named_shapes() if isinstance(shape, Choice | Record))
    return "\n".join([*constants, *("\n".join(_definition(shape)) for shape in shapes)])


def _definition(shape: Choice | Record) -> Iterator[str]:
    yield f"/// {shape.doc}"
    yield "#[repr(C)]"
    if isinstance(shape, Choice):
        yield f"#[derive({VALUE_TRAITS})]"
        yield f"pub enum {shape.name} {{ {', '.join(member.title() for member in shape.members)} }}\n"
        return
    # A record with lists borrows the library's memory, so it must not be copied out of its reference.
    yield f"#[derive({'Debug' if shape.has_lists else VALUE_TRAITS}{', PartialOrd, Ord' * (shape is TILE)})]"
    yield f"pub struct {shape.name} {{"
    for name, inner, _ in shape.members:
        yield f"    {'' if name.startswith('_') else 'pub '}{name}: {_type(inner)},"
    yield "}\n"


def _declaration(function: Function) -> Iterator[str]:
    parameters = ", ".join(f"{name}: {_type(shape)}" for name, shape in function.parameters)
    result = "" if function.result is Plain.NOTHING else f" -> {_type(function.result)}"
    yield f"/// {function.doc}"
    yield f"pub fn foray_{function.name}({parameters}){result};"


def _type(shape: Shape) -> str:
    match shape:
        case Plain():
            return PLAIN[shape]
        case Array(item, count):
            return f"[{_type(item)}; {count}]"
        case Slice(item):
            return f"List<{_type(item)}>"
        case Buffer(item):
            return f"*mut {_type(item)}"
        case Question(subject):
            return f'unsafe extern "C" fn({PLAIN[Plain.CONTEXT]}, *const {subject.name}) -> bool'
        case View(record, lasts):
            return f"&'static {record.name}" if lasts else f"*const {record.name}"
        case Handle(name):
            return f"*mut {name}"
    return name_of(shape)
