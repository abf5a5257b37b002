"""Printing a table."""

from collections.abc import Iterable, Sequence

import click

from foray.cli.terminal import printable


def print_table(columns: Sequence[str], rows: Iterable[Sequence[str]]) -> None:
    """The last column is for a name, which can have any width. The others are set to the right."""
    lines = [columns, *([printable(cell) for cell in row] for row in rows)]
    widths = [max(map(len, column)) for column in zip(*lines, strict=True)]
    for *cells, name in lines:
        click.echo("  ".join([*map(str.rjust, cells, widths), name]))
