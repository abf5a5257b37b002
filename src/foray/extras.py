"""The optional parts of Foray, and what a user is told when one is not installed."""

import re
import sys
from importlib.util import find_spec

from foray.errors import ForayError
from foray.shell import command_line
from foray.versions import DISTRIBUTION

MODULES = {
    "cluster": ("distributed",),
    "onnx": ("onnx",),
    "rl": ("gymnasium", "pettingzoo"),
    "server": ("django", "django_ace", "dj_database_url", "tomlkit", "waitress", "whitenoise"),
    "train": ("stable_baselines3",),
    "tune": ("optuna",),
}
"""Those that Foray itself cannot do without, for each extra."""


class MissingExtraError(ForayError, ModuleNotFoundError):
    """An extra is not installed. The message has the command that installs it."""


def require_extra(extra: str, purpose: str) -> None:
    """Raise MissingExtraError unless the extra is installed. `purpose` names what needs it."""
    if not all(map(find_spec, MODULES[extra])):
        # Foray is not on PyPI, so a command with its name could fetch a stranger's package. And the `pip` on the PATH
        # may belong to another Python, as it does under pipx.
        command = command_line([sys.executable, "-m", "pip", "install", *_packages_of(extra)])
        raise MissingExtraError(f"{purpose} needs the extra `{extra}`. Install it with: {command}")


def _packages_of(extra: str) -> list[str]:
    from importlib.metadata import requires

    found = (re.fullmatch(rf"(.*); extra == .{extra}.", line) for line in requires(DISTRIBUTION) or ())
    return [each[1] for each in found if each]
