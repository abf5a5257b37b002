"""Constants as C."""

import math
import string
from typing import Any

from foray.compiler.back.layout import Layout
from foray.compiler.errors import Refusal
from foray.compiler.front.classes import EnumMember
from foray.compiler.front.modules import built_in_type
from foray.compiler.types import BOOL, FLOAT, INT, NONE, Instance, Tuple, Type

PLAIN_LETTERS = string.ascii_letters + string.digits + " .,:/_"
INT_RANGE = range(-(2**63), 2**63)


class Statics:
    def __init__(self, layout: Layout) -> None:
        self._layout = layout
        self._codes: dict[object, str] = {}
        self.definitions: list[str] = []

    def constant(self, value: Any) -> tuple[Type, str]:
        """Its type, and a C expression for it."""
        kind, initialiser = self._initialiser(value)
        if not isinstance(kind, Tuple):
            return kind, initialiser
        if (kind, initialiser) not in self._codes:
            name = self._codes[kind, initialiser] = f"tuple_{len(self._codes)}"
            self.definitions.append(f"static const {self._layout.name(kind)} {name} = {initialiser};")
        return kind, self._codes[kind, initialiser]

    def _initialiser(self, value: Any) -> tuple[Type, str]:
        match value:
            case None:
                return NONE, "0"
            case bool():
                return BOOL, str(int(value))
            case int():
                if value not in INT_RANGE:
                    advice = "use a smaller number, math.inf, or the wrapping helpers of foray.typed"
                    raise Refusal(f"{value} does not fit an int's 64 bits; {advice}")
                return INT, "INT64_MIN" if value == INT_RANGE.start else f"({value}ll)"
            case float():
                return FLOAT, _float(value)
            case str() | bytes():
                return built_in_type(type(value).__name__), self.text(value)
            case EnumMember():
                return Instance(value.cls), str(value.index)
        items = [self._initialiser(item) for item in value]
        kind = Tuple(tuple(item_type for item_type, _ in items))
        members = (f"{self._layout.item(kind, index)} = {code}" for index, (_, code) in enumerate(items))
        return kind, f"{{{', '.join(members)}}}"

    def text(self, value: str | bytes) -> str:
        """A str or bytes object. Its header of zeros tells the collector to leave it alone."""
        key = (type(value), value)
        if key not in self._codes:
            name, struct = f"text_{len(self._codes)}", self._layout.struct_name(built_in_type(type(value).__name__))
            unit, units = ("uint32_t", map(ord, value)) if isinstance(value, str) else ("uint8_t", iter(value))
            self.definitions.append(f"TEXT({name}, {struct}, {unit}, {len(value)}, {', '.join(map(str, units))});")
            self._codes[key] = f"(({struct} *)&{name}.object)"
        return self._codes[key]


def _float(value: float) -> str:
    if math.isfinite(value):
        return f"({value.hex()})"
    return '__builtin_nan("")' if math.isnan(value) else f"({'-' * (value < 0)}__builtin_inf())"


def c_string(text: str) -> str:
    letters = (chr(byte) if chr(byte) in PLAIN_LETTERS else f"\\{byte:03o}" for byte in text.encode(errors="replace"))
    return f'"{"".join(letters)}"'
