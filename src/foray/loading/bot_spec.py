"""How a user names a bot."""

import os
import re
from dataclasses import dataclass, field
from pathlib import Path

from foray.artifacts.bots import SHIPPED_BOTS

SETTING = re.compile(r"[:,]((?:\w+\.)*\w+)=")
FIRST_SETTING = re.compile(r":(?:\w+\.)*\w+=")


@dataclass(frozen=True)
class BotSpec:
    """A shipped bot's name or the path of a file, folder or archive, with any values for the bot's constants.

    An empty `place` names no bot, as when a roster's cell is empty.
    """

    place: str | Path
    constants: dict[str, str] = field(default_factory=dict)

    @staticmethod
    def parse(given: str | Path) -> "BotSpec":
        """A name means the shipped bot even if a file has that name too. Write `./random` for the file."""
        if isinstance(given, Path):
            return BotSpec(given)
        place, constants = split_constants(given)
        return BotSpec(place if place in SHIPPED_BOTS or not place else Path(place), constants)

    @property
    def settings(self) -> str:
        """The constants as they are written after the place."""
        return ":" + ",".join(map("=".join, self.constants.items())) if self.constants else ""

    @property
    def name(self) -> str:
        if isinstance(self.place, str):
            return self.place + self.settings
        stem = re.sub(r"(?i)\.tar$", "", self.place.stem)
        return (self.place.resolve().name if is_folder(self.place) else stem) + self.settings


def split_constants(text: str) -> tuple[str, dict[str, str]]:
    """The bot that a text names, and the text of each value. A file that has the whole name is taken as it is."""
    first = FIRST_SETTING.search(text)
    # Path.exists would raise if the values made it too long for a file's name.
    if first is None or os.path.exists(text):  # noqa: PTH110
        return text, {}
    parts = SETTING.split(text[first.start() :])
    return text[: first.start()], dict(zip(parts[1::2], parts[2::2], strict=True))


def is_folder(path: Path) -> bool:
    """As `Path.is_dir`, which raises if the name is too long or may not be looked at."""
    return os.path.isdir(path)  # noqa: PTH112
