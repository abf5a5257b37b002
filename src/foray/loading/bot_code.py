"""From the name of a bot to its content: a wasm module, or the sources that the sandboxed CPython runs."""

import errno
from collections.abc import Callable
from dataclasses import dataclass, field
from pathlib import Path
from typing import TYPE_CHECKING, TypeAlias

from foray.artifacts.bots import SHIPPED_BOTS, reference_path, reference_source
from foray.errors import ForayError
from foray.files import blaming, read_file
from foray.sandbox.modules import MAX_MODULE_BYTES
from foray.sandbox.side import LoadError

if TYPE_CHECKING:
    from foray.sandbox.cpython.sources import Sources

BotCode: TypeAlias = "bytes | Sources"

MAIN_FILES = ("bot.py", "bot.wasm")


@dataclass(frozen=True)
class BotSpec:
    """A shipped bot's name, or the path of a file, folder or zip; and any values for its constants."""

    place: str | Path
    constants: dict[str, str] = field(default_factory=dict)

    @staticmethod
    def parse(given: str | Path) -> "BotSpec":
        """A name means the shipped bot even if a file has that name too: write `./random` for the file."""
        if isinstance(given, Path):
            return BotSpec(given)
        place, constants = given, dict[str, str]()
        if "=" in given:
            from foray.loading.constants import split_constants

            place, constants = split_constants(given)
        return BotSpec(place if place in SHIPPED_BOTS else Path(place), constants)

    @property
    def settings(self) -> str:
        """The constants as they are written after the place."""
        return ":" + ",".join(map("=".join, self.constants.items())) if self.constants else ""

    @property
    def name(self) -> str:
        if isinstance(self.place, str):
            return self.place + self.settings
        return (self.place.resolve().name if self.place.is_dir() else self.place.stem) + self.settings


def read_code(
    bot: BotSpec, *, compile: bool = False, is_hidden: Callable[[Path], bool] = lambda file: False
) -> BotCode:
    """Read a bot, and run none of it. A fault of the bot's is a LoadError.

    With `compile`, Python is compiled to a module. A file that `is_hidden` cannot be imported.
    """
    place = bot.place
    if isinstance(place, str) and not bot.constants:
        return reference_path(place).read_bytes()
    try:
        program = _read(reference_source(place) if isinstance(place, str) else place, is_hidden)
    except ForayError as error:
        raise LoadError(str(error)) from None
    except OSError as error:
        if error.errno in (errno.ENOSPC, errno.EDQUOT):
            raise  # There was no room to unpack it, which is no fault of the bot's.
        raise LoadError(f"{place}: cannot be read: {error.strerror}") from None
    except RuntimeError:
        raise LoadError(f"{place}: its links go round in a loop, or its folders nest too deeply") from None
    if bot.constants:
        with blaming(place):
            program = _with_constants(program, bot.constants)
    if isinstance(program, bytes) or not (compile or isinstance(place, str)):
        return program
    from foray.loading.compiling import compile_sources

    return compile_sources(program)


def _read(path: Path, is_hidden: Callable[[Path], bool]) -> BotCode:
    if path.is_dir():
        return _read(_main_file(path), is_hidden)
    if not path.suffix and len(path.parts) == 1 and not path.exists():
        raise ForayError(f"{path}: no such file, and the shipped bots are {', '.join(SHIPPED_BOTS)}")
    if path.suffix.lower() == ".py":
        from foray.sandbox.cpython.sources import gather

        return gather(path, is_hidden)
    with blaming(path):
        if path.suffix.lower() != ".zip":
            return read_file(path, MAX_MODULE_BYTES)
        from foray.loading.archives import unpacked

        with unpacked(path, MAIN_FILES) as folder:
            return _read(folder, lambda file: False)


def _main_file(folder: Path) -> Path:
    for name in MAIN_FILES:
        if (file := folder / name).is_file():
            if not file.resolve().is_relative_to(folder.resolve()):
                raise ForayError(f"{file}: it is a link that leads out of its folder")
            return file
    raise ForayError(f"{folder}: it holds no {' or '.join(MAIN_FILES)}")


def _with_constants(program: BotCode, constants: dict[str, str]) -> "Sources":
    from foray.loading.constants import with_constants
    from foray.sandbox.cpython.sources import Sources

    if isinstance(program, bytes):
        raise ForayError("a wasm module has no constants to set; name its .py file")
    main, files = program.main, program.files
    return Sources(main, files | {main: with_constants(files[main], constants)})
