"""The `itertools` module. A function that CPython starts at once checks and reads its arguments before it yields."""

from typing import Any

from foray.compiler.library.comparing import is_same_item
from foray.compiler.library.generators import iterator_of
from foray.compiler.library.intrinsics import OMITTED, as_int, given, is_empty_tuple, is_fixed_tuple


def count(start: Any = 0, step: Any = 1) -> Any:
    while True:
        yield start
        start = start + step


def cycle(iterable: Any, /) -> Any:
    saved = []
    for item in iterable:
        saved.append(item)
        yield item
    while saved:
        yield from saved


def repeat(object: Any, times: Any = OMITTED) -> Any:
    for _ in range(times) if given(times) else count():
        yield object


def accumulate(iterable: Any, func: Any = None, *, initial: Any = None) -> Any:
    last: Any = None
    if initial is not None:
        last = (initial,)
        yield initial
    for item in iterable:
        last = (item if last is None else last[0] + item if func is None else func(last[0], item),)
        yield last[0]


class chain:
    @staticmethod
    def _convert(*iterables: Any) -> Any:
        if not is_fixed_tuple(iterables):
            yield from chain.from_iterable(iterables)
        elif not is_empty_tuple(iterables):
            for item in iterables[0]:  # noqa: UP028
                yield item
            if not is_empty_tuple(iterables[1:]):
                yield from chain(*iterables[1:])

    @staticmethod
    def from_iterable(iterables: Any, /) -> Any:
        for iterable in iterables:
            for item in iterable:  # noqa: UP028
                yield item


def compress(data: Any, selectors: Any) -> Any:
    return (item for item, is_kept in zip(data, selectors, strict=False) if is_kept)


def filterfalse(predicate: Any, iterable: Any, /) -> Any:
    return (item for item in iterable if not (item if predicate is None else predicate(item)))


def starmap(function: Any, iterable: Any, /) -> Any:
    return (function(*arguments) for arguments in iterable)


def takewhile(predicate: Any, iterable: Any, /) -> Any:
    for item in iterable:
        if not predicate(item):
            return
        yield item


def dropwhile(predicate: Any, iterable: Any, /) -> Any:
    is_dropping = True
    for item in iterable:
        is_dropping = is_dropping and bool(predicate(item))
        if not is_dropping:
            yield item


def pairwise(iterable: Any, /) -> Any:
    last: Any = None
    for item in iterable:
        if last is not None:
            yield last[0], item
        last = (item,)


def islice(iterable: Any, start: Any, stop: Any = OMITTED, step: Any = None, /) -> Any:
    first, end = (start, stop) if given(stop) else (None, start)
    if (first or 0) < 0 or (end or 0) < 0 or (step is not None and step < 1):
        raise ValueError("~the bounds of islice() must be None, or ints that are not negative")
    return _sliced(iterable, as_int(first or 0), end, as_int(step or 1))


def _sliced(iterable: Any, start: int, stop: int | None, step: int) -> Any:
    if stop is not None and max(start, stop) == 0:
        return
    for index, item in enumerate(iterable):
        if index >= start and (index - start) % step == 0 and (stop is None or index < stop):
            yield item
        if stop is not None and index + 1 >= max(start, stop):
            return


def batched(iterable: Any, n: int, *, strict: bool = False) -> Any:
    if n < 1:
        raise ValueError("n must be at least one")
    return _batches(iterator_of(iterable), n, strict)


def _batches(iterator: Any, size: int, is_strict: bool) -> Any:
    while batch := tuple(islice(iterator, size)):
        if is_strict and len(batch) < size:
            raise ValueError("batched(): incomplete batch")
        yield batch


def _advanced(iterator: Any) -> Any:
    """A tuple of its next item, or None."""
    for item in iterator:
        return (item,)
    return None


def _mapped(function: Any, values: Any) -> Any:
    """A tuple of as many results. In a fixed one, each keeps its own type."""
    if not is_fixed_tuple(values):
        return tuple(function(value) for value in values)
    return () if is_empty_tuple(values) else (function(values[0]), *_mapped(function, values[1:]))


