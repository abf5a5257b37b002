"""The bots of a run: each read once, kept apart from the others, and given a name of its own."""

import hashlib
import os
from collections import Counter
from collections.abc import Callable, Sequence
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass, field
from pathlib import Path
from typing import TYPE_CHECKING

from foray.errors import ForayError
from foray.loading.bot_code import BotSpec, read_code
from foray.sandbox.side import LoadError

if TYPE_CHECKING:
    from foray.sandbox.cpython.sources import Sources


@dataclass(frozen=True)
class Content:
    """All that a worker needs of a bot."""

    program: "bytes | Sources | LoadError" = field(repr=False)
    sha256: str

    @property
    def key(self) -> str:
        """Bots with the same key play alike."""
        return self.sha256


@dataclass(frozen=True)
class Entry:
    name: str
    bot: BotSpec
    content: Content


def read_content(bot: BotSpec, compile: bool, is_hidden: Callable[[Path], bool] = lambda file: False) -> Content:
    """A bot that cannot be read is content too: it forfeits its games."""
    try:
        program = read_code(bot, compile=compile, is_hidden=is_hidden)
    except LoadError as error:
        return Content(error, _sha256(ascii(error).encode()))
    if isinstance(program, bytes):
        return Content(program, _sha256(program))
    return Content(program, _sha256(ascii(program).encode()))


def trusted_entrants(bots: Sequence[BotSpec], compile: bool) -> list[Entry]:
    """The user's own bots. They may import one another, and one that cannot be read is an error."""
    contents = [read_content(bot, compile) for bot in bots]
    for content in contents:
        if isinstance(content.program, LoadError):
            raise content.program
    return list(map(Entry, _names(bots, [None] * len(bots)), bots, contents))


def submitted_entrants(
    bots: Sequence[BotSpec], names: Sequence[str | None], compile: bool, jobs: int = 1
) -> list[Entry]:
    """Other people's bots, none of which can import another's files. Those that have no name are given one."""
    owned = {path for bot in bots for path in _territory(bot)}

    def read(bot: BotSpec) -> Content:
        own = {path for place in _territory(bot) for path in (place, *place.parents)}
        return read_content(bot, compile, lambda file: not owned.isdisjoint({file, *file.parents} - own))

    chosen = _names(bots, names)
    with ThreadPoolExecutor(jobs) as threads:
        # Only a user's Python is compiled in other processes, where it gains from threads.
        later = [threads.submit(read, bot) if compile and isinstance(bot.place, Path) else None for bot in bots]
        try:
            contents = [future.result() if future else read(bot) for bot, future in zip(bots, later, strict=True)]
        finally:
            threads.shutdown(cancel_futures=True)
    return list(map(Entry, chosen, bots, contents))


def _territory(bot: BotSpec) -> list[Path]:
    """A folder, or a file and the folder that it is in."""
    if isinstance(bot.place, str):
        return []
    place = Path(os.path.realpath(bot.place))
    return [place] if place.is_dir() else [place, place.parent]


def _names(bots: Sequence[BotSpec], given: Sequence[str | None]) -> list[str]:
    taken = Counter(name for name in given if name is not None)
    if repeated := [name for name, count in taken.items() if count > 1]:
        raise ForayError(f"two entries are named {repeated[0]!r}")
    uses = Counter(name or bot.name for bot, name in zip(bots, given, strict=True))
    names = []
    for bot, name in zip(bots, given, strict=True):
        if name is None:
            # A file's name need not be valid Unicode.
            name = wanted = (bot.name if uses[bot.name] == 1 else _longer_name(bot)).encode(errors="replace").decode()
            while name in taken:
                taken[wanted] += 1
                name = f"{wanted} ({taken[wanted]})"
            taken[name] = 1
        names.append(name)
    return names


def _longer_name(bot: BotSpec) -> str:
    if isinstance(bot.place, str):
        return bot.name
    place = bot.place.absolute()
    return f"{place.parent.name}/{place.name}{bot.settings}"


def _sha256(data: bytes) -> str:
    return hashlib.sha256(data).hexdigest()
