"""What the library asks of the compiler. `@c` gives a function's C; lower/intrinsics.py expands the others."""

from collections.abc import Callable, Iterable, Iterator
from typing import Any, Generic, NoReturn, TypeAlias, TypeVar

T = TypeVar("T")
F = TypeVar("F")

OMITTED: Any
"""As a default: the parameter may be left out, which `given` tells."""

def c(code: str) -> Callable[[F], F]: ...
def intrinsic(function: F) -> F: ...
def unchecked(definition: F) -> F:
    """Integer arithmetic in it wraps, and divides and shifts as C does."""

def any_order(definition: F) -> F:
    """Its answer does not depend on the order of the items, so it may be given a set."""

def inline(function: F) -> F:
    """Lower it inside its caller, so that its last statement may return an iterator."""

def seldom_called(function: F) -> F:
    """Keep it out of line."""

def compact(function: F) -> F:
    """Keep it out of line, and all that it calls too."""

def by_value(cls: F) -> F: ...

# Raw storage.

Byte: TypeAlias = int
CodePoint: TypeAlias = int
"""With Byte, an int that an Array stores in 8 or 32 bits."""

class Array(Generic[T]):
    def __getitem__(self, index: int) -> T: ...
    def __setitem__(self, index: int, item: T) -> None: ...

@c("NEW_ARRAY({result}, {count}, {site})")
def new_array(like: Array[T], count: int) -> Array[T]:
    """Unset items of the same type as those of `like`."""

@c("move_bytes(runtime, {to} + {at}, {source} + {start}, {count} * sizeof *{to})")
def move_items(to: Array[T], at: int, source: Array[T], start: int, count: int) -> None: ...
@c("__builtin_memset({array}, 0, {count} * sizeof *{array})")
def zero_items(array: Array[T], count: int) -> None: ...
@c("same_bytes({one}, {other}, {count} * sizeof *{one})")
def same_bits(one: Array[T], other: Array[T], count: int) -> bool: ...
@c("(uintptr_t){reference}")
def address(reference: Any) -> int: ...
@c("(void *)(uintptr_t){at}")
def bytes_at(at: int) -> Array[Byte]: ...
@c("*(uint8_t *)(uintptr_t){at}")
def load_byte(at: int) -> int: ...
@c("*(uint8_t *)(uintptr_t){at} = {byte}")
def store_byte(at: int, byte: int) -> None: ...
@c("*(Word *)(uintptr_t){address}")
def load_word(address: int) -> int: ...
@c("*(Word *)(uintptr_t){address} = {word}")
def store_word(address: int, word: int) -> None: ...
@c("(__builtin_prefetch({reference}), __builtin_prefetch((char *)({reference} + 1) - 1))")
def prefetch(reference: Any) -> None: ...
@c("__builtin_prefetch({array} + {index})")
def prefetch_item(array: Array[T], index: int) -> None: ...
@intrinsic
def call_foreign(function: int, *words: int) -> int: ...
@c("log_text(runtime, (Text *){text}, LOG_BYTES)")
def write_log(text: str) -> None: ...

# Numbers.

@c("(uint64_t){number} < (uint64_t){limit}")
def is_below(number: int, limit: int) -> bool:
    """`0 <= number < limit`."""

@c("(uint64_t){number} >> ({bits} & 63)")
def unsigned_shift_right(number: int, bits: int) -> int: ...
@c("(uint64_t){number} / (uint64_t){divisor}")
def unsigned_divide(number: int, divisor: int) -> int: ...
@c("__builtin_popcountll({number})")
def count_ones(number: int) -> int: ...
@c("{number} ? __builtin_clzll({number}) : 64")
def leading_zeros(number: int) -> int: ...
@c("{number} ? __builtin_ctzll({number}) : 64")
def trailing_zeros(number: int) -> int: ...
@c("(int64_t){real}")
def truncate(real: float) -> int:
    """Only for a float whose whole part fits an int."""

@c("__builtin_bit_cast(int64_t, (double){real})")
def float_bits(real: float) -> int: ...
@c("__builtin_bit_cast(double, (int64_t){bits})")
def float_from_bits(bits: int) -> float: ...
@c("__builtin_fabs({real})")
def magnitude(real: float) -> float: ...
@c("__builtin_copysign({real}, {sign})")
def with_sign(real: float, sign: float) -> float: ...
@c("__builtin_sqrt({real})")
def square_root(real: float) -> float: ...
@intrinsic
def as_int(value: Any) -> int:
    """An int, bool or IntEnum as an int."""

# Questions that are answered when the program is built.

@intrinsic
def given(argument: Any) -> bool: ...
@intrinsic
def is_iterator(value: Any) -> bool: ...
@intrinsic
def is_fixed_tuple(value: Any) -> bool: ...
@intrinsic
def is_short_tuple(value: Any) -> bool:
    """A fixed tuple to take apart item by item, because it has few or they differ in type."""

@intrinsic
def is_empty_tuple(value: Any) -> bool: ...
@intrinsic
def is_enum(value: Any) -> bool: ...
@intrinsic
def has_method(value: Any, name: str) -> bool: ...
@intrinsic
def same_class(one: Any, other: Any) -> bool: ...
@intrinsic
def same_type(one: Any, other: Any) -> bool: ...
@intrinsic
def can_order(one: Any, other: Any) -> bool: ...
@intrinsic
def refuse(message: str, *subjects: Any) -> NoReturn:
    """Refuse the program, with the subjects' types in place of each `{}`."""

# Objects.

@intrinsic
def same_object(one: Any, other: Any) -> bool:
    """`is` for two references of one type, and else False."""

@intrinsic
def operand(value: Any) -> Any:
    """The value as an operator sees it: not None, and an IntEnum or StrEnum as its value."""

@intrinsic
def blank(like: T) -> T:
    """A new object of the same type, with its fields zero."""

@intrinsic
def from_fields(kind: type[T], *fields: Any) -> T: ...
@intrinsic
def zeroed(kind: type[T]) -> T:
    """A value that must not be used."""

@intrinsic
def type_name(value: Any) -> str: ...
@intrinsic
def field_labels(record: Any, option: str) -> Any:
    """The names of the fields that have the option `compare` or `repr`, as a tuple."""

@intrinsic
def field_values(record: Any, option: str) -> Any: ...
@intrinsic
def field_of(record: Any, name: str) -> Any: ...
@intrinsic
def field_default(kind: Any, name: str) -> Any: ...
@intrinsic
def member_index(member: Any) -> int: ...
@intrinsic
def member_value(member: Any) -> Any: ...
@intrinsic
def member_names(enum: Any) -> tuple[str, ...]: ...
@intrinsic
def named_members(enum: Any) -> Any:
    """The member that each of `member_names` stands for."""

@intrinsic
def json_codec(value_or_type: Any) -> Any: ...

# Built-ins.

@intrinsic
def enumerate(iterable: Iterable[T], start: int = 0) -> Iterator[tuple[int, T]]: ...
@intrinsic
def zip(*iterables: Any, strict: bool = False) -> Any: ...
@intrinsic
def iter(items: Iterable[T]) -> Iterator[T]: ...
@intrinsic
def len(sized: Any) -> int: ...
@intrinsic
def hash(value: Any) -> int: ...
@intrinsic
def isinstance(value: Any, classes: Any) -> bool: ...
@intrinsic
def min(*values: Any, key: Any = None, default: Any = ...) -> Any: ...
@intrinsic
def max(*values: Any, key: Any = None, default: Any = ...) -> Any: ...