def zip_longest(*iterables: Any, fillvalue: Any = None) -> Any:
    iterators = _mapped(iterator_of, iterables)
    while True:
        steps = _mapped(_advanced, iterators)
        if not any(_mapped(lambda step: step is not None, steps)):
            return
        yield _mapped(lambda step: fillvalue if step is None else step[0], steps)


def groupby(iterable: Any, key: Any = None) -> Any:
    iterator, number = iterator_of(iterable), 0
    ahead: Any = None

    def look_ahead() -> Any:
        """The key and item that come next, or None."""
        nonlocal ahead
        if ahead is None and (step := _advanced(iterator)) is not None:
            ahead = (step[0] if key is None else key(step[0]), step[0])
        return ahead

    def group(label: Any, own_number: int) -> Any:
        nonlocal ahead
        while own_number == number and (found := look_ahead()) is not None and is_same_item(label, found[0]):
            ahead = None
            yield found[1]

    while (first := look_ahead()) is not None:
        yield first[0], group(first[0], number)
        number += 1
        for _ in group(first[0], number):
            pass


def tee(iterable: Any, n: int = 2, /) -> Any:
    iterator = iterator_of(iterable)
    seen: Any = []

    def branch() -> Any:
        for index in count():
            if index == len(seen):
                if (step := _advanced(iterator)) is None:
                    return
                seen.append(step[0])
            yield seen[index]

    return tuple(branch() for _ in range(n))


def product(*iterables: Any, repeat: Any = OMITTED) -> Any:
    pools = _mapped(list, iterables)
    if is_fixed_tuple(pools) and not given(repeat):
        return _extended((), pools)
    if given(repeat) and repeat < 0:
        raise ValueError("repeat argument cannot be negative")
    return _counted_through(list(pools) * (repeat if given(repeat) else 1))


def _extended(start: Any, pools: Any) -> Any:
    if is_empty_tuple(pools):
        yield start
        return
    for item in pools[0]:
        if is_empty_tuple(pools[1:]):
            yield (*start, item)
        else:
            yield from _extended((*start, item), pools[1:])


def _counted_through(pools: Any) -> Any:
    places, at = [0] * len(pools), 0 if all(pools) else -1
    while at >= 0:
        yield tuple(pool[place] for pool, place in zip(pools, places, strict=False))
        at = len(pools) - 1
        while at >= 0 and places[at] == len(pools[at]) - 1:
            places[at], at = 0, at - 1
        if at >= 0:
            places[at] += 1


def _length(r: Any) -> int:
    if r < 0:
        raise ValueError("r must be non-negative")
    return as_int(r)


def combinations(iterable: Any, r: Any) -> Any:
    return _ascending(list(iterable), _length(r), 1)


def combinations_with_replacement(iterable: Any, r: Any) -> Any:
    return _ascending(list(iterable), _length(r), 0)


def _ascending(pool: Any, size: int, gap: int) -> Any:
    """Each choice of places that rise by at least `gap`."""
    places = [gap * at for at in range(size)]
    at = -1 if places and places[-1] >= len(pool) else 0
    while at >= 0:
        yield tuple([pool[place] for place in places])
        at = size - 1
        while at >= 0 and places[at] + gap * (size - 1 - at) == len(pool) - 1:
            at -= 1
        for later in range(at, size if at >= 0 else at):
            places[later] = places[at] + 1 if later == at else places[later - 1] + gap


def permutations(iterable: Any, r: Any = None) -> Any:
    pool = list(iterable)
    return _arranged(pool, len(pool) if r is None else _length(r))


def _arranged(pool: Any, size: int) -> Any:
    """The items after a place stay in their first order, and the place is swapped with each in turn."""
    swaps, at = [0] * size, 0 if size <= len(pool) else -1
    while at >= 0:
        yield tuple(pool[:size])
        at = size - 1
        while at >= 0 and swaps[at] == len(pool) - 1 - at:
            pool.append(pool.pop(at))
            swaps[at], at = 0, at - 1
        if at >= 0:
            swaps[at] += 1
            pool[at], pool[at + swaps[at]] = pool[at + swaps[at]], pool[at]
