"""Writes the library's main module: for each function of the interface, an export that takes and gives C's values."""

from collections.abc import Iterator

from foray.languages.bindings.shapes import (
    HANDLE_MEMBER,
    TILE,
    WORD_BYTES,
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
    offsets,
    size_of,
    snake_case,
)

ALWAYS_SMALL = ("x", "y", "id", "carrying", "carrying_large", "charge", "tick", "steps")
"""The members that fit 32 bits under any rules, and so are stored without the fuel for a test."""
OPENING = """
from foray.languages.compiled import interface
from foray.languages.compiled.crossing import MAX_I32, Held, narrowed, text_at
from foray.sdk import Action, Board, Dir, Maze, Model, Random, Role, Routes, Rules, Team, Tracker, Unseen, World, abi
from foray.typed import I32, export, unchecked
from foray.typed.foreign import address_of, ask_foreign, load_byte, load_i32, store_byte, store_i32

boards: list[tuple[Board, bytearray]] = []
worlds = Held[tuple[World, bytearray]]("a foray_world")
# The tick's own world has no handle, and each one takes the memory of the last.
tick_world: World | None = None
tick_memory = bytearray()

def from_Board(board):
    for known, memory in boards:
        if known is board:
            return address_of(memory)
    memory = bytearray(size_of_Board(board))
    put_Board(address_of(memory), board)
    boards.append((board, memory))
    return address_of(memory)

def from_World(world):
    memory = bytearray(size_of_World(world))
    put_World(address_of(memory), world, has_seeds=False)
    store_i32(address_of(memory), {handle_offset}, worlds.add((world, memory)))
    return address_of(memory)

def to_World(at):
    handle, world = load_i32(at, {handle_offset}), tick_world
    return world if world is not None and at and not handle else worlds.get(handle)[0]

def free_World(at):
    if at == address_of(tick_memory):
        raise ValueError("the tick's own world must not be freed")
    worlds.free(load_i32(at, {handle_offset}))

def put_ByteList(at, value):
    store_i32(at, 0, 0 if value is None else address_of(value) or 1)
    store_i32(at, 4, 0 if value is None else len(value))

@export
def foray_entry_reserve(size: I32) -> I32:
    return abi.reserve(size)

@export
def foray_entry_read(text: memoryview) -> I32:
    global tick_world, tick_memory
    last, world = tick_world, abi.read_shared(text)
    tick_world = world
    has_seeds = last is not None and last.seeds is world.seeds
    size = size_of_World(world)
    if size > len(tick_memory):
        tick_memory, has_seeds = bytearray(size + size // 4), False
    put_World(address_of(tick_memory), world, has_seeds)
    return address_of(tick_memory)

@export
def foray_entry_answer(action: I32) -> bytearray:
    return abi.answer(get_Action(action))
"""


def library_source() -> str:
    """`to_X` and `from_X` convert a value that crosses as a number. `get_X` and `put_X` read and write a struct."""
    world = next(shape for shape in named_shapes() if isinstance(shape, Record) and shape.name == "World")
    handle_offset = offsets(world)[[member.name for member in world.members].index(HANDLE_MEMBER)]
    lines = [OPENING.format(handle_offset=handle_offset)]
    lines += [line for shape in named_shapes() for line in _conversions(shape)]
    lines += [line for function in functions() for line in _export(function)]
    return "\n".join(lines) + "\n"


def _conversions(shape: Choice | Record | Slice | Handle) -> Iterator[str]:
    name = name_of(shape)
    match shape:
        case Choice(members=members):
            yield f"def to_{name}(number):"
            yield f"    if not 0 <= number < {len(members)}:"
            yield f"        raise ValueError(f'{{number}} is not a foray_{snake_case(name)}')"
            yield f"    return ({', '.join(f'{name}.{member}' for member in members)})[number]"
            yield f"def from_{name}(value):"
            yield "    return " + "".join(f"{n} if value is {name}.{m} else " for n, m in enumerate(members) if n) + "0"
        case Handle(lasts=lasts):
            yield f"held_{name} = Held[{name}]('a foray_{snake_case(name)}')"
            yield f"def to_{name}(handle): return held_{name}.get(handle)"
            yield f"def from_{name}(value): return held_{name}.{'intern' if lasts else 'add'}(value)"
            yield f"def free_{name}(handle): held_{name}.free(handle)"
        case Slice(item) if item is not Plain.BYTE:
            yield "@unchecked"
            yield f"def get_{name}(at):"
            yield f"    start, count = load_i32(at, 0), load_i32(at, {WORD_BYTES})"
            yield f"    return [{_load(item, f'start + {size_of(item)} * index', 0)} for index in range(count)]"
        case Record():
            yield from _record_conversions(shape)


