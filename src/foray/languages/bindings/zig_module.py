"""Writes the declarations of `foray.zig`. A function whose name starts with a type's becomes a method of that type."""

import re
from collections.abc import Iterator

from foray.languages.bindings.shapes import (
    CONSTANTS,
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
    snake_case,
)

PLAIN = {
    Plain.NOTHING: "void",
    Plain.BOOL: "bool",
    Plain.BYTE: "u8",
    Plain.INT: "i32",
    Plain.LONG: "i64",
    Plain.SIZE: "usize",
    Plain.TEXT: "[*:0]const u8",
    Plain.CONTEXT: "?*anyopaque",
}


def declarations() -> str:
    lines = [f"/// {doc}\npub const {name.lower()} = {value:_};" for name, (value, doc) in CONSTANTS.items()]
    unowned = list(functions())
    for shape in named_shapes():
        if not isinstance(shape, Slice):
            prefix = f"{snake_case(shape.name)}_"
            methods = [function for function in unowned if function.name.startswith(prefix)]
            unowned = [function for function in unowned if function not in methods]
            lines += [f"/// {shape.doc}", *_opening(shape)]
            lines += [*(f"    {line}" for line in _wrappers(methods, prefix)), "};"]
    return "\n".join([*lines, *_wrappers(unowned, ""), "", *map(_external, functions())])


def _opening(shape: Choice | Record | Handle) -> Iterator[str]:
    match shape:
        case Choice(name, members=members):
            yield f"pub const {name} = enum(c_int) {{"
            yield f"    {', '.join(member.lower() for member in members)},"
        case Handle(name):
            yield f"pub const {name} = opaque {{"
        case Record(name, members=members):
            yield f"pub const {name} = extern struct {{"
            yield from (f"    {member.name}: {_type(member.shape)}," for member in members)


def _wrappers(methods: list[Function], prefix: str) -> Iterator[str]:
    """Functions that take slices where C takes an address and a count."""
    names = [re.sub("_(.)", lambda found: found[1].upper(), method.name.removeprefix(prefix)) for method in methods]
    for name, method in zip(names, methods, strict=True):
        parameters, arguments = [], []
        for parameter, shape in method.parameters:
            # Zig lets no parameter hide a declaration.
            own = f"{parameter}_" if parameter in names else parameter
            if isinstance(shape, Slice):
                parameters.append(f"{own}: []const {_type(shape.item)}")
                arguments.append(f".{{ .items = {own}.ptr, .count = {own}.len }}")
            elif isinstance(shape, Buffer):
                parameters.append(f"{own}: []{_type(shape.item)}")
                arguments.append(f"{own}.ptr, {own}.len")
            elif shape is not Plain.SIZE:
                parameters.append(f"{own}: {_type(shape)}")
                arguments.append(own)
        yield f"/// {method.doc.removesuffix(' It may be null.')}"
        yield (
            f"pub fn {name}({', '.join(parameters)}) {_type(method.result)} "
            f"{{ return foray_{method.name}({', '.join(arguments)}); }}"
        )


def _external(function: Function) -> str:
    parameters = ", ".join(_type(shape) for _, shape in function.parameters)
    return f"extern fn foray_{function.name}({parameters}) {_type(function.result)};"


def _type(shape: Shape) -> str:
    match shape:
        case Plain():
            return PLAIN[shape]
        case Array(item, count):
            return f"[{count}]{_type(item)}"
        case Slice(item):
            return f"List({_type(item)})"
        case Buffer(item):
            return f"[*]{_type(item)}"
        case Question(subject):
            return f"*const fn (?*anyopaque, *const {subject.name}) callconv(.c) bool"
        case View(record):
            return f"*const {record.name}"
        case Handle(name):
            return f"*{name}"
    return name_of(shape)
