"""Reads `compiled/interface.py`, and says how each of its types lies in the memory of a wasm module."""

import inspect
import re
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from enum import Enum
from functools import cache
from typing import Any, NamedTuple, TypeAlias, get_args, get_origin, get_type_hints

from foray import sdk
from foray.game.basics import ANTS_PER_TEAM
from foray.game.rules import Simulation
from foray.languages.compiled import interface

WORD_BYTES = 4
CONSTANTS = {
    "FAR": (sdk.FAR, "The distance when there is no way."),
    "DEFAULT_MAX_TICKS": (Simulation().max_ticks, "The length of a match that does not choose another."),
}


class Plain(Enum):
    NOTHING = "nothing"
    BOOL = "bool"
    BYTE = "byte"
    INT = "int"
    LONG = "long"
    SIZE = "size"
    TEXT = "text"
    CONTEXT = "context"
    """A pointer of the caller's, which its callbacks get back."""


@dataclass(frozen=True)
class Choice:
    """An enum, as 32 bits."""

    name: str
    doc: str
    members: tuple[str, ...]


class Member(NamedTuple):
    name: str
    shape: "Shape"
    source: str
    """The Python that gets it from the whole, which is `value`."""


@dataclass(frozen=True)
class Record:
    """A struct. In wasm's C ABI it is passed as its address, and returned through a hidden first parameter."""

    name: str
    doc: str
    members: tuple[Member, ...]
    maker: str = ""
    """The Python that makes one from its members, which fill the braces in order."""

    @property
    def has_lists(self) -> bool:
        return any(isinstance(member.shape, Slice) for member in self.members)


@dataclass(frozen=True)
class Array:
    item: "Shape"
    count: int


@dataclass(frozen=True)
class Slice:
    """A struct of an address and a count."""

    item: "Shape"


@dataclass(frozen=True)
class View:
    """The address of a record that holds lists, and that lies in the library's memory."""

    record: Record
    lasts: bool
    """Whether it lasts all match. If not, whoever is given one by a call must free it."""


@dataclass(frozen=True)
class Handle:
    """What stands for an object of the library. To the caller it is a pointer that leads nowhere."""

    name: str
    doc: str
    lasts: bool


@dataclass(frozen=True)
class Buffer:
    """The address of the caller's room for a list."""

    item: "Shape"


@dataclass(frozen=True)
class Question:
    """A callback, which is given the context and the address of a record, and answers with a bool."""

    subject: Record


Shape: TypeAlias = Plain | Choice | Record | Array | Slice | View | Handle | Buffer | Question


@dataclass(frozen=True)
class Function:
    name: str
    doc: str
    parameters: tuple[tuple[str, Shape], ...]
    result: Shape
    frees: bool = False


# The members that differ from a class's fields.
POSITIONS = {"x": ("tile", "(value.x, value.y)"), "home_x": ("home", "(value.home_x, value.home_y)")}
LEFT_OUT = ("y", "home_y")
OWN_DOCS = {
    sdk.Action: "The moves of a team's ants 0, 1 and 2.",
    sdk.ModelAnt: "An ant of a model. `charge` is what it has saved toward its next step.",
    sdk.Walk: "A shortest walk: where it ends, its length and its first move.",
}
TILE = Record(
    "Tile",
    "A place on the board, with x growing east and y growing south.",
    (Member("x", Plain.INT, "value[0]"), Member("y", Plain.INT, "value[1]")),
    "({}, {})",
)
HANDLE_MEMBER = "_handle"
PLAIN = {type(None): Plain.NOTHING, bool: Plain.BOOL, int: Plain.INT, interface.I64: Plain.LONG, str: Plain.TEXT}


@cache
def shape_of(kind: Any) -> Shape:
    origin, arguments = get_origin(kind), get_args(kind)
    if kind in PLAIN:
        return PLAIN[kind]
    if kind == sdk.Tile:
        return TILE
    if kind == bytes | None:
        return Slice(Plain.BYTE)
    if origin is list or ... in arguments:
        return Slice(shape_of(arguments[0]))
    if origin is tuple:
        return Array(shape_of(arguments[0]), len(arguments))
    if origin is Callable:
        return Question(record_of(arguments[0][0]))
    if issubclass(kind, Enum):
        # Stop is 0, so that an action that C has filled with zeros stands still.
        names = sorted(kind.__members__, key=lambda name: name != "STOP")
        return Choice(kind.__name__, summary_of(kind), tuple(names))
    if kind in (sdk.Maze, sdk.Routes, sdk.Model, sdk.Tracker, sdk.Random):
        return Handle(kind.__name__, summary_of(kind), lasts=kind is sdk.Maze)
    record = record_of(kind)
    return View(record, lasts=kind is sdk.Board) if record.has_lists else record