def _record_conversions(record: Record) -> Iterator[str]:
    placed = list(zip(record.members, offsets(record), strict=True))
    seeds = [(member, offset) for member, offset in placed if member.name == "seeds"]
    yield "@unchecked"
    yield f"def put_{record.name}(at, value{', has_seeds' if seeds else ''}):"
    if record.has_lists:
        # The items of its lists follow the struct.
        yield f"    spare = at + {size_of(record)}"
    for member, offset in seeds:
        # They come first, so that they can stay where they are from tick to tick.
        yield f"    if has_seeds: spare += {size_of(TILE)} * len({member.source})"
        yield "    else:"
        yield from (f"        {line}" for line in _store(member.shape, "at", offset, member.source))
    for member, offset in (each for each in placed if each not in seeds):
        stores = _store(member.shape, "at", offset, member.source, member.name not in ALWAYS_SMALL)
        yield from (f"    {line}" for line in stores)
    if record.has_lists:
        lists = [(member.source, member.shape.item) for member in record.members if isinstance(member.shape, Slice)]
        sizes = "".join(f" + {size_of(item)} * len({source})" for source, item in lists)
        yield f"def size_of_{record.name}(value): return {size_of(record)}{sizes}"
    elif any(shape in (record, Slice(record)) for function in functions() for _, shape in function.parameters):
        members = (_load(member.shape, "at", offset) for member, offset in placed)
        yield "@unchecked"
        yield f"def get_{record.name}(at): return {record.maker.format(*members)}"


def _store(shape: Shape, at: str, offset: int, value: str, may_be_large: bool = True) -> Iterator[str]:
    match shape:
        case Plain.BOOL:
            yield f"store_byte({at} + {offset}, 1 if {value} else 0)"
        case Plain.INT if may_be_large:
            # None of these is below zero.
            yield f"store_i32({at}, {offset}, min({value}, MAX_I32))"
        case Plain():
            yield f"store_i32({at}, {offset}, {value})"
        case Array(item, count):
            for index in range(count):
                yield from _store(item, at, offset + index * size_of(item), f"{value}[{index}]")
        case Slice(item):
            yield f"store_i32({at}, {offset}, spare)"
            yield f"store_i32({at}, {offset + WORD_BYTES}, len({value}))"
            yield f"for {(each := snake_case(name_of(item)))} in {value}:"
            yield from (f"    {line}" for line in _store(item, "spare", 0, each))
            yield f"    spare += {size_of(item)}"
        case Record(name):
            yield f"put_{name}({at} + {offset}, {value})"
        case _:
            yield f"store_i32({at}, {offset}, from_{name_of(shape)}({value}))"


def _load(shape: Shape, at: str, offset: int) -> str:
    match shape:
        case Plain.BOOL:
            return f"load_byte({at} + {offset}) != 0"
        case Plain():
            return f"load_i32({at}, {offset})"
        case Array(item, count):
            return f"({', '.join(_load(item, at, offset + index * size_of(item)) for index in range(count))})"
        case Record(name):
            return f"get_{name}({at} + {offset})"
    return f"to_{name_of(shape)}(load_i32({at}, {offset}))"


def _export(function: Function) -> Iterator[str]:
    result, shapes = function.result, dict(function.parameters)
    is_struct = isinstance(result, Record | Slice)
    parameters = ["answer: I32"] * is_struct + [f"{name}: {_crosses_as(shape)}" for name, shape in shapes.items()]
    yield "@export"
    yield f"def foray_{function.name}({', '.join(parameters)}) -> {'None' if is_struct else _crosses_as(result)}:"
    yield from (f"    {line}" for line in _body(function, shapes))


def _body(function: Function, shapes: dict[str, Shape]) -> Iterator[str]:
    if function.frees:
        yield from (f"if {name}: free_{name_of(shape)}({name})" for name, shape in shapes.items())
        return
    for name, shape in shapes.items():
        if isinstance(shape, Question):
            yield f"{name}_memory = bytearray({size_of(shape.subject)})"
            yield f"def ask_{name}(subject):"
            yield f"    put_{shape.subject.name}(address_of({name}_memory), subject)"
            yield f"    return ask_foreign({name}, context, address_of({name}_memory))"
    arguments = [argument for name, shape in shapes.items() if (argument := _argument(name, shape))]
    yield f"value = interface.{function.name}({', '.join(arguments)})"
    if isinstance(out := shapes.get("out"), Buffer):
        yield "for index in range(min(len(value), room & 0xFFFF_FFFF)):"
        yield from (f"    {line}" for line in _store(out.item, f"out + {size_of(out.item)} * index", 0, "value[index]"))
        yield "return len(value)"
    elif isinstance(function.result, Record | Slice):
        yield f"put_{name_of(function.result)}(answer, value)"
    elif isinstance(function.result, Plain):
        yield "return narrowed(value)" if function.result is Plain.INT else "return value"
    else:
        yield f"return from_{name_of(function.result)}(value)"


def _argument(name: str, shape: Shape) -> str | None:
    """What the interface's function is given for a parameter of C's. None for one that only C has."""
    match shape:
        case Plain.CONTEXT | Plain.SIZE | Buffer():
            return None
        case Plain.TEXT:
            return f"text_at({name})"
        case Plain():
            return name
        case Question():
            return f"ask_{name}"
        case Choice() | Handle() | View():
            return f"to_{name_of(shape)}({name})"
    return f"get_{name_of(shape)}({name})"


def _crosses_as(shape: Shape) -> str:
    names: dict[Shape, str] = {Plain.NOTHING: "None", Plain.BOOL: "bool", Plain.LONG: "int"}
    return names.get(shape, "I32")
