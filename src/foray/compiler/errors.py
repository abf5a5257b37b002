"""How the compiler says no."""

from __future__ import annotations

import ast
from dataclasses import dataclass

from foray.errors import ForayError


@dataclass(frozen=True, eq=False)
class Source:
    """A file's text, under the name that messages give it."""

    name: str
    text: str


@dataclass(slots=True)
class Location:
    source: Source
    node: ast.AST

    @property
    def line_number(self) -> int:
        return int(getattr(self.node, "lineno", 1))

    def split_line(self) -> tuple[str, str, str]:
        """The node's first line: what comes before the node, the node, and what follows."""
        lines = self.source.text.split("\n")
        line = lines[min(self.line_number, len(lines)) - 1].encode()
        start = getattr(self.node, "col_offset", 0)
        end = getattr(self.node, "end_col_offset", None)
        if end is None or getattr(self.node, "end_lineno", None) != self.line_number:
            end = len(line)
        before, inside, after = (part.decode(errors="replace") for part in (line[:start], line[start:end], line[end:]))
        return before, inside, after


class Refusal(Exception):
    """One reason that a program does not compile. Without a location it gets that of the code being lowered."""

    def __init__(self, message: str, location: Location | None = None) -> None:
        super().__init__(message)
        self.message = message
        self.location = location

    def at(self, location: Location) -> Refusal:
        self.location = self.location or location
        return self

    def render(self) -> str:
        if self.location is None:
            return self.message
        before, inside, after = self.location.split_line()
        heading = f"{self.location.source.name}:{self.location.line_number}:{len(before) + 1}: {self.message}"
        before = before.lstrip()
        return f"{heading}\n    {before}{inside}{after}\n    {' ' * len(before)}{'^' * max(1, len(inside))}"


class BuildError(ForayError):
    """A program does not compile. The text lists every reason once, in source order, with file, line and caret."""

    def __init__(self, refusals: list[Refusal]) -> None:
        super().__init__(refusals)
        self.refusals = refusals

    def __str__(self) -> str:
        def position(refusal: Refusal) -> tuple[str, int]:
            return (refusal.location.source.name, refusal.location.line_number) if refusal.location else ("", 0)

        text = "\n".join(dict.fromkeys(refusal.render() for refusal in sorted(self.refusals, key=position)))
        # The quoted lines are the user's text, on its way to a terminal.
        return "".join(letter if letter.isprintable() or letter == "\n" else " " for letter in text)
