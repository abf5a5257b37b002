"""The bytes whose hash binds a match record to its replay."""

from dataclasses import dataclass

from foray.game.layout import Layout
from foray.game.rules import Rules, Simulation
from foray.typed.json import encode


@dataclass(frozen=True, slots=True)
class _Start:
    layout: Layout
    rng_seed: int
    rules: Rules
    simulation: Simulation


def bound_bytes(layout: Layout, signed_rng_seed: int, rules: Rules, simulation: Simulation, moves: bytes) -> bytes:
    """A match's set-up and moves, in a form that does not depend on how its replay's JSON was laid out.

    Stored records hold the SHA-256 of this, so it must stay the same for every match that can be played today.
    """
    return encode(_Start(layout, signed_rng_seed, rules, simulation)) + moves
