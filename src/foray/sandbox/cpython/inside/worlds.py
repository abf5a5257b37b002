"""Reads the worlds that `sandbox/compiled/world_changes.py` sends, for as little of the bot's fuel as it can.

The fields and their types all come from the dataclass `World`, so a new field needs no change here.
"""

from collections.abc import Callable
from dataclasses import fields, is_dataclass
from enum import Enum, EnumType
from marshal import loads
from types import UnionType
from typing import Any, cast, get_args, get_origin, get_type_hints

from foray.game.world import World

Read = Callable[[dict[int, Any], dict[int, Any]], World]


class WorldReader:
    """Reads one side's worlds, in order."""

    def __init__(self) -> None:
        self._scope: dict[str, Any] = {"World": World}
        self._read = self._written_reader()
        self._values: dict[int, Any] = dict.fromkeys(range(len(fields(World))))

    def read(self, message: str) -> World:
        return self._read(loads(message.encode("latin-1")), self._values)

    def _written_reader(self) -> Read:
        """Write the code of one function for a whole world, since a call costs as much as making an ant."""
        lines, arguments = ["values.update(changes)"], []
        for place, kind in enumerate(get_type_hints(World).values()):
            kind, value = get_args(kind)[0] if type(kind) is UnionType else kind, f"values[{place}]"
            is_list = get_origin(kind) is list
            if converting := self._converting(get_args(kind)[0], "item") if is_list else self._converting(kind, value):
                if is_list:
                    loop = _indented([*converting, "items.append(item)"])
                    converting = ["items = []", f"for item in {value}:", *loop, f"{value} = items"]
                lines += [f"if changes.get({place}) is not None:", *_indented(converting)]
            # A bot can change a world's lists, so only they are new on each tick.
            arguments.append(f"None if {value} is None else [*{value}]" if is_list else value)
        lines.append(f"return World({', '.join(arguments)})")
        exec("\n".join(["def read(changes, values):", *_indented(lines)]), self._scope)
        reader: Read = self._scope["read"]
        return reader

    def _converting(self, kind: Any, target: str) -> list[str]:
        """The lines that turn what was sent for the target into a value of this type. Numbers and tiles need none."""
        name = kind.__name__
        if isinstance(kind, EnumType):
            self._scope[name] = {member.value: member for member in cast("type[Enum]", kind)}
            return [f"{target} = {name}[{target}]"]
        if not is_dataclass(kind):
            return []
        # A frozen dataclass is slow to make, so a subclass that is not frozen is filled in, and then changes class.
        thawed = {method: getattr(object, method) for method in ("__init__", "__setattr__", "__delattr__")}
        self._scope |= {name: kind, f"Thawed{name}": type(name, (cast("type", kind),), {"__slots__": (), **thawed})}
        parts = {f"made.{field}": part for field, part in get_type_hints(kind).items()}
        return [
            f"made = Thawed{name}()",
            f"{', '.join(parts)}, = {target}",
            *(line for place, part in parts.items() for line in self._converting(part, place)),
            f"made.__class__ = {name}",
            f"{target} = made",
        ]


def _indented(lines: list[str]) -> list[str]:
    return [f" {line}" for line in lines]
