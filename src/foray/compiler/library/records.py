"""The methods that tuples, dataclasses and enums have without writing them. `self` is the user's value."""

from enum import Enum
from typing import Any

from foray.compiler.library.comparing import is_same_item
from foray.compiler.library.exact_hashing import Hashable
from foray.compiler.library.hashing import hash_of
from foray.compiler.library.intrinsics import (
    can_order,
    field_labels,
    field_values,
    intrinsic,
    is_dataclass,
    is_empty_tuple,
    is_fixed_tuple,
    is_short_tuple,
    member_index,
    member_names,
    member_value,
    named_members,
    record_name,
    refuse,
    same_class,
    shows_as_value,
    type_name,
)
from foray.compiler.library.printing import to_repr, to_str


def _precedes(one: Any, other: Any, or_equal: Any) -> bool:
    """`<` between fixed tuples, or `<=` if `or_equal` is not None."""
    if not is_fixed_tuple(other):
        refuse("a tuple cannot be ordered against {}; convert one of them", other)
    if is_empty_tuple(one) or is_empty_tuple(other):
        return len(one) < len(other) or (or_equal is not None and len(one) == len(other))
    if not is_short_tuple(one):
        return bool(tuple(one) < other if or_equal is None else tuple(one) <= other)
    if is_same_item(one[0], other[0]):
        return _precedes(one[1:], other[1:], or_equal)
    return _ordered_if_possible(one[0], other[0], or_equal)


def _ordered_if_possible(one: Any, other: Any, or_equal: Any) -> bool:
    """A heap of (cost, count, node) never compares nodes, so it is an error only if one is ever asked to."""
    if not can_order(one, other):
        raise TypeError("~these items of two tuples are not equal, and cannot be ordered")
    return bool(one < other if or_equal is None else one <= other)


def _shown(values: Any, labels: Any) -> str:
    if is_empty_tuple(values):
        return ""
    first = to_repr(values[0]) if labels is None else f"{labels[0]}={values[0]!r}"
    if is_empty_tuple(values[1:]):
        return first
    return f"{first}, {_shown(values[1:], None if labels is None else labels[1:])}"


class TupleMethods:
    def __lt__(self: Any, other: Any) -> bool:
        return _precedes(self, other, None)

    def __le__(self: Any, other: Any) -> bool:
        return _precedes(self, other, True)

    def index(self: Any, value: Any, start: Any = 0, stop: Any = None) -> int:
        return tuple(self).index(value, start, stop)

    def count(self: Any, value: Any) -> int:
        return tuple(self).count(value)

    def __repr__(self: Any) -> str:
        if not is_short_tuple(self):
            return to_repr(tuple(self))
        return f"({_shown(self, None)}{',' if len(self) == 1 else ''})"


class Printed:
    def __repr__(self: Any) -> str:
        return f"{record_name(self)}({_shown(field_values(self, 'repr'), field_labels(self, 'repr'))})"


class NamedTupleMethods(Printed):
    def __gt__(self: Any, other: Any) -> bool:
        """Its own, since the class may define `__lt__` otherwise."""
        return _precedes(other, self, None) if is_fixed_tuple(other) else other < tuple(self)

    @property
    def _fields(self: Any) -> Any:
        return field_labels(self, "init")

    def _asdict(self: Any) -> Any:
        return dict(zip(self._fields, self, strict=True))

    @classmethod
    def _make(cls: Any, iterable: Any) -> Any:
        return cls(*iterable)

    @intrinsic
    def _replace(*changes: Any) -> Any: ...


class Compared:
    def __eq__(self: Any, other: Any) -> Any:
        if not same_class(self, other):
            return NotImplemented
        return field_values(self, "compare") == field_values(other, "compare")


class Ordered:
    def __lt__(self: Any, other: Any) -> bool:
        return bool(field_values(self, "compare") < _alike(self, other))

    def __le__(self: Any, other: Any) -> bool:
        return bool(field_values(self, "compare") <= _alike(self, other))


def _alike(record: Any, other: Any) -> Any:
    if not same_class(record, other):
        refuse("{} cannot be ordered against {}; compare their fields", record, other)
    return field_values(other, "compare")


class Hashed(Hashable):
    def _hashed_parts(self: Any) -> Any:
        return field_values(self, "compare")

    def _quick_hash(self: Any) -> int:
        return hash_of(field_values(self, "compare"))


class EnumMethods:
    @property
    def name(self: Any) -> str:
        return member_names(self)[member_index(self)]

    @property
    def value(self: Any) -> Any:
        return member_value(self)

    def __str__(self: Any) -> str:
        return to_str(member_value(self)) if shows_as_value(self) else f"{type_name(self)}.{self.name}"

    def __repr__(self: Any) -> str:
        return f"<{type_name(self)}.{self.name}: {self.value!r}>"


def member_valued(enum: Any, value: Any) -> Any:
    for member in enum:
        if member == value or member.value == value:
            return member
    raise ValueError(f"{value!r} is not a valid {enum.__name__}")


def member_named(enum: Any, name: str) -> Any:
    for known, member in zip(member_names(enum), named_members(enum), strict=False):
        if known == name:
            return member
    raise KeyError(name)


def members_by_name(enum: Any) -> Any:
    return dict(zip(member_names(enum), named_members(enum), strict=True))


def asdict(record: Any) -> Any:
    values = field_values(record, "any")
    return {name: _plain(value, True) for name, value in zip(field_labels(record, "any"), values, strict=True)}


def astuple(record: Any) -> Any:
    return tuple(_plain(value, None) for value in field_values(record, "any"))


def _plain(value: Any, as_dict: Any) -> Any:
    """A copy with each dataclass in it as a dict, or as a tuple if `as_dict` is None."""
    if is_dataclass(value):
        return astuple(value) if as_dict is None else asdict(value)
    if type(value) is list:
        return [_plain(item, as_dict) for item in value]
    if type(value) is tuple:
        return tuple(_plain(item, as_dict) for item in value)
    if type(value) is dict:
        return {key: _plain(item, as_dict) for key, item in value.items()}
    if not (value is None or isinstance(value, (int, float, str, bytes, Enum))):
        refuse("asdict() and astuple() do not compile for a field that is {}; build the result yourself", value)
    return value
