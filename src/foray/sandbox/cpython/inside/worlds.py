"""Reads the host's worlds with the standard library, parsing only the text that has changed since the last tick.

The keys and their types all come from the dataclass `World`, so a new field needs no change here.
"""

import json
from collections.abc import Callable
from dataclasses import fields, is_dataclass
from enum import Enum
from functools import lru_cache
from typing import Any, get_args, get_origin, get_type_hints

from foray.game.world import World

Convert = Callable[[Any], Any]
REMEMBERED_ITEMS = 512
END = "\n"
OPTIONAL_FIELD = fields(World)[-1].name
"""A world's last field is left out of its JSON when it is None."""
OPTIONAL_KEY = f',"{OPTIONAL_FIELD}":'
MAX_OPTIONAL_CHARACTERS = 128


class WorldReader:
    """Reads one match's worlds. They must be as the host writes them: without spaces, and in field order."""

    def __init__(self) -> None:
        types = get_type_hints(World)
        self._read_optional = _field_reader(get_args(types.pop(OPTIONAL_FIELD))[0])
        ends = [f',"{name}":' for name in list(types)[1:]]
        self._start = len(f'{{"{next(iter(types))}":')
        self._fields = list(zip([*ends, END], [_field_reader(kind) for kind in types.values()], strict=True))
        self._last = ["?"] * len(types)

    def read(self, text: str) -> World:
        # If the field is left out, this is -1, which cuts off only the closing brace.
        cut = text.rfind(OPTIONAL_KEY, -MAX_OPTIONAL_CHARACTERS)
        optional, text = text[cut:-1], text[:cut] + END
        values = []
        last = self._last
        at = self._start
        for index, (end, read) in enumerate(self._fields):
            # If the field's text is the same as last time, the walls need not be searched and hashed again.
            if not (text.startswith(last[index], at) and text.startswith(end, at + len(last[index]))):
                last[index] = text[at : text.index(end, at)]
            values.append(read(last[index]))
            at += len(last[index]) + len(end)
        if optional:
            values.append(self._read_optional(optional[len(OPTIONAL_KEY) :]))
        return World(*values)


def _field_reader(kind: Any) -> Callable[[str], Any]:
    """Make the reader of one field. A bot can change a world's lists, so only they are new on each tick."""
    if kind is int:
        return int
    if get_origin(kind) is not list:
        return _reader(kind)
    (item,) = get_args(kind)
    if not is_dataclass(item):
        read_all = _reader(tuple[item, ...])  # type: ignore[valid-type]
        return lambda text: list(read_all(text))
    convert = _converter(item)
    read_item = lru_cache(REMEMBERED_ITEMS)(lambda text: convert(_parse("{" + text + "}")))
    read_items = lru_cache(1)(lambda text: list(map(read_item, text[2:-2].split("},{"))) if text != "[]" else [])
    return lambda text: read_items(text).copy()


def _reader(kind: Any) -> Callable[[str], Any]:
    convert = _converter(kind)
    return lru_cache(1)(lambda text: convert(_parse(text)))


_decoder = json.JSONDecoder()


def _parse(text: str) -> Any:
    return _decoder.raw_decode(text)[0]


def _converter(kind: Any) -> Convert:
    """Make the function that turns parsed JSON into a value of this type."""
    if get_origin(kind) is tuple:
        if get_args(kind)[-1] is not Ellipsis:
            return tuple
        convert = _converter(get_args(kind)[0])
        return lambda items: tuple(map(convert, items))
    if issubclass(kind, Enum):
        return {member.value: member for member in kind}.__getitem__
    types = get_type_hints(kind)
    special = [
        (field.name, _converter(types[field.name])) for field in fields(kind) if types[field.name] not in (int, bool)
    ]

    def convert_object(parsed: dict[str, Any]) -> Any:
        for name, convert in special:
            parsed[name] = convert(parsed[name])
        return kind(*parsed.values())

    return convert_object
