"""range, and the built-ins that give or take iterators."""

from typing import Any, NoReturn

from foray.compiler.library.dict_views import BackwardsView, View
from foray.compiler.library.exact_hashing import Hashable
from foray.compiler.library.hashing import hash_of
from foray.compiler.library.intrinsics import (
    OMITTED,
    as_int,
    by_value,
    from_fields,
    given,
    halt,
    has_method,
    inline,
    is_empty_tuple,
    is_fixed_tuple,
    same_class,
    type_name,
    unchecked,
    unsigned_divide,
)
from foray.compiler.library.sequences import Backwards, checked_index, slice_bounds


@unchecked
@by_value
class Range(Hashable):
    first: int
    end: int
    stride: int

    @staticmethod
    def _convert(start: Any, stop: Any = OMITTED, step: Any = 1, /) -> "Range":
        if not given(stop):
            return from_fields(Range, 0, as_int(start), 1)
        if step == 0:
            raise ValueError("range() arg 3 must not be zero")
        return from_fields(Range, as_int(start), as_int(stop), as_int(step))

    @staticmethod
    def _miss() -> NoReturn:
        raise IndexError("range object index out of range")

    def _hashed_parts(self) -> Any:
        return len(self), self.first if self else None, self.stride if len(self) > 1 else None

    def _quick_hash(self) -> int:
        return hash_of(self._hashed_parts())

    @property
    def start(self) -> int:
        return self.first

    @property
    def stop(self) -> int:
        return self.end

    @property
    def step(self) -> int:
        return self.stride

    def _start(self) -> int:
        return self.first

    def _step(self, number: int) -> tuple[int, int] | None:
        end, stride = self.end, self.stride
        if (stride > 0 and number >= end) or (stride <= 0 and number <= end):
            return None
        following = number + stride
        if stride != 1 and stride != -1 and (following < number) != (stride < 0):
            return end, number
        return following, number

    def __len__(self) -> int:
        low, high = (self.first, self.end) if self.stride > 0 else (self.end, self.first)
        count = unsigned_divide(high - low - 1, max(self.stride, -self.stride)) + 1 if low < high else 0
        if count < 0:
            halt(OverflowError, "the range is too long")
        return count

    def __getitem__(self, index: Any) -> int:
        return self.first + checked_index(index, len(self), Range) * self.stride

    def _get_slice(self, start: Any, stop: Any, step: Any) -> "Range":
        first, end, stride = slice_bounds(start, stop, step, len(self))
        return from_fields(
            Range, self.first + first * self.stride, self.first + end * self.stride, stride * self.stride
        )

    def __contains__(self, number: Any) -> bool:
        if not isinstance(number, int):
            return any(item == number for item in self)
        inside = self.first <= number < self.end if self.stride > 0 else self.end < number <= self.first
        return inside and (self.stride == -1 or (number - self.first) % self.stride == 0)

    def index(self, number: int, /) -> int:
        if number not in self:
            raise ValueError("range.index(x): x not in range")
        return len(range(self.first, number, self.stride))

    def count(self, number: Any, /) -> int:
        return int(number in self)

    def __eq__(self: Any, other: Any) -> bool:
        return same_class(self, other) and self._hashed_parts() == other._hashed_parts()

    def __repr__(self) -> str:
        return f"range({self.first}, {self.end}{f', {self.stride}' if self.stride != 1 else ''})"


@inline
def reversed(sequence: Any, /) -> Any:
    if has_method(sequence, "__reversed__"):
        return sequence.__reversed__()
    if not (is_fixed_tuple(sequence) or has_method(sequence, "__getitem__") or isinstance(sequence, View | type)):
        raise TypeError(f"'{type_name(sequence)}' object is not reversible")
    return iter(_backwards(sequence))


def _backwards(sequence: Any) -> Any:
    if isinstance(sequence, dict):
        return BackwardsView(sequence.keys())
    if isinstance(sequence, View):
        return BackwardsView(sequence)
    return Backwards(sequence if is_fixed_tuple(sequence) or has_method(sequence, "__getitem__") else list(sequence))


@inline
def map(function: Any, iterable: Any, /, *more: Any, strict: bool = False) -> Any:
    if not is_fixed_tuple(more) or not is_empty_tuple(more):
        return (function(*items) for items in zip(iterable, *more, strict=strict))
    return (function(item) for item in iterable)


@inline
def filter(function: Any, iterable: Any, /) -> Any:
    return (item for item in iterable if (item if function is None else function(item)))
