"""What Foray needs to know of a language."""

from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path


@dataclass(frozen=True)
class Language:
    name: str
    """As `--lang` takes it. Its starter and its page in `foray.manual` have this name too."""
    title: str
    suffixes: tuple[str, ...]
    """Those of its source files."""
    build: Callable[[Path, Path], bytes]
    """Makes a module, given the absolute path of the bot and a folder for temporary files.

    The bot is a folder, or it may be one source file if the language has no manifest.
    """
    manifest: str | None = None
    """The file that makes a folder a project, such as `Cargo.toml`."""
    write_sdk: Callable[[Path], object] | None = None
    """Puts what an editor needs to know of the SDK into a new project's folder."""
    install: tuple[str, ...] = ()
    """The command that a new project needs before its first build, without the folder that ends it."""
