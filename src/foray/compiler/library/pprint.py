"""The `pprint` module, for what fits on one line."""

from typing import Any

from foray.compiler.library.intrinsics import halt, has_method

__all__ = ["pformat", "pprint"]


def _shown(value: Any) -> str:
    """Its `repr`, but with the keys of dicts in order."""
    if isinstance(value, dict) and type(value) is dict:
        if not all(isinstance(key, str) for key in value) and not all(isinstance(key, int) for key in value):
            halt(NotImplementedError, "pformat() compiles for dicts whose keys are all strs, or all ints")
        return "{" + ", ".join(f"{key!r}: {_shown(value[key])}" for key in sorted(value)) + "}"
    if isinstance(value, list) and type(value) is list:
        return f"[{', '.join(_shown(item) for item in value)}]"
    if isinstance(value, tuple) and not has_method(value, "_make"):
        return f"({', '.join(_shown(item) for item in value)}{',' * (len(value) == 1)})"
    return repr(value)


def pformat(object: Any, indent: int = 1, width: int = 80) -> str:
    text = _shown(object)
    if len(text) > width:
        halt(NotImplementedError, "pformat() compiles only for what fits on one line; use repr()")
    return text


def pprint(object: Any, *, indent: int = 1, width: int = 80) -> None:
    print(pformat(object, indent, width))