def record_of(cls: Any) -> Record:
    members = tuple(_members(cls))
    maker = "Action(*{})" if cls is sdk.Action else f"{cls.__name__}({', '.join(['{}'] * len(members))})"
    return Record(cls.__name__, OWN_DOCS.get(cls) or summary_of(cls), members, maker)


def _members(cls: Any) -> Iterator[Member]:
    if cls is sdk.Action:
        yield Member("moves", Array(shape_of(sdk.Dir), ANTS_PER_TEAM), "value")
        return
    kinds = get_type_hints(cls)
    if cls is sdk.ModelAnt:
        getters = {name: each.fget for name, each in vars(cls).items() if isinstance(each, property)}
        kinds = {name: get_type_hints(getter)["return"] for name, getter in getters.items() if name[0] != "_"}
    for name, kind in kinds.items():
        if name in POSITIONS:
            yield Member(POSITIONS[name][0], TILE, POSITIONS[name][1])
        elif (cls, name) == (sdk.World, "my_agents"):
            yield Member(name, Array(shape_of(sdk.Agent), ANTS_PER_TEAM), "value.my_agents")
        elif (cls, name) == (sdk.World, "fog"):
            yield Member("unseen", shape_of(list[sdk.Unseen]), "value.unseen")
            yield Member("fog", Plain.BOOL, "value.fog is not None")
            yield Member(HANDLE_MEMBER, Plain.SIZE, "0")
        elif name not in LEFT_OUT:
            # `move` is a keyword of Rust.
            yield Member("first_move" if name == "move" else name, shape_of(kind), f"value.{name}")


@cache
def functions() -> tuple[Function, ...]:
    """All that the library offers, as C calls it."""
    defined = vars(interface).items()
    own = (each for name, each in defined if inspect.isfunction(each) and each.__module__ == interface.__name__)
    offered = [_function(function) for function in own if not function.__name__.startswith("_")]
    owned = {each.result: None for each in offered if isinstance(each.result, View | Handle) and not each.result.lasts}
    doc = "Free one that a call returned. It may be null."
    for shape in owned:
        name = snake_case(name_of(shape))
        offered.append(Function(f"{name}_free", doc, ((name, shape),), Plain.NOTHING, frees=True))
    return tuple(offered)


def _function(function: Callable[..., object]) -> Function:
    shapes = {name: shape_of(kind) for name, kind in get_type_hints(function, include_extras=True).items()}
    result = shapes.pop("return")
    if any(isinstance(shape, Question) for shape in shapes.values()):
        shapes["context"] = Plain.CONTEXT
    if isinstance(result, Slice) and result.item is not Plain.BYTE:
        shapes |= {"out": Buffer(result.item), "room": Plain.SIZE}
        result = Plain.SIZE
    elif isinstance(result, Array):
        # C cannot return an array.
        doc = "The three ants of a team."
        result = Record(f"{name_of(result.item)}Trio", doc, (Member("items", result, "value"),))
    return Function(function.__name__, summary_of(function), tuple(shapes.items()), result)


@cache
def named_shapes() -> tuple[Choice | Record | Slice | Handle, ...]:
    """Every type that needs a definition, each after those that it holds."""
    found: dict[Choice | Record | Slice | Handle, None] = {}

    def visit(shape: Shape) -> None:
        match shape:
            case Record(members=members):
                for member in members:
                    visit(member.shape)
            case Array(inner) | Slice(inner) | Buffer(inner) | View(inner) | Question(inner):
                visit(inner)
        if isinstance(shape, Choice | Record | Slice | Handle):
            found[shape] = None

    for function in functions():
        for _, shape in function.parameters:
            visit(shape)
        visit(function.result)
    return tuple(found)


def name_of(shape: Shape) -> str:
    match shape:
        case Plain():
            return shape.value.title()
        case Choice(name) | Record(name) | Handle(name):
            return name
        case View(inner):
            return inner.name
        case Slice(item):
            return f"{name_of(item)}List"
    raise TypeError(f"{shape} has no name")


def size_of(shape: Shape) -> int:
    match shape:
        case Plain.BOOL | Plain.BYTE:
            return 1
        case Array(item, count):
            return size_of(item) * count
        case Slice():
            return 2 * WORD_BYTES
        case Record(members=members):
            return _aligned(offsets(shape)[-1] + size_of(members[-1].shape))
    return WORD_BYTES


def offsets(record: Record) -> list[int]:
    """Where each member lies. Every record is aligned to a word, since none holds a long, or bools alone."""
    places, end = [], 0
    for member in record.members:
        places.append(end if member.shape is Plain.BOOL else _aligned(end))
        end = places[-1] + size_of(member.shape)
    return places


def snake_case(name: str) -> str:
    return re.sub(r"(?<=.)(?=[A-Z])", "_", name).lower()


def summary_of(documented: object) -> str:
    return (documented.__doc__ or "").partition("\n")[0]


def _aligned(offset: int) -> int:
    return -(-offset // WORD_BYTES) * WORD_BYTES
