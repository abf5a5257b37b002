"""The entries of a run. Each bot is read once, is kept apart from the others, and gets a name of its own."""

import hashlib
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, field
from pathlib import Path

from foray.errors import ForayError
from foray.loading.bot_spec import BotSpec
from foray.loading.reading import CodeOrError, compile_each, read_apart, read_own
from foray.pool.jobs import NamedBot
from foray.sandbox.cpython.sources import Sources
from foray.sandbox.modules import WASM_MAGIC
from foray.sandbox.side import LoadError


@dataclass(frozen=True)
class Entry(NamedBot):
    """A bot under a name in a tournament or a validation. Its `key` is the SHA-256 of its code."""

    code: CodeOrError = field(repr=False, compare=False)
    spec: BotSpec


def trusted_entries(specs: Sequence[BotSpec], compile: bool) -> list[Entry]:
    """The user's own bots. They may import one another, and one that cannot be read is an error."""
    codes = read_own(specs, compile)
    for spec, code in zip(specs, codes, strict=True):
        if isinstance(code, LoadError):
            raise LoadError(f"{spec.place}: {code}")
    return list(map(_entry, _names(specs, [None] * len(specs)), specs, codes))


def submitted_entries(
    specs: Sequence[BotSpec],
    roster: Sequence[tuple[str, BotSpec]],
    compile: bool,
    jobs: int = 1,
    opponents: Sequence[BotSpec] = (),
    roster_file: Path | None = None,
) -> list[Entry]:
    """Other people's bots: first those that have no name yet, and then those of a roster.

    None of them can read another's files, an opponent's or the roster. One that cannot be read forfeits its matches.
    """
    everyone = [*specs, *(spec for _, spec in roster)]
    names = _names(everyone, [*(None for _ in specs), *(name for name, _ in roster)])
    codes = read_apart(everyone, range(len(specs), len(everyone)), compile, jobs, opponents, roster_file)
    return list(map(_entry, names, everyone, codes))


def compiled_entries(entries: Sequence[Entry], jobs: int) -> list[Entry]:
    """The same entries, compiled. One that does not compile has a LoadError for its code."""
    codes = compile_each([entry.code for entry in entries], jobs)
    return [_entry(entry.name, entry.spec, code) for entry, code in zip(entries, codes, strict=True)]


def _entry(name: str, spec: BotSpec, code: CodeOrError) -> Entry:
    key = code.digest() if isinstance(code, Sources) else hashlib.sha256(_identity(code)).hexdigest()
    return Entry(name, key, code, spec)


def _identity(code: CodeOrError) -> bytes:
    """Bytes that no other code has. Entries with one key share their results, so a file must not pose as sources."""
    if not isinstance(code, bytes):
        return ascii(code).encode()
    return code if code.startswith(WASM_MAGIC) else b"not wasm: " + code


def _names(specs: Sequence[BotSpec], given: Sequence[str | None]) -> list[str]:
    taken = Counter(name for name in given if name is not None)
    if repeated := [name for name, count in taken.items() if count > 1]:
        raise ForayError(f"two entries are named {repeated[0]!r}")
    uses = Counter(name or spec.name for spec, name in zip(specs, given, strict=True))
    names = []
    for spec, name in zip(specs, given, strict=True):
        if name is None:
            wanted = spec.name if uses[spec.name] == 1 else _longer_name(spec)
            # A file's name need not be valid Unicode.
            name = wanted = wanted.encode(errors="replace").decode() or "bot"
            while name in taken:
                taken[wanted] += 1
                name = f"{wanted} ({taken[wanted]})"
            taken[name] = 1
        names.append(name)
    return names


def _longer_name(spec: BotSpec) -> str:
    if isinstance(spec.place, str):
        return spec.name
    place = spec.place.absolute()
    return f"{place.parent.name}/{place.name}{spec.settings}"
