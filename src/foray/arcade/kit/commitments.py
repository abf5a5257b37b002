"""Commit and reveal: how a seat makes a choice now, and shows it only later.

A seat first plays the commitment to its choice. It later plays the opening, which is the choice and then a salt.
"""

from foray.formats.compiled.sha256 import sha256

COMMITMENT_BYTES = 32
SALT_BYTES = 32


def commit(tag: bytes, seat: int, round_: int, choice: bytes, salt: bytes) -> bytes:
    """The commitment to a choice. It holds only for that game's tag, that seat and that round, so none can be copied.

    The salt must be SALT_BYTES secret random bytes, or else a rival can try every choice.
    """
    if len(salt) != SALT_BYTES:
        raise ValueError("a salt has 32 bytes")
    return sha256(tag + bytes([seat]) + round_.to_bytes(4, "little") + choice + salt)


def reveal(tag: bytes, seat: int, round_: int, opening: bytes, commitment: bytes) -> bytes | None:
    """The choice in an opening, or None if the opening does not match the commitment."""
    size = len(opening) - SALT_BYTES
    if size < 0 or commit(tag, seat, round_, opening[:size], opening[size:]) != commitment:
        return None
    return opening[:size]


def practice_commitments(tag: bytes, seat: int, round_: int, choices: list[bytes]) -> list[bytes]:
    """For `legal_moves`: a commitment to each choice. Their salt is public, so they hide nothing."""
    return [commit(tag, seat, round_, choice, bytes(SALT_BYTES)) for choice in choices]


def practice_openings(tag: bytes, seat: int, round_: int, choices: list[bytes], commitment: bytes) -> list[bytes]:
    """For `legal_moves`: the opening of a commitment from `practice_commitments`. Any other commitment has none."""
    salt = bytes(SALT_BYTES)
    return [choice + salt for choice in choices if commit(tag, seat, round_, choice, salt) == commitment]
