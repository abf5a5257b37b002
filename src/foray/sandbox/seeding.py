"""The number from which a side's random numbers come."""

import hashlib

from foray.game.basics import Team

SEED_WORDS = 3
"""How many 32-bit words it has."""


def side_rng_seed(rng_seed: int, team: Team) -> int:
    """A bot can read this number. It is a hash, so that it gives away neither the maze seed nor the other side's."""
    digest = hashlib.sha256(f"{team}/{rng_seed % 2**64}".encode()).digest()
    return int.from_bytes(digest[: 4 * SEED_WORDS])
