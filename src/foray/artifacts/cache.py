"""Keeps what has been compiled, under a hash of everything that went into it. What is least used makes room."""

import hashlib
import os
import sys
from collections.abc import Callable, Iterator
from contextlib import suppress
from functools import cache
from importlib.util import find_spec
from pathlib import Path
from typing import NamedTuple

from foray.errors import ForayError, MachineError
from foray.files import MIB, replacing

PACKAGE = Path(__file__).parents[1]
MAX_CACHE_BYTES = 2048 * MIB
BLOCK_BYTES = 16 * 1024
KEY_DIGITS = 24
MAX_SOURCE_LISTS = 8
MIN_NOTED_SOURCES = 8
SOURCE_SUFFIXES = (".py", ".pyi", ".h")


under_way: dict[str, Callable[[], None]] = {}
"""For each build that a child of this process is making, by its title, a call that waits for it."""


class Artifact(NamedTuple):
    data: bytes
    sources: list[Path]
    """Every file of the package that it was made from."""


def cache_folder() -> Path:
    """`FORAY_CACHE`, or else the user's cache folder."""
    return Path(chosen).absolute() if (chosen := os.environ.get("FORAY_CACHE")) else _default_folder()


@cache
def _default_folder() -> Path:
    import platformdirs

    return platformdirs.user_cache_path("foray", appauthor=False)


def cached(name: str, build: Callable[[], Artifact], title: str) -> Path:
    """The path of the artifact whose file is called `name`, built first unless it is there and up to date.

    The name must differ for different flags, and for different versions of any tool but the C compiler. The user is
    told of the wait by the `title`.
    """
    if path := find(name):
        return path
    announce(title)
    if wait := under_way.pop(title, None):
        wait()
        if path := find(name):
            return path
    return keep_first(name, build())


def find(name: str) -> Path | None:
    """The path of an artifact, if it is up to date and undamaged."""
    return found[0] if (found := _read(name)) else None


def keep_first(name: str, artifact: Artifact) -> Path:
    """As `keep`, unless another process got there first. That one may have its file open."""
    return find(name) or keep(name, artifact)


def is_cached(name: str) -> bool:
    """Whether `cached` is likely to have nothing to build. It does not look for damage."""
    return any(map(os.path.exists, _places(name)))


def sources_of(artifact: Path) -> list[Path]:
    """What an artifact that `cached` gave was made from."""
    for sources in _source_lists(artifact.name):
        with suppress(OSError):  # They are another version's.
            if _noted_key(sources) == artifact.parent.name:
                return [PACKAGE / source for source in sources]
    raise MachineError(f"the cache {_artifacts_folder()} was emptied during a build; try again")


def built_once(name: str, build: Callable[[], Artifact], refusal: type[ForayError]) -> bytes:
    """The artifact made of a user's input. If `build` raises a `refusal`, that is remembered and raised again.

    A cache that cannot be written only makes this slower.
    """
    if found := _read(name):
        return found[1]
    if found := _read(f"{name}.refused"):
        raise refusal(found[1].decode())
    try:
        artifact = build()
    except refusal as error:
        message = str(error).encode(errors="replace")
        # Any change to Foray may have cured it.
        everything = [path for path in PACKAGE.rglob("*") if path.suffix in SOURCE_SUFFIXES]
        with suppress(MachineError):
            keep(f"{name}.refused", Artifact(message, everything))
        raise refusal(message.decode()) from None
    with suppress(MachineError):
        keep(name, artifact)
    return artifact.data


def announce(title: str) -> None:
    """Tell the user why there is a wait."""
    print(f"foray: compiling {title} (only this once)", file=sys.stderr, flush=True)


def keep(name: str, artifact: Artifact) -> Path:
    """Put an artifact in the cache, in the place of any that has the same name and sources."""
    folder = _artifacts_folder()
    sources = sorted({source.relative_to(PACKAGE).as_posix() for source in artifact.sources})
    path = folder / _key(sources, _source_digest) / name
    lists = [sources, *(other for other in _source_lists(name) if other != sources)][:MAX_SOURCE_LISTS]
    files = {
        path: artifact.data,
        checksum_path(path): _digest(artifact.data),
        folder / f"{name}.sources": "\n\n".join(map("\n".join, lists)).encode(),
    }
    with suppress(OSError):
        _make_room(folder, sum(map(len, files.values())))
    try:
        for target, data in files.items():
            with replacing(target) as file:
                file.write(data)
    except OSError as error:
        raise MachineError(f"cannot write to the cache {folder}: {error.strerror}; FORAY_CACHE picks another") from None
    return path


