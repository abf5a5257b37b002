"""What the library asks of the compiler. back/primitives.py has the C of a `@primitive`; lower/ expands the rest."""

from collections.abc import Callable, Iterable, Iterator
from typing import Any, Generic, NoReturn, TypeAlias, TypeVar

T = TypeVar("T")
F = TypeVar("F")

OMITTED: Any
"""As a default: the parameter may be left out, which `given` tells."""

Forwarded: TypeAlias = Any
"""For `**named` that is only passed on with `**`, so that each keyword keeps its own type."""
Written: TypeAlias = str
"""A parameter of an inlined function that stays a constant, if its argument is one."""

def primitive(function: F) -> F: ...
def intrinsic(function: F) -> F:
    """lower/ expands it, as it does the functions here."""

def unchecked(definition: F) -> F:
    """Integer arithmetic in it wraps, and divides and shifts as C does."""

def in_range(function: F) -> F:
    """Its indices into lists and bytearrays are not tested."""

def inline(function: F) -> F:
    """Lower it inside its caller, so that it may return an iterator that exists only as code."""

def seldom_called(function: F) -> F:
    """Keep it out of line."""

def only_grows(function: F) -> F:
    """Keep it out of line. It leaves less garbage than it keeps, so a loop that calls it need not collect any."""

def compact(function: F) -> F:
    """Keep it out of line, and all that it calls too."""

def by_value(cls: F) -> F: ...
def named(name: str) -> Callable[[F], F]:
    """The name that the class shows, if that is not its own in lower case."""

def total_ordering(cls: F) -> F: ...
def cached_property(method: F) -> F: ...

# Raw storage.

Byte: TypeAlias = int
CodePoint: TypeAlias = int
"""With Byte, an int that an Array stores in 8 or 32 bits."""

class Array(Generic[T]):
    def __getitem__(self, index: int) -> T: ...
    def __setitem__(self, index: int, item: T) -> None: ...

@primitive
def new_array(like: Array[T], count: int) -> Array[T]:
    """Unset items of the same type as those of `like`."""

@primitive
def move_items(to: Array[T], at: int, source: Array[T], start: int, count: int) -> None: ...
@primitive
def zero_items(array: Array[T], count: int) -> None: ...
@primitive
def fill_items(array: Array[T], count: int, source: Array[T]) -> None:
    """Set all the items of a new array to the first of another."""

@primitive
def same_bits(one: Array[T], other: Array[T], count: int) -> bool: ...
@primitive
def address(reference: Any) -> int: ...
@primitive
def bytes_at(at: int) -> Array[Byte]: ...
@primitive
def load_byte(at: int) -> int: ...
@primitive
def store_byte(at: int, byte: int) -> None: ...
@primitive
def load_i32(address: int, offset: int) -> int: ...
@primitive
def store_i32(address: int, offset: int, number: int) -> None: ...
@primitive
def ask_foreign(function: int, context: int, address: int) -> bool: ...
@primitive
def load_word(address: int) -> int: ...
@primitive
def store_word(address: int, word: int) -> None: ...
@primitive
def prefetch(reference: Any) -> None: ...
@primitive
def prefetch_item(array: Array[T], index: int) -> None: ...
def call_foreign(function: int, *words: int) -> int: ...
@primitive
def write_log(text: str) -> None: ...
@primitive
def side_seed(index: int) -> int:
    """One of the words that the host gave to `foray_seed`, or 0."""

@primitive
def allow_depth(added: int) -> None:
    """Let calls go that much deeper than usual."""

@primitive
def fuel_left() -> int: ...
@primitive
def embedded_files() -> int:
    """The address of the files that were given to the compiler."""

# Numbers.

@primitive
def is_below(number: int, limit: int) -> bool:
    """`0 <= number < limit`."""

@primitive
def not_negative(number: int) -> int:
    """The number, with a promise that helps to drop checks."""

@primitive
def unsigned_shift_right(number: int, bits: int) -> int: ...
@primitive
def unsigned_divide(number: int, divisor: int) -> int: ...
@primitive
def count_ones(number: int) -> int: ...
@primitive
def leading_zeros(number: int) -> int: ...
@primitive
def truncate(real: float) -> int:
    """Only for a float whose whole part fits an int."""

@primitive
def float_bits(real: float) -> int: ...
@primitive
def float_from_bits(bits: int) -> float: ...
@primitive
def magnitude(real: float) -> float: ...
@primitive
def with_sign(real: float, sign: float) -> float: ...
@primitive
def square_root(real: float) -> float: ...
def as_int(value: Any) -> int:
    """An int, bool or IntEnum as an int."""

# Questions that are answered when the program is built.

def given(argument: Any) -> bool: ...
def has_one_type(value: Any) -> bool: ...
def is_generator(value: Any) -> bool:
    """An iterator that ends without raising StopIteration."""

