"""Reads the messages of Foray's own modules, which stripping.py has taken out of their code.

Each message has a slot of the same size, so rewording one moves no object in memory and changes no bot's fuel.
"""

import builtins

FILE = "messages"
FUNCTION = "__message__"
SLOT_BYTES = 512


def install() -> None:
    """Define the built-in function that the stripped code calls."""
    with open(f"/0/{FILE}", "rb") as file:  # noqa: PTH123
        table = file.read()

    def message(number: int, *values: str) -> str:
        return table[number * SLOT_BYTES : (number + 1) * SLOT_BYTES].rstrip(b"\0").decode().format(*values)

    setattr(builtins, FUNCTION, message)
