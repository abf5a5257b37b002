"""Quick hashes for the keys of dicts, and of sets whose order nothing sees. Equal values hash alike."""

from enum import Enum
from typing import Any, NoReturn

from foray.compiler.library.intrinsics import (
    address,
    as_int,
    float_bits,
    has_method,
    has_users_method,
    is_empty_tuple,
    is_fixed_tuple,
    is_short_tuple,
    member_index,
    operand,
    truncate,
    type_name,
    unchecked,
    unsigned_shift_right,
)

# Odd, with its bits spread evenly, so that multiplying by it carries every bit into the high ones.
SPREAD = 0x2545F4914F6CDD1D


@unchecked
def mixed(total: int, part: int) -> int:
    return (total ^ unsigned_shift_right(total, 29)) * SPREAD + part


def hash_of(value: Any) -> int:
    if value is None:
        return SPREAD
    if isinstance(value, int):
        return as_int(value)
    if isinstance(value, float):
        return truncate(value) if -(2.0**63) <= value < 2.0**63 and truncate(value) == value else float_bits(value)
    if has_users_method(value, "__hash__"):
        return as_int(value.__hash__())
    if is_fixed_tuple(value):
        return _hash_of_tuple(value, 0)
    if isinstance(value, Enum):
        return hash_of(operand(value)) if isinstance(value, str) else member_index(value)
    if has_method(value, "__hash__"):
        return value._quick_hash()
    if has_method(value, "__eq__"):
        unhashable(value)
    return address(value)


def expect_key(key: Any, role: str) -> None:
    if isinstance(key, list | dict | set) and not has_method(key, "__hash__"):
        raise TypeError(f"cannot use '{type_name(key)}' as a {role} (unhashable type: '{type_name(key)}')")


def unhashable(value: Any) -> NoReturn:
    raise TypeError(f"~unhashable type: '{type_name(value)}'; a key must be a value that cannot change")


def _hash_of_tuple(items: Any, total: int) -> int:
    if is_empty_tuple(items):
        return total
    if is_short_tuple(items):
        return _hash_of_tuple(items[1:], mixed(total, hash_of(items[0])))
    for item in items:
        total = mixed(total, hash_of(item))
    return total
