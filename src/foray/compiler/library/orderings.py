"""What `@total_ordering` gives a class, from the one comparison that it has."""

from typing import Any


def _unless(answer: Any, is_reversed: bool, self: Any, other: Any, equal: Any) -> Any:
    """The answer or its reverse; and for two values that are equal, `equal` unless that is None."""
    if answer is NotImplemented:
        return answer
    holds = bool(answer) != is_reversed
    if equal is None or holds == equal:
        return holds
    return bool(self == other) if equal else bool(self != other)


class FromLess:
    def __gt__(self: Any, other: Any) -> Any:
        return _unless(self.__lt__(other), True, self, other, False)

    def __le__(self: Any, other: Any) -> Any:
        return _unless(self.__lt__(other), False, self, other, True)

    def __ge__(self: Any, other: Any) -> Any:
        return _unless(self.__lt__(other), True, self, other, None)


class FromAtMost:
    def __ge__(self: Any, other: Any) -> Any:
        return _unless(self.__le__(other), True, self, other, True)

    def __lt__(self: Any, other: Any) -> Any:
        return _unless(self.__le__(other), False, self, other, False)

    def __gt__(self: Any, other: Any) -> Any:
        return _unless(self.__le__(other), True, self, other, None)


class FromGreater:
    def __lt__(self: Any, other: Any) -> Any:
        return _unless(self.__gt__(other), True, self, other, False)

    def __ge__(self: Any, other: Any) -> Any:
        return _unless(self.__gt__(other), False, self, other, True)

    def __le__(self: Any, other: Any) -> Any:
        return _unless(self.__gt__(other), True, self, other, None)


class FromAtLeast:
    def __le__(self: Any, other: Any) -> Any:
        return _unless(self.__ge__(other), True, self, other, True)

    def __gt__(self: Any, other: Any) -> Any:
        return _unless(self.__ge__(other), False, self, other, False)

    def __lt__(self: Any, other: Any) -> Any:
        return _unless(self.__ge__(other), True, self, other, None)
