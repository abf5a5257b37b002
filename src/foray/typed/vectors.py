"""Four 32-bit floats at a time, which compile to SIMD. Addresses are not checked: a wrong one crashes the process.

Each operation rounds as IEEE 754 says, so the results are the same on every machine, compiled or not.
"""

import ctypes
from collections.abc import Callable
from typing import Any

import numpy as np
from numpy.typing import NDArray


class Vector:
    """Four lanes, each a 32-bit float. `&`, `^`, `<<` and `>>` work on their bits, and shifts fill with zeros."""

    def __init__(self, lanes: NDArray[Any]) -> None:
        self._floats, self._bits = lanes.view(np.float32), lanes.view(np.uint32)

    def __add__(self, other: "Vector") -> "Vector":
        return _quietly(np.add, self, other)

    def __sub__(self, other: "Vector") -> "Vector":
        return _quietly(np.subtract, self, other)

    def __mul__(self, other: "Vector") -> "Vector":
        return _quietly(np.multiply, self, other)

    def __truediv__(self, other: "Vector") -> "Vector":
        return _quietly(np.divide, self, other)

    def __and__(self, other: "Vector") -> "Vector":
        return Vector(self._bits & other._bits)

    def __xor__(self, other: "Vector") -> "Vector":
        return Vector(self._bits ^ other._bits)

    def __lshift__(self, bits: int) -> "Vector":
        return Vector(self._bits << np.uint32(bits))

    def __rshift__(self, bits: int) -> "Vector":
        return Vector(self._bits >> np.uint32(bits))

    def where_less(self, other: "Vector") -> "Vector":
        """A mask: every bit is set in the lanes that are less than the other's, and none in the rest."""
        return Vector(-(self._floats < other._floats).astype(np.int32))

    def where_equal(self, other: "Vector") -> "Vector":
        return Vector(-(self._floats == other._floats).astype(np.int32))

    def at_least(self, other: "Vector") -> "Vector":
        """The greater of each pair, or NaN if either is. 0.0 counts as greater than -0.0."""
        greater = _quietly(np.maximum, self, other)
        return Vector(np.where(self._floats == other._floats, self._bits & other._bits, greater._bits))

    def at_most(self, other: "Vector") -> "Vector":
        lesser = _quietly(np.minimum, self, other)
        return Vector(np.where(self._floats == other._floats, self._bits | other._bits, lesser._bits))

    def roots(self) -> "Vector":
        return _quietly(np.sqrt, self)

    def first_lane(self) -> float:
        return float(self._floats[0])

    def store_at(self, address: int, index: int) -> None:
        """Write it where `load_vector` would read it."""
        ctypes.memmove(address + 16 * index, self._floats.tobytes(), 16)


def spread(number: float) -> Vector:
    """One number in every lane."""
    return Vector(np.full(4, number, np.float32))


def load_spread(address: int) -> Vector:
    """The float at an address, in every lane."""
    return Vector(_items(address, 1, np.float32).repeat(4))


def load_vector(address: int, index: int) -> Vector:
    """One of the vectors that start at an address. A constant index costs nothing."""
    return Vector(_items(address + 16 * index, 4, np.float32))


def load_bytes(address: int) -> Vector:
    """Four unsigned bytes, as floats."""
    return Vector(_items(address, 4, np.uint8).astype(np.float32))


def load_shorts(address: int) -> Vector:
    """Four signed 16-bit integers, as floats."""
    return Vector(_items(address, 4, np.int16).astype(np.float32))


def load_int(address: int, index: int) -> int:
    """One of the signed 32-bit integers that start at an address."""
    return ctypes.c_int32.from_address(address + 4 * index).value


def store_int(address: int, index: int, number: int) -> None:
    ctypes.c_int32.from_address(address + 4 * index).value = number


def _items(address: int, count: int, kind: type[np.generic]) -> NDArray[Any]:
    return np.frombuffer(ctypes.string_at(address, count * np.dtype(kind).itemsize), kind)


def _quietly(operation: Callable[..., NDArray[Any]], *vectors: Vector) -> Vector:
    with np.errstate(all="ignore"):
        return Vector(operation(*(vector._floats for vector in vectors)))
