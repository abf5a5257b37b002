"""The `array` module. An array holds ints or floats as a list does, and checks each against its type code."""

import struct
from collections.abc import Iterable
from typing import Any, NoReturn, Self, TypeVar

from foray.compiler.library.floats import to_float
from foray.compiler.library.intrinsics import Written, as_int, blank, inline, is_constant_among, unchecked, zeroed
from foray.compiler.library.lists import Growing
from foray.compiler.library.struct import as_single, size_of

__all__ = ["array"]

T = TypeVar("T")


@unchecked
class array(Growing[T]):
    code: str
    lowest: int
    highest: int

    @staticmethod
    @inline
    def _convert(typecode: Written, initializer: Any = (), /) -> Any:
        result = blank(zeroed(array[float] if is_constant_among(typecode, "fd") else array[int]))
        result._set_code(typecode)
        if isinstance(initializer, bytes):
            result.frombytes(initializer)
        else:
            result.extend(initializer)
        return result

    def _set_code(self, code: str) -> None:
        bits = min(8 * size_of(code) - code.islower(), 63)
        self.code, self.lowest, self.highest = code, -1 << bits if code.islower() else 0, (1 << bits) - 1

    @staticmethod
    def _miss() -> NoReturn:
        raise IndexError("~array index out of range")

    def _sized(self, count: int) -> Self:
        result = super()._sized(count)
        result.code, result.lowest, result.highest = self.code, self.lowest, self.highest
        return result

    def _stored(self: Any, item: Any) -> Any:
        if isinstance(zeroed(T), float):
            return as_single(to_float(item)) if self.highest < 2**32 else to_float(item)
        if not self.lowest <= as_int(item) <= self.highest:
            raise OverflowError("~the number does not fit the array's type code")
        return as_int(item)

    def append(self, item: Any, /) -> None:
        super().append(self._stored(item))

    def insert(self, index: Any, item: Any, /) -> None:
        super().insert(index, self._stored(item))

    def __setitem__(self, index: Any, item: Any, /) -> None:
        self.items[self._changed_at(index)] = self._stored(item)

    def extend(self, iterable: Iterable[Any], /) -> None:
        for item in list(iterable):
            self.append(item)

    def fromlist(self, items: Any, /) -> None:
        self.extend(items)

    def frombytes(self, data: Any, /) -> None:
        self.extend(struct.unpack(f"{len(data) // self.itemsize}{self.code}", data))

    def tobytes(self) -> bytes:
        return struct.pack(f"{self.used}{self.code}", *self)

    def tolist(self) -> list[T]:
        return list[T](self)

    @property
    def typecode(self) -> str:
        return self.code

    @property
    def itemsize(self) -> int:
        return size_of(self.code)

    def __add__(self, other: Any) -> Self:
        if self.code != other.code:
            raise TypeError("bad argument type for built-in operation")
        return self._joined(other)

    def __repr__(self) -> str:
        return f"array({self.code!r}, {self.tolist()})" if self.used else f"array({self.code!r})"
