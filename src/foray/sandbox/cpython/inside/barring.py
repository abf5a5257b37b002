"""Keeping a bot from the shipped bots, where its score is meant to be its own."""

import sys
from collections.abc import Sequence
from typing import Any

PACKAGE = "foray.bots"
REFUSAL = f"it imports {PACKAGE}, which the suite does not allow"


class Bar:
    """An import finder that refuses the shipped bots. It remembers an attempt, since a bot can catch the error."""

    def __init__(self) -> None:
        self.attempt: ImportError | None = None

    def close(self) -> None:
        # Emptying the modules also disarms their functions, which a bot could find without importing anything.
        for name in [name for name in sys.modules if f"{name}.".startswith(f"{PACKAGE}.")]:
            vars(sys.modules.pop(name)).clear()
        foray: Any = sys.modules["foray"]
        del foray.bots
        usual = vars(foray).get("__getattr__")

        def attribute(name: str) -> object:
            self.find_spec(f"foray.{name}")
            if usual is None:
                raise AttributeError(f"module 'foray' has no attribute {name!r}")
            return usual(name)

        foray.__getattr__ = attribute
        finders: Any = sys.meta_path
        finders.insert(0, self)

    def find_spec(self, name: str, path: Sequence[str] | None = None, target: object = None) -> None:
        if name == PACKAGE:
            self.attempt = ImportError(REFUSAL)
            raise self.attempt
