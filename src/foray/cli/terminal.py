"""Printing other people's text safely: it cannot act on a terminal, and no letter in it can end a command."""

import io
import os
import sys


def write_any_text() -> None:
    """Make the standard streams able to take any text.

    Redirected output is UTF-8, unless PYTHONIOENCODING chooses otherwise. A letter that a stream's encoding lacks is
    written as an escape.
    """
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            keeps_encoding = stream.isatty() or os.environ.get("PYTHONIOENCODING")
            stream.reconfigure(encoding=stream.encoding if keeps_encoding else "utf-8", errors="backslashreplace")


def printable(text: str) -> str:
    """The text on one line, with control characters written as escapes."""
    return "".join(character if character.isprintable() else ascii(character)[1:-1] for character in text)
