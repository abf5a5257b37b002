"""The kernel of dense layers and convolutions, where nearly all of a network's fuel goes.

It starts from the inputs, and adds each one's weights to every sum that it has a part in. So an input of 0 costs next
to nothing, and most of a board's tiles are 0, as is half of what a ReLU gives. The others are taken four at a time,
which shares the cost of loading and storing the sums.
"""

from dataclasses import dataclass
from typing import Any

from foray.sdk.inference.plan import ITEM, VECTOR, Step
from foray.typed import by_value, inline, unchecked
from foray.typed.vectors import Vector, load_int, load_spread, load_vector

ROW = TARGET = 3 * ITEM


@by_value
@dataclass(frozen=True, slots=True)
class _Term:
    """An input, and the address of its weights."""

    factor: Vector
    weights: int

    @inline
    def added_to(self, sums: Vector, index: int) -> Vector:
        return sums + self.factor * load_vector(self.weights, index)

    @inline
    @unchecked
    def moved(self, size: int) -> "_Term":
        return _Term(self.factor, self.weights + size)


@by_value
@dataclass(frozen=True, slots=True)
class _FourTerms:
    a: _Term
    b: _Term
    c: _Term
    d: _Term

    @inline
    def added_to(self, sums: Vector, index: int) -> Vector:
        return self.d.added_to(self.c.added_to(self.b.added_to(self.a.added_to(sums, index), index), index), index)

    @inline
    def moved(self, size: int) -> "_FourTerms":
        return _FourTerms(self.a.moved(size), self.b.moved(size), self.c.moved(size), self.d.moved(size))


@unchecked
def add_products(step: Step, base: int) -> None:
    out, inputs, targets, row = base + step.out, base + step.first, base + step.targets, base + step.table
    all_weights, pace, row_bytes = base + step.second, step.second_stride // ITEM, step.width * ITEM
    last = row + step.rows * ROW
    while row != last:
        start = inputs + load_int(row, 0)
        end, first_target, last_target = start + row_bytes, targets + load_int(row, 1), targets + load_int(row, 2)
        # The weights of the input at an address lie at `weights + address * pace`.
        weights = all_weights - start * pace
        while True:
            a = _next_input(start, end)
            b = _next_input(a + ITEM, end)
            c = _next_input(b + ITEM, end)
            d = _next_input(c + ITEM, end)
            if d >= end:
                break
            terms = _FourTerms(
                _term(a, weights, pace), _term(b, weights, pace), _term(c, weights, pace), _term(d, weights, pace)
            )
            _add_to_targets(terms, out, first_target, last_target)
            start = d + ITEM
        while a < end:
            _add_to_targets(_term(a, weights, pace), out, first_target, last_target)
            a, b, c = b, c, end
        row += ROW


@inline
@unchecked
def _next_input(address: int, end: int) -> int:
    """Where the next input that is not 0 lies. If there is none, it is `end` or more."""
    while address < end and not load_int(address, 0):
        address += ITEM
    return address


@inline
@unchecked
def _term(address: int, weights: int, pace: int) -> _Term:
    return _Term(load_spread(address), weights + address * pace)


@inline
@unchecked
def _add_to_targets(all_terms: Any, out: int, target: int, last_target: int) -> None:
    while target != last_target:
        sums, terms, left = out + load_int(target, 0), all_terms.moved(load_int(target, 1)), load_int(target, 2)
        # Moving the addresses on costs as much as two vectors do, so it is done seldom.
        while left >= 16 * VECTOR:
            _add_to_eight(terms, sums, 0)
            _add_to_eight(terms, sums, 8)
            sums, terms, left = sums + 16 * VECTOR, terms.moved(16 * VECTOR), left - 16 * VECTOR
        if left >= 8 * VECTOR:
            _add_to_eight(terms, sums, 0)
            sums, terms, left = sums + 8 * VECTOR, terms.moved(8 * VECTOR), left - 8 * VECTOR
        if left >= 4 * VECTOR:
            _add_to_four(terms, sums, 0)
            sums, terms, left = sums + 4 * VECTOR, terms.moved(4 * VECTOR), left - 4 * VECTOR
        while left:
            _add_to(terms, sums, 0)
            sums, terms, left = sums + VECTOR, terms.moved(VECTOR), left - VECTOR
        target += TARGET


@inline
@unchecked
def _add_to_eight(terms: Any, sums: int, index: int) -> None:
    _add_to_four(terms, sums, index)
    _add_to_four(terms, sums, index + 4)


@inline
@unchecked
def _add_to_four(terms: Any, sums: int, index: int) -> None:
    _add_to(terms, sums, index)
    _add_to(terms, sums, index + 1)
    _add_to(terms, sums, index + 2)
    _add_to(terms, sums, index + 3)


@inline
def _add_to(terms: Any, sums: int, index: int) -> None:
    terms.added_to(load_vector(sums, index), index).store_at(sums, index)
