"""Constants as C."""

import math
import string
from typing import Any

from foray.compiler.back.embedding import c_bytes
from foray.compiler.back.layout import Layout
from foray.compiler.front.classes import EnumMember
from foray.compiler.types import SITE, Array, Tuple, Type, built_in_type, stored_as

PLAIN_LETTERS = string.ascii_letters + string.digits + " .,:/_"


class Statics:
    def __init__(self, layout: Layout) -> None:
        self._layout = layout
        self._codes: dict[object, str] = {}
        self.definitions: list[str] = []

    def constant(self, kind: Type, value: Any) -> str:
        initialiser = self._initialiser(kind, value)
        if not isinstance(value, tuple):
            return initialiser
        key = (self._layout.name(kind), initialiser)
        if key not in self._codes:
            name = self._codes[key] = f"tuple_{len(self._codes)}"
            self.definitions.append(f"static const {self._layout.name(kind)} {name} = {initialiser};")
        return self._codes[key]

    def _initialiser(self, kind: Type, value: Any) -> str:
        match value:
            case None | bool():
                return "1" if value else "0"
            case int():
                return str(value) if kind is SITE else "INT64_MIN" if value == -(2**63) else f"({value}ll)"
            case float():
                return _float(value)
            case bytes() if isinstance(kind, Array):
                return f"(({self._layout.name(kind)}){c_bytes(value)})"
            case str() | bytes():
                return self._text(value)
            case EnumMember():
                return str(value.index)
        kind = stored_as(kind)
        assert isinstance(kind, Tuple)
        items = ", ".join(map(self._initialiser, kind.items, value))
        return f"{{{{{items}}}}}" if kind.is_uniform else f"{{{items}}}"

    def _text(self, value: str | bytes) -> str:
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
