"""The hashes of the sandboxed CPython, which have 32 bits and a fixed seed."""

from enum import Enum
from typing import Any

from foray.compiler.library.hashing import SPREAD, hash_of
from foray.compiler.library.intrinsics import (
    as_int,
    float_bits,
    halt,
    has_method,
    has_users_method,
    hashes_by_address,
    is_below,
    is_empty_tuple,
    is_short_tuple,
    magnitude,
    operand,
    refuse,
    unchecked,
)

MODULUS = 2**31 - 1
LOW_32 = 2**32 - 1
NONE_HASH = 0xFCA86420 - 2**32
INFINITY_HASH = 314159
XX_PRIMES = (2654435761, 2246822519, 374761393)

_has_used_address: bool = False


def note_address_used() -> None:
    """From now on a hash, or the order of a set, may depend on where CPython happens to put an object."""
    global _has_used_address
    _has_used_address = True


def expect_no_address_used() -> None:
    if _has_used_address:
        halt(NotImplementedError, "a hash or a set's order may depend on an object's address; use a list or a dict")


def hash(value: Any, /) -> int:
    if hashes_by_address(value):
        refuse("the hash of {} depends on an address; give its class a `__hash__`", value)
    result = exact_hash(value)
    expect_no_address_used()
    return result


def inner_hash(value: Any) -> int:
    """`hash` inside a `__hash__`, where an address does no harm unless a set's order is seen."""
    if hashes_by_address(value):
        note_address_used()
    return exact_hash(value)


@unchecked
def _signed(bits: int, for_minus_one: int = -2) -> int:
    """To CPython, a hash of -1 would mean an error."""
    result = bits << 32 >> 32
    return for_minus_one if result == -1 else result


@unchecked
def _of_int(number: int) -> int:
    return number if is_below(number, MODULUS) else _signed(number % MODULUS)


@unchecked
def _of_float(real: float) -> int:
    """Its value modulo a prime, to which two to the 31st is one."""
    bits = float_bits(magnitude(real))
    if real != real:
        note_address_used()
    biased, fraction = bits >> 52, bits & ((1 << 52) - 1)
    size = ((fraction + (1 << 52 if biased else 0)) % MODULUS << (max(biased, 1) + 31 * 35 - 1075) % 31) % MODULUS
    size = INFINITY_HASH if biased == 0x7FF else size
    return _signed(-size if real < 0 else size)


@unchecked
def _of_text(text: Any) -> int:
    """FNV, over blocks of four bytes and then the last one to four singly. A str takes 1, 2 or 4 bytes a character."""
    every = 0
    for index in range(text.used):
        every |= text.items[index]
    if every > 0xFF:
        width = 2 if every <= 0xFFFF else 4
        return _of_text(bytes(text.items[at // width] >> at % width * 8 & 0xFF for at in range(width * text.used)))
    items, whole = text.items, text.used - 1 & -4
    total = items[0] << 7 if text.used else 0
    for at in range(0, whole, 4):
        total = 1000003 * total ^ (items[at] | items[at + 1] << 8 | items[at + 2] << 16 | items[at + 3] << 24)
    for at in range(max(whole, 0), text.used):
        total = 1000003 * total ^ items[at]
    return _signed(total ^ text.used)


@unchecked
def _with_items(total: int, items: Any) -> int:
    if is_empty_tuple(items):
        return total
    if is_short_tuple(items):
        total = total + exact_hash(items[0]) * XX_PRIMES[1] & LOW_32
        return _with_items((total << 13 | total >> 19) * XX_PRIMES[0], items[1:])
    for item in items:
        total = _with_items(total, (item,))
    return total


@unchecked
def _of_frozenset(members: Any) -> int:
    total = (len(members) + 1) * 1927868237
    for item in members._unseen():
        part = exact_hash(item)
        total ^= (part ^ 89869747 ^ part << 16) * 3644798167
    total &= LOW_32
    return _signed((total ^ total >> 11 ^ total >> 25) * 69069 + 907133923, 590923713)


@unchecked
def exact_hash(value: Any) -> int:
    if value is None:
        return NONE_HASH
    if has_users_method(value, "__hash__"):
        number = as_int(value.__hash__())
        return _signed(number) if number == number << 32 >> 32 else _of_int(number)
    if isinstance(value, int):
        return _of_int(as_int(value))
    if isinstance(value, float):
        return _of_float(value)
    if isinstance(value, tuple):
        return _signed(_with_items(XX_PRIMES[2], value) + (len(value) ^ XX_PRIMES[2] ^ 3527539), 1546275796)
    if isinstance(value, Enum):
        return _of_text(operand(value) if isinstance(value, str) else value.name)
    if not has_method(value, "__hash__"):
        return _signed(hash_of(value) * SPREAD >> 32)
    if isinstance(value, str | bytes):
        return _of_text(value)
    if isinstance(value, frozenset):
        return _of_frozenset(value)
    return exact_hash(value._hashed_parts())


class Hashable:
    """A class of the library that can be a key. It has `_quick_hash`, and `exact_hash` knows it."""

    def __hash__(self: Any) -> int:
        return inner_hash(self)
