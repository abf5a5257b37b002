"""Turning the names of entries into names of files."""

import re
from collections.abc import Iterable
from itertools import count

MAX_LENGTH = 48
DEVICE_ON_WINDOWS = re.compile(r"con|prn|aux|nul|(com|lpt)\w", re.IGNORECASE)


def file_names(names: Iterable[str]) -> list[str]:
    """A safe and distinct file name for each name, even on a file system where capitals make no difference."""
    taken: dict[str, str] = {}
    for name in names:
        plain = chosen = re.sub(r"[^\w-]+", "-", name)[:MAX_LENGTH].strip("-") or "bot"
        numbers = count(2)
        while chosen.casefold() in taken or DEVICE_ON_WINDOWS.fullmatch(chosen):
            chosen = f"{plain}-{next(numbers)}"
        taken[chosen.casefold()] = chosen
    return list(taken.values())
