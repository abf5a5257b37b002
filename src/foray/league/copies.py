"""Finding entries that are copies of each other or of shipped bots. What it finds is for the organiser alone."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import astuple, dataclass, fields
from functools import cache
from typing import Literal

import numpy as np

from foray.artifacts.bots import SHIPPED_BOTS, reference_path
from foray.artifacts.cache import PACKAGE
from foray.league.fingerprints import Fingerprint, Hashes, statements
from foray.loading.bot_files import BotCode, read_files
from foray.loading.bot_spec import BotSpec
from foray.sandbox.cpython.sources import Sources

LEAST_SHARE = 0.4
LEAST_COPIED = 50
"""How many hashes a copy shares at least. That is about six lines."""
LEAST_IDENTICAL = 25
HOLDERS_ASKED = 8
"""Of the entries that have a hash, only so many are looked at. That keeps the work in step with the field."""
CANDIDATES = 3


@dataclass(frozen=True, slots=True)
class Copy:
    """Two bots that are alike. It does not say who copied whom.

    `share` is how much of the entry's own code the other has too, from 0 to 1, and `places` says where that code is.
    """

    name: str
    other: str
    other_is_shipped: bool
    kind: Literal["identical", "copied", "imported"]
    share: float = 1.0
    other_share: float = 1.0
    places: str = ""
    other_places: str = ""

    def row(self) -> dict[str, object]:
        return dict(zip(COLUMNS, astuple(self), strict=True))

    def __str__(self) -> str:
        other = f"the shipped bot {self.other}" if self.other_is_shipped else self.other
        if self.kind == "imported":
            return f"{self.name} imports {other}"
        if self.kind == "identical":
            return f"{self.name} has the same code as {other}"
        return f"{self.name} shares {self.share:.0%} of its code with {other}, which is {self.other_share:.0%} of that"


COLUMNS = tuple(field.name for field in fields(Copy))


def find_copies(codes: Mapping[str, BotCode], given: Sequence[Sources] = ()) -> list[Copy]:
    """The likenesses, closest first. The starter's code does not count, and nor does that of `given`.

    A wasm module is found only if it is the same to the byte. Of many that are alike, each is listed with a few.
    """
    if not codes:
        return []
    handed_out = np.unique(np.concatenate([_starter(), *(Fingerprint.of(each.files).hashes for each in given)]))
    ordered = sorted(codes.items())
    sources = {name: code for name, code in ordered if isinstance(code, Sources)}
    prints = {name: Fingerprint.of(code.files, handed_out) for name, code in sources.items()}
    copies = [*_same_modules({name: code for name, code in ordered if isinstance(code, bytes)}), *_among(prints)]
    shipped = {name: Fingerprint.of(_shipped_files(name), handed_out) for name in SHIPPED_BOTS if sources}
    for name, code in sources.items():
        alike = [copy for bot in shipped.items() if (copy := _compared((name, prints[name]), bot, is_shipped=True))]
        copies += [*sorted(alike, key=_closest_first)[:1], *_imports(name, code)]
    return sorted(copies, key=_closest_first)


def _closest_first(copy: Copy) -> tuple[float, str, str]:
    return -(copy.share + copy.other_share), copy.name, copy.other


@cache
def _starter() -> Hashes:
    return Fingerprint.of({str(path): path.read_text("utf-8") for path in PACKAGE.glob("manual/**/bot.py")}).hashes


@cache
def _shipped_files(name: str) -> dict[str, str]:
    sources = read_files(BotSpec(name))
    assert isinstance(sources, Sources)
    return sources.files


def _same_modules(modules: Mapping[str, bytes]) -> Iterator[Copy]:
    # Only a module that Foray's compiler made can be a shipped bot, and the others need not wait for those to be built.
    may_be_shipped = any(b"foray" in module for module in modules.values())
    firsts = {reference_path(name).read_bytes(): (name, True) for name in SHIPPED_BOTS if may_be_shipped}
    for name, module in modules.items():
        if module and (first := firsts.setdefault(module, (name, False))) != (name, False):
            yield Copy(name, *first, "identical")


def _imports(name: str, sources: Sources) -> Iterator[Copy]:
    places: dict[str, str] = {}
    for file, text in sources.files.items():
        for statement in statements(text) if "bots" in text else ():
            words = {token for token, _ in statement}
            if words >= {"import", "foray", "bots"}:
                for bot in (bot for bot in SHIPPED_BOTS if bot.replace("-", "_") in words):
                    places.setdefault(bot, f"{file}:{statement[0][1]}")
    return (Copy(name, bot, True, "imported", places=place) for bot, place in places.items())


def _among(prints: Mapping[str, Fingerprint]) -> Iterator[Copy]:
    firsts: dict[bytes, tuple[str, Fingerprint]] = {}
    for bot in prints.items():
        if len(bot[1].hashes) >= LEAST_IDENTICAL:
            first = firsts.setdefault(bot[1].hashes.tobytes(), bot)
            if first is not bot and (copy := _compared(bot, first)):
                yield copy
    distinct = list(firsts.values())
    for earlier, later in sorted(_candidates([each.hashes for _, each in distinct])):
        if copy := _compared(distinct[later], distinct[earlier]):
            yield copy


def _candidates(hashes: Sequence[Hashes]) -> set[tuple[int, int]]:
    """The indices of each bot and of the few that have most of its hashes. A rare hash counts for more."""
    if not hashes:
        return set()
    everything = np.concatenate(hashes)
    order = np.argsort(everything, kind="stable")
    ordered, owners = everything[order], np.repeat(np.arange(len(hashes)), list(map(len, hashes)))[order]
    pairs = set()
    for bot, own in enumerate(hashes):
        starts, ends = np.searchsorted(ordered, own, "left"), np.searchsorted(ordered, own, "right")
        starts, ends = starts[ends - starts > 1], ends[ends - starts > 1]
        rows, steps = np.nonzero(np.arange(HOLDERS_ASKED) < (ends - starts)[:, None])
        others, which = np.unique(owners[starts[rows] + steps], return_inverse=True)
        votes = np.bincount(which, 1 / (ends - starts)[rows])
        best = [other for other in others[np.argsort(-votes, kind="stable")].tolist() if other != bot]
        pairs |= {(min(bot, other), max(bot, other)) for other in best[:CANDIDATES]}
    return pairs


def _compared(bot: tuple[str, Fingerprint], other: tuple[str, Fingerprint], is_shipped: bool = False) -> Copy | None:
    (name, own), (other_name, theirs) = bot, other
    shared = own.shared_with(theirs)
    fewer, more = sorted((len(own.hashes), len(theirs.hashes)))
    is_same = len(shared) == more
    if len(shared) < (LEAST_IDENTICAL if is_same else max(LEAST_COPIED, LEAST_SHARE * fewer)):
        return None
    shares = round(len(shared) / len(own.hashes), 2), round(len(shared) / len(theirs.hashes), 2)
    places = own.places_of(shared), theirs.places_of(shared)
    return Copy(name, other_name, is_shipped, "identical" if is_same else "copied", *shares, *places)
