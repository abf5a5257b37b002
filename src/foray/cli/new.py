"""foray new"""

from importlib.resources import files
from pathlib import Path

import click

from foray.cli.terminal import printable
from foray.errors import ForayError
from foray.files import writing
from foray.languages.catalogue import LANGUAGES
from foray.manual.starter import starter_files
from foray.shell import command_line


@click.command("new")
@click.argument("folder", metavar="NAME", type=Path)
@click.option(
    "--lang",
    type=click.Choice(["python", *LANGUAGES], case_sensitive=False),
    default="python",
    show_default=True,
    help="The language of the bot.",
)
def command(folder: Path, lang: str) -> None:
    """Write a starter project in the folder NAME: a bot that beats random, and a README.

    No file is overwritten.
    """
    contents, language = starter_files(lang), LANGUAGES.get(lang)
    write_new_files(contents, folder)
    if language and language.write_sdk:
        language.write_sdk(folder)
    steps: list[list[str | Path]] = [["foray", "build", folder]] if language else []
    if language and language.install:
        steps.insert(0, [*language.install, folder])
    steps.append(["foray", "simulate", "--red", folder / ("bot.wasm" if language else "bot.py"), "--blue", "random"])
    click.echo(f"Wrote {', '.join(contents)}. Play a match with:\n")
    for step in steps:
        click.echo(f"  {printable(command_line(step))}")


def write_starter(package: str, names: tuple[str, ...], folder: Path) -> None:
    """Copy files from a package's starter folder, unless any of them exists already."""
    write_new_files({name: (files(package) / "starter" / name).read_bytes() for name in names}, folder)


def write_new_files(contents: dict[str, bytes], folder: Path) -> None:
    """Write all of these files, or none if any of them exists already."""
    for name in contents:
        if (folder / name).exists() or (folder / name).is_symlink():
            raise ForayError(f"{folder / name}: it exists already")
    for name, content in contents.items():
        with writing(folder / name) as file:
            file.write(content)
