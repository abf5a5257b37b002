"""Reading the TOML files that people write by hand. Call these under `blaming`."""

import tomllib
from pathlib import Path
from typing import Any, TypeVar

import msgspec

from foray.errors import ForayError
from foray.files import MIB, read_file, text_of

MAX_TOML_BYTES = 4 * MIB

T = TypeVar("T")


def read_text(path: Path) -> str:
    return text_of(read_file(path, MAX_TOML_BYTES))


def read_toml(path: Path) -> dict[str, Any]:
    return parse_toml(read_text(path))


def parse_toml(text: str) -> dict[str, Any]:
    try:
        return tomllib.loads(text)
    except (ValueError, RecursionError) as error:
        raise ForayError(f"not TOML: {error}") from None


def convert(table: object, kind: type[T]) -> T:
    try:
        return msgspec.convert(table, kind)
    except msgspec.ValidationError as error:
        raise ForayError(str(error)) from None