def has_result(generator: Any) -> bool:
    """Whether it may return something other than None."""

def shows_as_value(member: Any) -> bool: ...
def is_fixed_tuple(value: Any) -> bool: ...
def is_short_tuple(value: Any) -> bool:
    """A fixed tuple to take apart item by item, because it has few or they differ in type."""

def is_empty_tuple(value: Any) -> bool: ...
def is_plain_object(value: Any) -> bool:
    """An object on the heap whose class is not the library's."""

def has_method(value: Any, name: str) -> bool: ...
def has_users_method(value: Any, name: str) -> bool: ...
def hashes_by_address(value: Any) -> bool: ...
def can_tie(value: Any) -> bool:
    """Whether two values of its type may differ although neither is less."""

def has_loose_order(items: Any, is_ranked: Any) -> bool:
    """Whether `<` on an array's items, or on their first parts if `is_ranked`, is the user's own or that of sets."""

def is_caught(exception: Any) -> bool: ...
def note(value: Any, fact: str) -> None:
    """Make `is_noted` true throughout the program, for values whose types have the same arguments."""

def is_noted(value: Any, fact: str) -> bool: ...
def is_constant_among(text: str, letters: str) -> bool: ...
def same_class(one: Any, other: Any) -> bool: ...
def same_type(one: Any, other: Any) -> bool: ...
def can_order(one: Any, other: Any) -> bool: ...
def refuse(message: str, *subjects: Any) -> NoReturn:
    """Refuse the program, with the subjects' types in place of each `{}`."""

def halt(exception: Any, message: str) -> NoReturn:
    """Stop with an error that nothing can catch, where CPython would have gone on."""

# Generators.

def resume(generator: Any, sent: Any) -> Any:
    """A tuple of its next item, or None."""

def throw_into(generator: Any, error: Any) -> Any: ...
def returned(generator: Any) -> Any: ...
def state_of(generator: Any) -> int:
    """0 before it starts, and positive while it waits at a `yield`."""

def set_state(generator: Any, state: int) -> None: ...

# Objects.

def same_object(one: Any, other: Any) -> bool:
    """`is` for two references of one type, and else False."""

def operand(value: Any) -> Any:
    """The value as an operator sees it: an IntEnum or StrEnum as its value."""

def blank(like: T) -> T:
    """A new object of the same type, with its fields zero."""

def object_at(like: T, address: int) -> T: ...
def copy_fields(source: T, target: T, copier: Any) -> None:
    """Set each field of the target to `copier` of the source's, if that is set."""

def from_fields(kind: type[T], *fields: Any) -> T: ...
def zeroed(kind: type[T]) -> T:
    """A value that must not be used."""

def type_name(value: Any) -> str: ...
def record_name(record: Any) -> str:
    """What starts its `repr`."""

def is_dataclass(value: Any) -> bool: ...
def held_class(holder: Any) -> Any:
    """The container that a user's class is built on."""

def class_title(value: Any) -> str | None:
    """The `repr` of a class, and None for anything else."""

def field_labels(record: Any, option: str) -> Any:
    """The names of the fields that have the option `compare`, `repr` or `init`, as a tuple."""

def field_values(record: Any, option: str) -> Any: ...
def field_of(record: Any, name: str) -> Any: ...
def copyable(value: Any) -> Any:
    """If it is a list, and another type of list is needed, a copy will do."""

def field_default(kind: Any, name: str) -> Any: ...
def member_index(member: Any) -> int: ...
def member_value(member: Any) -> Any: ...
def member_names(enum: Any) -> tuple[str, ...]: ...
def named_members(enum: Any) -> Any:
    """The member that each of `member_names` stands for."""

def json_codec(value_or_type: Any) -> Any: ...

# Built-ins.

def enumerate(iterable: Iterable[T], start: int = 0) -> Iterator[tuple[int, T]]: ...
def zip(*iterables: Any, strict: bool = False) -> Any: ...
def iter(items: Iterable[T], sentinel: Any = OMITTED, /) -> Iterator[T]: ...
def len(sized: Any, /) -> int: ...
def hash(value: Any) -> int: ...
def isinstance(value: Any, classes: Any, /) -> bool: ...
def issubclass(cls: Any, classes: Any, /) -> bool: ...
def callable(value: Any, /) -> bool: ...
def hasattr(owner: Any, name: Any, /) -> bool: ...
def getattr(owner: Any, name: Any, default: Any = OMITTED, /) -> Any: ...
def setattr(owner: Any, name: Any, value: Any, /) -> None: ...
def min(*values: Any, key: Any = None, default: Any = ...) -> Any: ...
def max(*values: Any, key: Any = None, default: Any = ...) -> Any: ...
