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
    """Write a starter project in the folder NAME: a controller that beats random, a test and a README.

    No file is overwritten.
    """
    for name in STARTER_FILES:
        if (folder / name).exists() or (folder / name).is_symlink():
            raise ForayError(f"{folder / name}: it exists already")
    for name in STARTER_FILES:
        with writing(folder / name) as file:
            file.write((files("foray.manual") / "starter" / name).read_bytes())
    bot = printable(shlex.quote(str(folder / "bot.py")))
    click.echo(f"Wrote {', '.join(STARTER_FILES)}. Play a match with:\n\n  foray simulate --red {bot} --blue random")
