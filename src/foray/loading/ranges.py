"""The values that a constant may take while a bot is tuned, as in `GREED=0..1` or `GUARDS=0,1,2`."""

import ast
import math
import re
from contextlib import suppress
from dataclasses import dataclass
from decimal import Decimal
from typing import TypeAlias

from foray.errors import ForayError
from foray.loading.constants import Constant, expression_of, value_of
from foray.sandbox.cpython.sources import Sources

NUMBER = r"\s*([-+]?(?:\d+(?:\.\d+)?|\.\d+)(?:[eE][-+]?\d{1,2})?)\s*"
SPAN = re.compile(rf"{NUMBER}\.\.{NUMBER}")
MAX_VALUES = 1 << 31
MAX_STEPS_FROM_ZERO = 1 << 52
MAX_DECIMALS = 18


@dataclass(frozen=True)
class Span:
    """Evenly spaced numbers. They are whole if `decimals` is None. `first` counts in units of the last decimal."""

    name: str
    first: int
    count: int
    decimals: int | None
    is_ordered = True

    def value(self, index: int) -> object:
        return self.first + index if self.decimals is None else (self.first + index) / 10**self.decimals

    def expression(self, index: str) -> str:
        """Code that gives `value(index)`."""
        return f"({self.first} + {index})" + ("" if self.decimals is None else f" / {10**self.decimals}")

    def index_of(self, value: object) -> int | None:
        """The index of the nearest value, if `value` lies in the span."""
        if not isinstance(value, int | float) or not abs(value) < MAX_STEPS_FROM_ZERO:
            return None
        index: int = round(value * 10 ** (self.decimals or 0)) - self.first
        return index if 0 <= index < self.count else None


@dataclass(frozen=True)
class Choices:
    """Values that are listed one by one."""

    name: str
    values: tuple[object, ...]

    @property
    def count(self) -> int:
        return len(self.values)

    @property
    def is_ordered(self) -> bool:
        return all(type(value) in (int, float) for value in self.values)

    def value(self, index: int) -> object:
        return self.values[index]

    def expression(self, index: str) -> str:
        return f"{list(self.values)!r}[{index}]"

    def index_of(self, value: object) -> int | None:
        return self.values.index(value) if value in self.values else None


Range: TypeAlias = Span | Choices


def read_range(written: str, sources: Sources) -> Range:
    """Read `NAME=LOW..HIGH` or `NAME=A,B,C` for one of a bot's constants."""
    name, _, text = written.partition("=")
    if ".." not in text and "," not in text:
        raise ForayError(f"{written} is not a range; write NAME=LOW..HIGH or NAME=A,B,C")
    constant = Constant.find(sources, name)
    source = sources.files[constant.file]
    if span := SPAN.fullmatch(text):
        is_whole = all(re.fullmatch(r"[-+]?\d+", end) for end in span.groups())
        is_whole = is_whole and not isinstance(value_of(source, constant.name, "0"), float)
        return _span(name, Decimal(span[1]), Decimal(span[2]), is_whole)
    if "," not in text:
        raise ForayError(f"{written} is not a range; both ends of LOW..HIGH must be numbers")
    try:
        items = [ast.unparse(item) for item in ast.parse(f"[{text}]", mode="eval").body.elts]  # type: ignore[attr-defined]
    except (SyntaxError, ValueError, AttributeError):
        items = text.split(",")
    values = {repr(value): value for value in (value_of(source, constant.name, item) for item in items)}
    choices = Choices(name, tuple(values.values()))
    return Choices(name, tuple(sorted(choices.values))) if choices.is_ordered else choices  # type: ignore[type-var]


def present_value(sources: Sources, name: str) -> object:
    """The value that a constant has now, or None if that is not written as a literal."""
    constant = Constant.find(sources, name)
    with suppress(ValueError, TypeError):
        return ast.literal_eval(expression_of(sources.files[constant.file], constant.name))
    return None


def _span(name: str, low: Decimal, high: Decimal, is_whole: bool) -> Span:
    if low >= high:
        raise ForayError(f"the range of {name} must go from a lower number to a higher one")
    # From a hundred to a thousand steps, so that the winner is a short number.
    decimals = 0 if is_whole else max(0, 2 - (high - low).adjusted())
    first, last = math.ceil(low.scaleb(decimals)), math.floor(high.scaleb(decimals))
    if last - first >= MAX_VALUES or max(-first, last) > MAX_STEPS_FROM_ZERO or decimals > MAX_DECIMALS:
        raise ForayError(f"the range of {name} is too wide, or too fine; tune a factor or an exponent instead")
    return Span(name, first, last - first + 1, None if is_whole else decimals)
