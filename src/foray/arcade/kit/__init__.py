"""What the author of a rules blob imports. It is typed Python."""

from foray.arcade.kit.commitments import (
    COMMITMENT_BYTES,
    SALT_BYTES,
    commit,
    practice_commitments,
    practice_openings,
    reveal,
)
from foray.arcade.kit.constants import DRAW, NO_TURN, UNDECIDED, WHOLE_POT, equal_weights
from foray.arcade.kit.encoding import Reader, Writer
from foray.arcade.kit.rules import Rules, decode, encode
from foray.formats.compiled.sha256 import sha256

__all__ = [
    "COMMITMENT_BYTES",
    "DRAW",
    "NO_TURN",
    "SALT_BYTES",
    "UNDECIDED",
    "WHOLE_POT",
    "Reader",
    "Rules",
    "Writer",
    "commit",
    "decode",
    "encode",
    "equal_weights",
    "practice_commitments",
    "practice_openings",
    "reveal",
    "sha256",
]
