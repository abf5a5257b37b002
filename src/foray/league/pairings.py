"""Who plays whom. Each function gives pairs of names."""

import hashlib
from collections.abc import Collection, Iterable, Sequence
from itertools import combinations
from typing import TypeAlias
from zlib import crc32

Pairing: TypeAlias = tuple[str, str]


def round_robin(names: Sequence[str]) -> list[Pairing]:
    return _tidy(combinations(names, 2))


def gauntlet(names: Sequence[str], challengers: Collection[str]) -> list[Pairing]:
    """Each challenger meets everyone who is not one."""
    return _tidy((challenger, name) for challenger in challengers for name in names if name not in challengers)


def sampled(names: Sequence[str], opponents: int) -> list[Pairing]:
    """Everyone meets about that many others: their two neighbours at each of several round tables.

    A table joins all of the field up, which ratings need. Seats go by a hash of the name, so a newcomer
    sits down between two others and causes no matches but its own.
    """
    if opponents >= len(names) - 1:
        return round_robin(names)
    pairings: list[Pairing] = []
    for table in range((opponents + 1) // 2):
        seats = sorted((hashlib.sha256(f"{table}/{name}".encode()).digest(), name) for name in names)
        pairings += [(seats[seat - 1][1], name) for seat, (_, name) in enumerate(seats)]
    return _tidy(pairings)


def _tidy(pairings: Iterable[Pairing]) -> list[Pairing]:
    """Each pairing once, whatever the order of the entries. They are shuffled, so that the first ones are typical."""
    distinct = {(min(pairing), max(pairing)) for pairing in pairings}
    return sorted(distinct, key=lambda pairing: (crc32(repr(pairing).encode()), pairing))
