"""Reads the host's worlds with the standard library, parsing only the text that has changed."""

import json
from collections.abc import Callable
from dataclasses import fields, is_dataclass
from enum import Enum
from functools import lru_cache
from typing import Any, get_args, get_origin, get_type_hints

from foray.game.world import World
from foray.game.world_parts import Unseen

Convert = Callable[[Any], Any]
REMEMBERED_ITEMS = 512
END = "\n"
FOG_KEY = ',"fog":'
LONGEST_FOG = 128


class WorldReader:
    """Reads one match's worlds. It counts on their being compact, with keys in field order, as the host writes them."""

    def __init__(self) -> None:
        types = get_type_hints(World)
        del types["fog"]
        self._read_fog = _field_reader(list[Unseen])
        ends = [f',"{name}":' for name in list(types)[1:]]
        self._start = len(f'{{"{next(iter(types))}":')
        self._fields = list(zip([*ends, END], [_field_reader(kind) for kind in types.values()], strict=True))
        self._last = ["?"] * len(types)

    def read(self, text: str) -> World:
        # Without fog this is -1, which cuts off the closing brace alone.
        fog_at = text.rfind(FOG_KEY, -LONGEST_FOG)
        fog, text = text[fog_at:-1], text[:fog_at] + END
        values = []
        last = self._last
        at = self._start
        for index, (end, read) in enumerate(self._fields):
            # Matching the last text, end and all, spares searching the walls and hashing them again.
            if not (text.startswith(last[index], at) and text.startswith(end, at + len(last[index]))):
                last[index] = text[at : text.index(end, at)]
            values.append(read(last[index]))
            at += len(last[index]) + len(end)
        if fog:
            values.append(self._read_fog(fog[len(FOG_KEY) :]))
        return World(*values)


def _field_reader(kind: Any) -> Callable[[str], Any]:
    """Everything in a world is immutable but its lists, so they alone are made afresh."""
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
    """What turns parsed JSON into a value of this type."""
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
