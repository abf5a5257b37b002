"""A file of moves: one in hex a line, or the word `timeout`."""

from collections.abc import Iterable
from dataclasses import dataclass
from pathlib import Path
from typing import TypeAlias

from foray.arcade.text import from_hex, open_text
from foray.errors import ForayError
from foray.files import MIB, blaming, writing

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


def read_script(path: Path) -> list[Step]:
    """Blank lines, and anything after a `#`, are skipped."""
    steps: list[Step] = []
    with blaming(path):
        for number, line in enumerate(open_text(path, MAX_SCRIPT_BYTES), 1):
            if text := line.partition("#")[0].strip():
                try:
                    steps.append(step_of(text))
                except ForayError as error:
                    advice = "; if this is a trace, give it with --trace" * text.startswith("{")
                    raise ForayError(f"line {number}: {error}{advice}") from None
    return steps


def step_of(text: str) -> Step:
    return None if text.lower() == TIMEOUT_WORD else from_hex(text)


def step_text(step: Step) -> str:
    return TIMEOUT_WORD if step is None else step.hex() or "0x"


def write_script(path: Path, steps: Iterable[Step]) -> None:
    with writing(path) as file:
        file.writelines(f"{step_text(step)}\n".encode() for step in steps)
