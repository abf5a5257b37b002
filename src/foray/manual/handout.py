"""The rules, the SDK and the language's limits on one page. Constants and signatures come from the code itself."""

import inspect
import re
from collections.abc import Callable, Iterator
from dataclasses import asdict, fields, is_dataclass
from enum import Enum
from importlib.resources import files
from string import Template
from typing import Any, get_type_hints

from foray import sdk
from foray.game.picture import LEGEND
from foray.game.rules import Rules, Simulation
from foray.languages.bindings.shapes import summary_of
from foray.manual.interfaces import interfaces
from foray.manual.starter import SHOWN_FILES, starter_files

CLASSES = (
    *(sdk.World, sdk.Board, sdk.Ant, sdk.Enemy, sdk.Agent, sdk.Unseen, sdk.LargeSeed, sdk.Jelly),
    *(sdk.Tally, sdk.SeedsRemaining),
    *(sdk.Action, sdk.Dir, sdk.Team, sdk.Role, sdk.Maze, sdk.Routes, sdk.Walk),
    *(sdk.Model, sdk.ModelAnt, sdk.Tracker, sdk.Rules, sdk.Random),
)
MADE_BY_AUTHORS = (sdk.Tracker, sdk.Random)
NOT_FOR_AUTHORS = ("message", "problem", "next_word")


def handout(language: str = "python") -> str:
    constants = {name: f"{value:,}" for name, value in (asdict(Rules()) | asdict(Simulation())).items()}
    page = f"{_page('rules')}\n{_page(language)}"
    parts = {"signatures": "\n".join(_signatures()), "library": _page("library"), **interfaces()}
    parts["contract"] = _page("contract").rstrip()
    if language in SHOWN_FILES:
        parts["starter"] = starter_files(language)[SHOWN_FILES[language]].decode().partition("\n\n")[2].rstrip()
    return Template(page).substitute(constants, **parts)


def _page(name: str) -> str:
    return (files("foray.manual") / "pages" / f"{name}.md").read_text(encoding="utf-8")


def _signatures() -> Iterator[str]:
    yield "Tile = tuple[int, int]"
    yield f"FAR = {sdk.FAR:_}  # The distance when there is no way."
    yield f"COMPASS = {_plain(repr(sdk.COMPASS))}"
    for cls in CLASSES:
        yield ""
        yield f"class {cls.__name__}:  # {summary_of(cls)}"
        yield from (f"    {line}" for line in (*_data(cls), *_methods(cls)))
    yield ""
    yield from (f"def {_function(function)}" for function in (sdk.steps_apart, sdk.fuel_left, sdk.data))
    yield from (f"draw.{_function(mark)}" for mark in (sdk.draw.tile, sdk.draw.path, sdk.draw.label))
    yield f"# The legend of World.from_text:  {LEGEND}"


def _data(cls: Any) -> Iterator[str]:
    if issubclass(cls, Enum):
        yield "; ".join(f'{member.name} = "{member.value}"' for member in cls)
    elif cls is Rules:
        yield "; ".join(f"{field.name} = {field.default}" for field in fields(cls))
    elif is_dataclass(cls) or issubclass(cls, tuple):
        types = get_type_hints(cls)
        if public := {name: kind for name, kind in types.items() if not name.startswith("_")}:
            yield "; ".join(f"{name}: {_plain(inspect.formatannotation(kind))}" for name, kind in public.items())


def _methods(cls: Any) -> Iterator[str]:
    if cls in MADE_BY_AUTHORS:
        yield f"def {_function(cls.__init__)}"
    for owner in cls.__mro__:
        for name, member in vars(owner).items():
            if not owner.__module__.startswith("foray.") or name.startswith("_") or name in NOT_FOR_AUTHORS:
                continue
            if isinstance(member, property) and member.fget is not None:
                yield _function(member.fget).replace("(self) ->", ":")
            elif isinstance(member, staticmethod):
                yield f"@staticmethod def {_function(member.__func__)}"
            elif inspect.isfunction(member):
                yield f"def {_function(member)}"


def _function(function: Callable[..., object]) -> str:
    signature = _plain(str(inspect.signature(function, eval_str=True)))
    return f"{function.__name__}{signature}{f'  # {summary_of(function)}' if function.__doc__ else ''}"


def _plain(text: str) -> str:
    """A signature as it would be written in a bot, rather than as `repr` gives it."""
    text = re.sub(r"\b(foray|collections|typing)(\.[a-z_]+)*\.|~", "", text)
    text = re.sub(r"<(\w+\.\w+): '\w+'>", r"\1", text)
    return re.sub(r"\b(Rules|Action)\([^)]*\)", r"\1()", text).replace("tuple[int, int]", "Tile")
