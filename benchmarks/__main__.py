"""Runs the named topics, or all, and prints each figure against its target. Exits 1 if any target is missed."""

import compileall
import pkgutil
import sys
import tempfile
from importlib import import_module
from pathlib import Path

import click
from rich import box
from rich.console import Console
from rich.table import Table

import foray
from benchmarks import topics

TOPICS = [module.name for module in pkgutil.iter_modules(topics.__path__)]


@click.command()
@click.argument("names", nargs=-1, type=click.Choice(TOPICS))
def main(names: tuple[str, ...]) -> None:
    """Measure Foray against its targets."""
    # An installed package has its bytecode, whatever PYTHONDONTWRITEBYTECODE says.
    compileall.compile_dir(Path(foray.__file__).parent, quiet=1)
    table = Table("topic", "work", "measured", "at most", "holds", "detail", box=box.MARKDOWN)
    all_hold = True
    for name in names or TOPICS:
        click.echo(f"measuring {name}", err=True)
        with tempfile.TemporaryDirectory() as folder:
            for row in import_module(f"{topics.__name__}.{name}").measure(Path(folder)):
                holds = row.target is None or row.value <= row.target
                all_hold &= holds
                judged = ("", "") if row.target is None else (f"{row.target:g}", "yes" if holds else "NO")
                table.add_row(name, row.work, f"{row.value:.3g} {row.unit}", *judged, row.detail)
    Console(width=None if sys.stdout.isatty() else 200, markup=False).print(table)
    sys.exit(not all_hold)


main()