def _artifacts_folder() -> Path:
    return cache_folder() / "artifacts"


def _read(name: str) -> tuple[Path, bytes] | None:
    """The path and the bytes of an artifact, if it is up to date and undamaged."""
    for path in _places(name):
        with suppress(OSError):
            if _digest(data := path.read_bytes()) == checksum_path(path).read_bytes():
                with suppress(OSError):
                    os.utime(path)  # It now counts as recently used.
                return path, data
    return None


def _places(name: str) -> Iterator[Path]:
    """Where an artifact would lie if it was up to date."""
    for sources in _source_lists(name):
        with suppress(OSError, ValueError):
            yield _artifacts_folder() / _noted_key(sources) / name


def _source_lists(name: str) -> list[list[str]]:
    """What an artifact has been made from, the latest first. Versions of Foray that share a cache differ in that."""
    with suppress(OSError, ValueError):
        text = (_artifacts_folder() / f"{name}.sources").read_text("utf-8")
        return [part.splitlines() for part in text.split("\n\n")]
    return []


def _make_room(folder: Path, size: int) -> None:
    """Looking at every file is slow, so it is done only after a tenth of the cache's size has been written."""
    folder.mkdir(parents=True, exist_ok=True)
    with (folder / "written").open("ab") as tally:
        # One byte stands for a block, so that any number of processes can add to the tally at once.
        tally.write(b"." * _blocks(size))
        if tally.tell() * BLOCK_BYTES > MAX_CACHE_BYTES // 10:
            tally.truncate(0)
            _drop_least_used(folder, MAX_CACHE_BYTES * 9 // 10 - size)


def _drop_least_used(folder: Path, room: int) -> None:
    builds = []
    for path in folder.glob("[0-9a-f]" * KEY_DIGITS + "/*"):
        with suppress(OSError):  # Another process has just removed it.
            if path.suffix != ".sha256":
                builds.append((path, path.stat()))
    kept = set()
    for path, status in sorted(builds, key=lambda build: -build[1].st_mtime):
        room -= _blocks(status.st_size) * BLOCK_BYTES
        if room >= 0:
            kept.add(path.name)
            continue
        with suppress(OSError):  # The file is in use on Windows, or the folder holds other files.
            path.unlink()
            checksum_path(path).unlink(missing_ok=True)
            if path.name not in kept:
                (folder / f"{path.name}.sources").unlink(missing_ok=True)
            path.parent.rmdir()


def _blocks(size: int) -> int:
    """How many blocks an artifact is counted as, together with its two small files."""
    return size // BLOCK_BYTES + 2


def checksum_path(artifact: Path) -> Path:
    """The file that holds an artifact's SHA-256, in hex."""
    return artifact.with_name(f"{artifact.name}.sha256")


def _digest(data: bytes) -> bytes:
    return hashlib.sha256(data).hexdigest().encode()


def _key(sources: list[str], summary: Callable[[str], bytes]) -> str:
    return _digest(b"".join([_c_compiler(), *map(summary, sources)])).decode()[:KEY_DIGITS]


def _noted_key(sources: list[str]) -> str:
    """The key of the sources' contents. Reading many of them would slow every start, so it is noted by their stamps."""
    if len(sources) < MIN_NOTED_SOURCES:
        return _key(sources, _source_digest)
    note = _artifacts_folder() / _key(sources, _source_stamp) / "key"
    with suppress(OSError):
        if len(noted := note.read_bytes()) == KEY_DIGITS and noted.isalnum():
            return noted.decode()
    key = _key(sources, _source_digest)
    with suppress(OSError), replacing(note) as file:
        file.write(key.encode())
    return key


@cache
def _source_stamp(source: str) -> bytes:
    """What changes whenever a file is written or replaced."""
    path = f"{PACKAGE}/{source}"  # pathlib would take longer than the system does.
    status = os.stat(path)  # noqa: PTH116
    return ascii((path, status.st_size, status.st_mtime_ns, status.st_ctime_ns)).encode()


@cache
def _source_digest(source: str) -> bytes:
    _source_stamp(source)  # If the file changes while Foray runs, its new stamp must not stand for its old contents.
    return source.encode() + _digest((PACKAGE / source).read_bytes())


@cache
def _c_compiler() -> bytes:
    """What tells one release of ziglang from another. Asking for its version would slow every start by a third."""
    spec = find_spec("ziglang")
    if spec is None or spec.origin is None:
        raise ForayError("the ziglang package is missing; install Foray again with pip")
    programs = (path for path in Path(spec.origin).parent.iterdir() if path.name.startswith("zig"))
    return str([path.stat().st_size for path in programs]).encode()
