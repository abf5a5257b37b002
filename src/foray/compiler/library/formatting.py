"""format() and the specs of f-strings."""

from typing import Any

from foray.compiler.library.intrinsics import refuse


def format(value: Any, spec: str = "") -> str:
    refuse("not yet")
