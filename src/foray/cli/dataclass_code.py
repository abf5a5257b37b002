"""Keeping the compiled code of Foray's dataclasses in the cache, as Python keeps that of its modules.

`dataclasses` writes each method as text and compiles it on every start, which is a sixth of a short command's time.
"""

import dataclasses
import marshal
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from importlib.util import MAGIC_NUMBER
from typing import Any

from foray.artifacts.cache import Artifact, built_once, keep
from foray.errors import ForayError, MachineError


@contextmanager
def remembering_dataclass_code(command: str) -> Iterator[None]:
    """During the block, a method whose very text has been compiled before is not compiled again."""
    # One file for all commands would grow until reading it slowed the short ones.
    name = f"dataclasses-{command}-{MAGIC_NUMBER.hex()}.marshal"
    known: dict[str, bytes] = marshal.loads(built_once(name, lambda: Artifact(marshal.dumps({}), []), ForayError))
    count = len(known)

    def execute(text: str, outer: dict[str, Any], inner: dict[str, Any]) -> None:
        if text not in known and outer.get("__name__", "").startswith("foray."):
            known[text] = marshal.dumps(compile(text, "<string>", "exec"))
        exec(marshal.loads(known[text]) if text in known else text, outer, inner)

    # This hides the built-in from that one module. A Python whose module does not call it is only slower.
    vars(dataclasses)["exec"] = execute
    try:
        yield
    finally:
        vars(dataclasses).pop("exec", None)
        if len(known) > count:
            with suppress(MachineError):
                keep(name, Artifact(marshal.dumps(known), []))
