"""Reading the text that the Arcade's commands are given: hex, JSON and files as editors and shells save them."""

from io import BytesIO, TextIOWrapper
from json import detect_encoding
from pathlib import Path
from typing import TypeVar

import msgspec

from foray.errors import ForayError
from foray.files import read_file

T = TypeVar("T")


def open_text(path: Path, limit: int) -> TextIOWrapper:
    """A file in UTF-8, or in the UTF-16 that PowerShell's `>` writes. Call it under `blaming`."""
    data = read_file(path, limit)
    return TextIOWrapper(BytesIO(data), detect_encoding(data), errors="replace")


def read_text(path: Path, limit: int) -> str:
    return open_text(path, limit).read()


def decoded(text: str, kind: type[T], what: str) -> T:
    """The JSON in a text. `what` says what it should have been, such as "a trace"."""
    try:
        return msgspec.json.decode(text, type=kind)
    except (msgspec.DecodeError, RecursionError) as error:
        raise ForayError(f"it is not {what}: {error}") from None


def from_hex(text: str) -> bytes:
    """`0x` alone is no bytes."""
    try:
        return bytes.fromhex(text.lower().removeprefix("0x"))
    except ValueError:
        raise ForayError(f"{text[:40]!r} is not pairs of hex digits") from None
