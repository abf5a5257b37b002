"""foray new"""

from importlib.resources import files
from pathlib import Path

import click

from foray.cli.terminal import printable
from foray.errors import ForayError
from foray.files import writing
from foray.shell import command_line

STARTER_FILES = ("bot.py", "test_bot.py", "README.md")


@click.command("new")
@click.argument("folder", metavar="NAME", type=Path)
def command(folder: Path) -> None:
    """Write a starter project in the folder NAME: a bot that beats random, a test and a README.

    No file is overwritten.
    """
    write_starter("foray.manual", STARTER_FILES, folder)
    simulate = printable(command_line(["foray", "simulate", "--red", folder / "bot.py", "--blue", "random"]))
    click.echo(f"Wrote {', '.join(STARTER_FILES)}. Play a match with:\n\n  {simulate}")


def write_starter(package: str, names: tuple[str, ...], folder: Path) -> None:
    """Copy files from a package's starter folder, unless any of them exists already."""
    for name in names:
        if (folder / name).exists() or (folder / name).is_symlink():
            raise ForayError(f"{folder / name}: it exists already")
    for name in names:
        with writing(folder / name) as file:
            file.write((files(package) / "starter" / name).read_bytes())
