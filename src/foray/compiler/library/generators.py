"""The methods of a generator, and the iterators that exist as objects."""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any, Generic, TypeVar

from foray.compiler.library.intrinsics import (
    OMITTED,
    by_value,
    given,
    halt,
    has_method,
    has_result,
    is_generator,
    refuse,
    resume,
    returned,
    set_state,
    state_of,
    throw_into,
    type_name,
)

T = TypeVar("T")

FINISHED = -2
LENT = -3

_unfinished: int = 0


def _item_of(generator: Any, step: Any) -> Any:
    if step is not None:
        return step[0]
    result = returned(generator)
    if result is None:
        raise StopIteration
    raise StopIteration(result)


class GeneratorMethods:
    def __iter__(self: Any) -> Any:
        return self

    def __next__(self: Any) -> Any:
        return _item_of(self, resume(self, None))

    def send(self: Any, value: Any, /) -> Any:
        if value is not None and state_of(self) == 0:
            raise TypeError("can't send non-None value to a just-started generator")
        return _item_of(self, resume(self, value))

    def throw(self: Any, error: Any, /) -> Any:
        error = error() if isinstance(error, type) else error
        if FINISHED <= state_of(self) <= 0:
            set_state(self, FINISHED)
            raise error
        return _item_of(self, throw_into(self, error))

    def close(self: Any) -> None:
        try:
            self.throw(GeneratorExit())
        except (GeneratorExit, StopIteration):
            return
        raise RuntimeError("generator ignored GeneratorExit")


def passed_on(generator: Any, error: Any) -> Any:
    """The next step of a generator that another yields from, when that one is thrown into."""
    if isinstance(error, GeneratorExit):
        generator.close()
        raise error
    return throw_into(generator, error)


def drained(iterator: Any) -> Any:
    """An iterator of the user's as a generator, with the value that it stops with."""
    if has_method(iterator, "send") or has_method(iterator, "throw") or has_method(iterator, "close"):
        refuse("`yield from` does not call the send(), throw() or close() of {}; write a loop", iterator)
    while True:
        try:
            item = iterator.__next__()
        except StopIteration as stop:
            return stop.value
        yield item


def count_unfinished(change: int) -> None:
    global _unfinished
    _unfinished += change


def expect_none_unfinished() -> None:
    if _unfinished:
        halt(NotImplementedError, "a generator was left inside `try` or `with`; run it to its end, or call its close()")


def toggle_lent(generator: Any) -> None:
    set_state(generator, LENT - state_of(generator))


def expect_not_lent(generator: Any) -> None:
    if state_of(generator) < LENT:
        halt(NotImplementedError, "a generator was used while another waited in `yield from` it; write a loop there")


def next(iterator: Any, default: Any = OMITTED, /) -> Any:
    if not isinstance(iterator, Iterator):
        raise TypeError(f"'{type_name(iterator)}' object is not an iterator")
    if is_generator(iterator) and (given(default) or not has_result(iterator)):
        for item in iterator:
            return item
        if not given(default):
            raise StopIteration
        return default
    if not given(default):
        return iterator.__next__()
    try:
        return iterator.__next__()
    except StopIteration:
        return default


@by_value
@dataclass
class Advancing(Generic[T]):
    """An iterator of the user's."""

    iterator: T

    def _step(self: Any, cursor: int) -> Any:
        try:
            return 0, self.iterator.__next__()
        except StopIteration:
            return None


def by_index(sequence: Any) -> Any:
    index = 0
    while True:
        try:
            item = sequence[index]
        except (IndexError, StopIteration):
            return
        yield item
        index += 1


def by_steps(container: Any, cursor: Any) -> Any:
    while (step := container._step(cursor)) is not None:
        cursor, item = step
        yield item


def until(function: Any, sentinel: Any) -> Any:
    while True:
        try:
            item = function()
        except StopIteration:
            return
        if item == sentinel:
            return
        yield item


def each_of(items: Any) -> Any:
    yield from items


def iterator_of(items: Any) -> Any:
    iterator = iter(items)
    return iterator


def kept_enumerate(iterator: Any, start: int) -> Any:
    yield from enumerate(iterator, start)


def kept_zip(iterators: Any, strict: bool) -> Any:
    yield from zip(*iterators, strict=strict)


def zip_rows(rows: Any, strict: bool) -> Any:
    """`zip(*rows)`."""
    return _columns([iterator_of(row) for row in rows], strict)


def _columns(iterators: Any, strict: bool) -> Any:
    while iterators:
        column = []
        for iterator in iterators:
            for item in iterator:
                column.append(item)
                break
            else:
                if strict and (column or any(True for other in iterators[1:] for _ in other)):
                    raise ValueError("~zip() was given iterables of different lengths")
                return
        yield tuple(column)


def expect_several(values: Any) -> None:
    if len(values) < 2:
        halt(NotImplementedError, "min() or max() was given fewer than two values by `*`; leave the `*` out")
