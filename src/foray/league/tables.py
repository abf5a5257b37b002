"""Reading a CSV file as spreadsheets save it: with any usual separator, and perhaps a title above its header."""

import csv
import io
from collections.abc import Callable, Iterator
from contextlib import suppress
from itertools import islice
from json import detect_encoding
from typing import NamedTuple

from foray.errors import ForayError
from foray.files import MIB

MAX_TABLE_BYTES = 4 * MIB
MAX_TITLE_ROWS = 1000
MAX_COLUMNS = 1000
SEPARATORS = ",;\t"
RULES = "-=_`"
"""A row of only these is a line across the table."""


class Row(NamedTuple):
    line: int
    cells: list[str]
    """At most one for each column, without the spaces around them."""


class Table(NamedTuple):
    header: list[str]
    rows: list[Row]
    """Those below the header that are not empty."""


def read_table(data: bytes, likeness: Callable[[list[str]], int], wanted: str) -> Table:
    """The table under the first row that has the greatest `likeness` to a header. `wanted` describes such a row."""
    if len(data) > MAX_TABLE_BYTES:
        raise ForayError(f"it holds more than the limit of {MAX_TABLE_BYTES // MIB} MiB")
    if data.startswith(b"PK\3\4"):
        raise ForayError("it is a workbook or an archive; save it as CSV UTF-8")
    try:
        text = data.decode(detect_encoding(data))
        text.encode()
    except UnicodeError:
        raise ForayError("it is not UTF-8 text; save it as CSV UTF-8") from None
    best, separator, top = 0, "", 0
    for tried in SEPARATORS:
        with suppress(ForayError):  # With the wrong separator, quotes can be out of step.
            for number, row in enumerate(islice(_rows(text, tried), MAX_TITLE_ROWS)):
                if (score := likeness(row.cells)) > best:
                    best, separator, top = score, tried, number
    if not best:
        raise ForayError(f"it needs a row that names the columns: {wanted}")
    rows = islice(_rows(text, separator), top, None)
    header = next(rows).cells
    if len(header) > MAX_COLUMNS:
        raise ForayError(f"it has more than {MAX_COLUMNS:,} columns")
    return Table(header, [_fitted(row, len(header)) for row in rows if any(cell.strip(RULES) for cell in row.cells)])


def one_line(row: Row, column: int | None, what: str) -> str:
    """A cell that cannot hold several lines. It is empty if the row or the table has no such column."""
    cell = row.cells[column] if column is not None and column < len(row.cells) else ""
    if not {"\0", "\r", "\n"}.isdisjoint(cell):
        raise ForayError(f"line {row.line}: its {what} is not one line of text; is a quote left open?")
    return cell


def _rows(text: str, separator: str) -> Iterator[Row]:
    reader = csv.reader(io.StringIO(text, newline=""), delimiter=separator, skipinitialspace=True)
    try:
        for cells in reader:
            yield Row(reader.line_num, [cell.strip() for cell in cells])
    except csv.Error as error:
        raise ForayError(f"line {reader.line_num}: {error}") from None


def _fitted(row: Row, width: int) -> Row:
    if any(row.cells[width:]):
        advice = "put quotes around a cell that holds a separator"
        raise ForayError(f"line {row.line}: it has more cells than there are columns; {advice}")
    return Row(row.line, row.cells[:width])
