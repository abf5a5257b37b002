"""Keeps what has been compiled, under a hash of everything that went into it."""

import hashlib
import os
import sys
from collections.abc import Callable
from contextlib import suppress
from functools import cache
from importlib.util import find_spec
from pathlib import Path
from typing import NamedTuple

from foray.errors import ForayError
from foray.files import replacing

PACKAGE = Path(__file__).parents[1]
KEPT_BUILDS = 4


class Artifact(NamedTuple):
    data: bytes
    sources: list[Path]
    """Every file of the package that it was made from."""


def cache_folder() -> Path:
    """`FORAY_CACHE`, or else the user's cache folder."""
    if chosen := os.environ.get("FORAY_CACHE"):
        return Path(chosen).absolute()
    import platformdirs

    return platformdirs.user_cache_path("foray", appauthor=False)


def cached(name: str, build: Callable[[], Artifact]) -> Path:
    """The path of the artifact whose file is called `name`, built first unless it is there and up to date.

    The name must differ for different flags, and for different versions of any tool but the C compiler.
    """
    folder = cache_folder() / "artifacts"
    source_list = folder / f"{name}.sources"
    if path := _up_to_date(source_list, name):
        return path
    print(f"foray: compiling {name} (only this once)", file=sys.stderr, flush=True)
    artifact = build()
    # Another process may have got there first, and may be relying on its build, which need not equal this one.
    if path := _up_to_date(source_list, name):
        return path
    sources = sorted({source.relative_to(PACKAGE).as_posix() for source in artifact.sources})
    path = folder / _key(sources) / name
    contents = {path: artifact.data, checksum_path(path): _digest(artifact.data)}
    try:
        for target, data in (contents | {source_list: "\n".join(sources).encode()}).items():
            with replacing(target) as file:
                file.write(data)
    except OSError as error:
        raise ForayError(f"cannot write to the cache {folder}: {error.strerror}; FORAY_CACHE picks another") from None
    with suppress(OSError):
        _drop_old_builds(folder, name)
    return path


def _up_to_date(source_list: Path, name: str) -> Path | None:
    with suppress(OSError, ValueError):
        path = source_list.parent / _key(source_list.read_text("utf-8").splitlines()) / name
        if _digest(path.read_bytes()) == checksum_path(path).read_bytes():
            return path
    return None


def _drop_old_builds(folder: Path, name: str) -> None:
    """A few are kept, for the versions of Foray that share the cache."""
    builds = sorted(folder.glob(f"*/{name}"), key=lambda path: path.stat().st_mtime)
    for path in builds[:-KEPT_BUILDS]:
        path.unlink()
        checksum_path(path).unlink()
        if not any(path.parent.iterdir()):
            path.parent.rmdir()


def checksum_path(artifact: Path) -> Path:
    """The file that holds an artifact's SHA-256, in hex."""
    return artifact.with_name(f"{artifact.name}.sha256")


def _digest(data: bytes) -> bytes:
    return hashlib.sha256(data).hexdigest().encode()


def _key(sources: list[str]) -> str:
    return _digest(b"".join([_c_compiler(), *map(_source_digest, sources)])).decode()[:24]


@cache
def _source_digest(source: str) -> bytes:
    # Not pathlib, which would take longer than the reading, on every start.
    with open(f"{PACKAGE}/{source}", "rb", buffering=0) as file:  # noqa: PTH123
        return source.encode() + _digest(file.read())


@cache
def _c_compiler() -> bytes:
    """What tells one release of ziglang from another. Asking for its version would slow every start by a third."""
    spec = find_spec("ziglang")
    if spec is None or spec.origin is None:
        raise ForayError("the ziglang package is missing; install Foray again with pip")
    return str([path.stat().st_size for path in Path(spec.origin).parent.glob("zig*")]).encode()
