"""A file of moves: one in hex a line, or the word `timeout`."""

from collections.abc import Iterable
from dataclasses import dataclass
from io import BytesIO, TextIOWrapper
from pathlib import Path
from typing import TypeAlias

from foray.errors import ForayError
from foray.files import MIB, blaming, read_file, writing

MAX_SCRIPT_BYTES = 256 * MIB
TIMEOUT_WORD = "timeout"

Step: TypeAlias = bytes | None
"""A move, or None where the seat on turn lets a dispute expire."""


@dataclass(frozen=True, slots=True)
class Script:
    """Steps from the start of a game. With no `cfg` of their own, they start from the one that is being checked."""

    name: str
    steps: list[Step]
    cfg: bytes | None = None


def from_hex(text: str) -> bytes:
    """`0x` alone is no bytes."""
    try:
        return bytes.fromhex(text.lower().removeprefix("0x"))
    except ValueError:
        raise ForayError(f"{text!r:.60} is not pairs of hex digits") from None


def read_text(path: Path, limit: int) -> str:
    return read_file(path, limit).decode("utf-8-sig", errors="replace")


def read_script(path: Path) -> list[Step]:
    """Blank lines, and anything after a `#`, are skipped."""
    steps: list[Step] = []
    with blaming(path):
        lines = TextIOWrapper(BytesIO(read_file(path, MAX_SCRIPT_BYTES)), "utf-8-sig", errors="replace")
        for number, line in enumerate(lines, 1):
            if text := line.partition("#")[0].strip():
                with blaming(f"line {number}"):
                    steps.append(step_of(text))
    return steps


def step_of(text: str) -> Step:
    return None if text.lower() == TIMEOUT_WORD else from_hex(text)


def step_text(step: Step) -> str:
    return TIMEOUT_WORD if step is None else step.hex() or "0x"


def write_script(path: Path, steps: Iterable[Step]) -> None:
    with writing(path) as file:
        file.writelines(f"{step_text(step)}\n".encode() for step in steps)
