"""The `operator` module. front/derived_source.py adds a function for each operator."""

from typing import Any

from foray.compiler.library import numbers
from foray.compiler.library.intrinsics import is_empty_tuple

RAISES_AS_OPERATORS_DO = True


def itemgetter(*keys: Any) -> Any:
    return lambda items: items[keys[0]] if is_empty_tuple(keys[1:]) else tuple(items[key] for key in keys)


abs = numbers.abs_of
pow = numbers.pow
