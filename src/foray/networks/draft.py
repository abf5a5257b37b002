"""A plan while it is being written: its steps, its constants and the addresses that it has given out."""

from math import prod
from typing import Any, TypeAlias

import numpy as np
from numpy.typing import NDArray

from foray.errors import ForayError
from foray.files import MIB
from foray.sdk.inference.plan import ITEM, START, VECTOR, Plan, Port, Step
from foray.typed.json import encode

Array: TypeAlias = NDArray[Any]
Shape: TypeAlias = tuple[int, ...]

# A bot holds its plan three times while it loads, and all must fit in the usual 64 MiB.
MAX_PLAN_BYTES = 12 * MIB
MAX_WORKING_BYTES = 16 * MIB
MAX_STEPS = 10_000
MAX_ITEMS = 1 << 24


def check_size(shape: Shape) -> None:
    """Call it before making an array whose size the file chooses."""
    if prod(max(int(size), 1) for size in shape) > MAX_ITEMS:
        raise ForayError(f"it needs an array of more than the limit of {MAX_ITEMS:,} numbers")


class Draft:
    def __init__(self) -> None:
        self._steps: list[Step] = []
        self._constants = bytearray()
        self._addresses: dict[bytes, int] = {}
        self._working_bytes = 0

    def room(self, shape: Shape) -> Array:
        """The addresses of a new array in the working memory."""
        self._working_bytes += _with_spare(prod(shape) * ITEM)
        if self._working_bytes > MAX_WORKING_BYTES:
            raise ForayError(f"its layers need more than the limit of {MAX_WORKING_BYTES // MIB} MiB of memory")
        return _end_to_end(-self._working_bytes, shape)

    def constant(self, values: Array) -> Array:
        """The addresses at which these numbers will be found."""
        floats = values.astype("<f4")
        # Some processors are a hundred times slower on numbers this small, which could lose a match on time.
        floats[abs(floats) < np.finfo(np.float32).tiny] = 0
        return _end_to_end(self._store(floats.tobytes()), values.shape)

    def table(self, *columns: Array) -> int:
        """The address of a table of offsets. Layers of one shape have the same tables, and share them."""
        return self._store(np.stack([column.ravel() for column in columns], 1).astype("<i4").tobytes())

    def add(self, step: Step) -> None:
        if len(self._steps) == MAX_STEPS:
            raise ForayError(f"it takes more than the limit of {MAX_STEPS:,} steps")
        self._steps.append(step)

    def finished(self, width: int, height: int, inputs: list[Port], outputs: list[Port], scores: int) -> bytes:
        plan = Plan(width, height, self._working_bytes, inputs, outputs, scores, self._steps)
        # Something must follow the last of the working memory, because kernels read past the end of a row.
        return b"".join([START, encode(plan), b"\n", self._constants, bytes(VECTOR)])

    def _store(self, data: bytes) -> int:
        if data not in self._addresses:
            self._addresses[data] = len(self._constants)
            self._constants += data.ljust(_with_spare(len(data)), b"\0")
            if len(self._constants) > MAX_PLAN_BYTES:
                raise ForayError(
                    f"its weights take more than the limit of {MAX_PLAN_BYTES // MIB} MiB, at {ITEM} bytes for each"
                )
        return self._addresses[data]


def _with_spare(size: int) -> int:
    return -(-size // VECTOR) * VECTOR + VECTOR


def _end_to_end(start: int, shape: Shape) -> Array:
    return np.arange(start, start + prod(shape) * ITEM, ITEM, dtype=np.int32).reshape(shape)
