"""The starter projects of `foray new`."""

from pathlib import Path

STARTERS = Path(__file__).with_name("starters")
SHOWN_FILES = {"rust": "src/lib.rs", "c": "bot.c", "cpp": "bot.cpp", "zig": "bot.zig"}
"""The file of a starter that its page shows."""
# Under its real name, it would act on Foray's own repository.
RENAMED = {"gitignore": ".gitignore"}


def starter_files(language: str) -> dict[str, bytes]:
    """The content of each file, by its path in the project."""
    folder = STARTERS / language
    names = sorted(path.relative_to(folder).as_posix() for path in folder.rglob("*") if path.is_file())
    return {RENAMED.get(name, name): (folder / name).read_bytes() for name in names if "__pycache__" not in name}
