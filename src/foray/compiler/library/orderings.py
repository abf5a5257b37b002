"""What `@total_ordering` makes of a class's one comparison. front/derived_source.py adds the classes."""

from typing import Any


def _unless(answer: Any, is_reversed: bool, self: Any, other: Any, equal: Any) -> Any:
    """The answer or its reverse; and for two values that are equal, `equal` unless that is None."""
    if answer is NotImplemented:
        return answer
    holds = bool(answer) != is_reversed
    if equal is None or holds == equal:
        return holds
    return bool(self == other) if equal else bool(self != other)
