"""foray new"""

import shlex
from importlib.resources import files
from pathlib import Path

import click

from foray.cli.terminal import printable
from foray.errors import ForayError
from foray.files import writing

STARTER_FILES = ("bot.py", "test_bot.py", "README.md")


@click.command("new")
@click.argument("folder", metavar="NAME", type=Path)
def command(folder: Path) -> None:
    """Write a starter project in the folder NAME: a bot that beats random, a test and a README.

    No file is overwritten.
    """
    write_starter("foray.manual", STARTER_FILES, folder)
    bot = printable(shlex.quote(str(folder / "bot.py")))
    click.echo(f"Wrote {', '.join(STARTER_FILES)}. Play a match with:\n\n  foray simulate --red {bot} --blue random")


def write_starter(package: str, names: tuple[str, ...], folder: Path) -> None:
    """Copy files from a package's starter folder, unless any of them exists already."""
    for name in names:
        if (folder / name).exists() or (folder / name).is_symlink():
            raise ForayError(f"{folder / name}: it exists already")
    for name in names:
        with writing(folder / name) as file:
            file.write((files(package) / "starter" / name).read_bytes())
