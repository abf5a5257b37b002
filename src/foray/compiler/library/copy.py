"""The `copy` module."""

from dataclasses import replace
from typing import Any, TypeVar

from foray.compiler.library.intrinsics import (
    address,
    blank,
    copy_fields,
    has_method,
    is_empty_tuple,
    is_plain_object,
    is_short_tuple,
    object_at,
    refuse,
)

__all__ = ["copy", "deepcopy", "replace"]

T = TypeVar("T")


def copy(x: T) -> T:
    return _shallow(x)


def _blank(x: Any) -> Any:
    """CPython's `copy` asks these methods how to make and fill a copy."""
    if has_method(x, "__getstate__") or has_method(x, "__setstate__"):
        refuse("copying {} by its state does not compile; write `__copy__` or `__deepcopy__`", x)
    if has_method(x, "__reduce__") or has_method(x, "__reduce_ex__"):
        refuse("copying {} by `__reduce__` does not compile; write `__copy__` or `__deepcopy__`", x)
    return blank(x)


def _shallow(x: Any) -> Any:
    if has_method(x, "__copy__"):
        return x.__copy__()
    if is_plain_object(x):
        result = _blank(x)
        copy_fields(x, result, lambda value: value)
        return result
    return x.copy() if has_method(x, "copy") else x


def deepcopy(x: T, memo: Any = None) -> T:
    return _deep(x, dict[int, int]() if memo is None else memo)


def _deep(x: Any, memo: dict[int, int]) -> Any:
    """`memo` has the address of each copy, by that of the original. The copies that are under way keep them alive."""
    if isinstance(x, tuple):
        return _of_tuple(x, memo)
    if not (is_plain_object(x) or has_method(x, "copy")):
        return x
    if address(x) in memo:
        return object_at(x, memo[address(x)])
    result = x.__deepcopy__(memo) if has_method(x, "__deepcopy__") else _emptied(x)
    memo[address(x)] = address(result)
    if has_method(x, "__deepcopy__"):
        return result
    if is_plain_object(x):
        copy_fields(x, result, lambda value: _deep(value, memo))
    elif isinstance(x, dict):
        for key, value in x.items():
            result[_deep(key, memo)] = _deep(value, memo)
    elif isinstance(x, frozenset):
        for item in result._taken_from(x):
            result._add(_deep(item, memo))
    else:
        for item in x:
            result.append(_deep(item, memo))
    return result


def _emptied(x: Any) -> Any:
    if is_plain_object(x) or isinstance(x, frozenset | list):
        return _blank(x)
    result = x.copy()
    result.clear()
    return result


def _of_tuple(items: Any, memo: dict[int, int]) -> Any:
    if not is_short_tuple(items):
        return tuple(_deep(item, memo) for item in items)
    if has_method(items, "_make"):
        return items._make(_of_tuple(items[:], memo))
    return () if is_empty_tuple(items) else (_deep(items[0], memo), *_of_tuple(items[1:], memo))
