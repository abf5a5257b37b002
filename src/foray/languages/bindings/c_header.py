"""Writes the declarations of `foray.h`."""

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
    Plain.NOTHING: "void ",
    Plain.BOOL: "bool ",
    Plain.BYTE: "uint8_t ",
    Plain.INT: "int32_t ",
    Plain.LONG: "int64_t ",
    Plain.SIZE: "size_t ",
    Plain.TEXT: "const char *",
    Plain.CONTEXT: "void *",
}


def declarations() -> str:
    constants = [f"/* {doc} */\n#define FORAY_{name} {value}" for name, (value, doc) in CONSTANTS.items()]
    types = [line for shape in named_shapes() for line in _definition(shape)]
    return "\n".join([*constants, "", *types, "", *map(_prototype, functions())])


def _definition(shape: Choice | Record | Slice | Handle) -> Iterator[str]:
    name = _name(shape)
    if not isinstance(shape, Slice):
        yield f"/* {shape.doc} */"
    match shape:
        case Choice(members=members):
            yield f"typedef enum {{ {', '.join(f'{name.upper()}_{member}' for member in members)} }} {name};"
        case Handle():
            yield f"typedef struct {name} {name};"
        case Slice(item):
            yield f"typedef struct {{ const {_declared(item, '*items')}; size_t count; }} {name};"
        case Record(members=members):
            lines = [f"{_declared(member.shape, member.name)};" for member in members]
            is_short = len(lines) <= 3
            body = f" {' '.join(lines)} " if is_short else "".join(f"\n    {line}" for line in lines) + "\n"
            yield f"typedef struct {{{body}}} {name};"


def _prototype(function: Function) -> str:
    parameters = ", ".join(_declared(shape, name) for name, shape in function.parameters) or "void"
    return f"/* {function.doc} */\n{_declared(function.result, f'foray_{function.name}({parameters})')};"


def _declared(shape: Shape, name: str) -> str:
    match shape:
        case Plain():
            return PLAIN[shape] + name
        case Array(item, count):
            return _declared(item, f"{name}[{count}]")
        case Buffer(item):
            return _declared(item, f"*{name}")
        case Question(subject):
            return f"bool (*{name})(void *context, const {_name(subject)} *)"
        case View():
            return f"const {_name(shape)} *{name}"
        case Handle():
            return f"{_name(shape)} *{name}"
    return f"{_name(shape)} {name}"


def _name(shape: Shape) -> str:
    return f"foray_{snake_case(name_of(shape))}"
