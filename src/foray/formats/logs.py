"""What bots printed and drew, as the match record holds it."""

import re
from dataclasses import dataclass
from typing import Annotated, Literal

import msgspec

from foray.game.basics import Team, Tile

# No valid drawing is shorter, and a log full of tiny ones must not take long to read.
DRAWING = re.compile(r"\x1e([^\n]{32,})\n?")

Colour = Annotated[str, msgspec.Meta(pattern=r"^(#[0-9a-fA-F]{3,8}|[A-Za-z]{1,30})$")]


@dataclass(frozen=True, slots=True)
class Mark:
    """A drawing on the board. Its tiles are as the bot gave them, and need not be on the board."""

    kind: Literal["tile", "path", "label"]
    tiles: list[Tile]
    colour: Colour
    text: str = ""


@dataclass(frozen=True, slots=True)
class TickLog:
    """What a side printed and drew while it answered the world of this tick."""

    tick: int
    text: str
    marks: list[Mark]

    @staticmethod
    def read(tick: int, printed: bytes) -> "TickLog":
        """Pick the drawings out. One that is not valid stays in the text, where its author will see it."""
        marks = []

        def take(line: re.Match[str]) -> str:
            try:
                marks.append(msgspec.json.decode(line[1], type=Mark))
            except (ValueError, RecursionError):
                return f"not a valid drawing: {line[1]}\n"
            return ""

        return TickLog(tick, DRAWING.sub(take, printed.decode(errors="replace")), marks)


@dataclass(frozen=True, slots=True)
class SideLog:
    """The ticks in which a side printed or drew, and how many bytes were past the caps."""

    ticks: list[TickLog]
    bytes_dropped: int


@dataclass(frozen=True, slots=True)
class Logs:
    """Both sides' logs."""

    red: SideLog
    blue: SideLog

    def of(self, team: Team) -> SideLog:
        return self.red if team is Team.RED else self.blue
