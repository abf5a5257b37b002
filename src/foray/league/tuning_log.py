"""What a tuning run has measured so far. It is kept in the cache, so that the same command resumes."""

import hashlib
from contextlib import suppress
from typing import Generic, TypeVar

import msgspec

from foray.artifacts.cache import cache_folder

T = TypeVar("T")


class TuningLog(Generic[T]):
    """A list that outlives the process. `conditions` is all that its items depend on, and must have a steady `repr`."""

    def __init__(self, kind: type[T], *conditions: object) -> None:
        self._path = cache_folder() / "tuning" / f"{hashlib.sha256(ascii(conditions).encode()).hexdigest()[:32]}.jsonl"
        self.items: list[T] = []
        for line in self._path.read_bytes().split(b"\n") if self._path.is_file() else []:
            # A run that was killed may have left half of a line.
            with suppress(msgspec.DecodeError):
                self.items.append(msgspec.json.decode(line, type=kind))

    def append(self, item: T) -> None:
        self.items.append(item)
        self._path.parent.mkdir(parents=True, exist_ok=True)
        with self._path.open("ab") as file:
            file.write(b"\n" + msgspec.json.encode(item))
