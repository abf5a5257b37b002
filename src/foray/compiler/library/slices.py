"""`slice`, which a user's `__getitem__` gets."""

from typing import Any

from foray.compiler.library.intrinsics import OMITTED, given
from foray.compiler.library.sequences import slice_bounds


class Slice:
    _start: int | None
    _stop: int | None
    _stride: int | None

    def __init__(self, start: Any, stop: Any = OMITTED, step: Any = None, /) -> None:
        self._start, self._stop = (start, stop) if given(stop) else (None, start)
        self._stride = step

    @property
    def start(self) -> int | None:
        return self._start

    @property
    def stop(self) -> int | None:
        return self._stop

    @property
    def step(self) -> int | None:
        return self._stride

    def indices(self, length: int, /) -> tuple[int, int, int]:
        return slice_bounds(self._start, self._stop, self._stride, length)

    def __eq__(self, other: Any) -> bool:
        return isinstance(other, Slice) and repr(self) == repr(other)

    def __repr__(self) -> str:
        return f"slice({self._start}, {self._stop}, {self._stride})"
