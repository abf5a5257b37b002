"""The arrays that flow through a network, and arithmetic on them."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass, replace
from math import prod
from typing import Any, TypeAlias

import numpy as np

from foray.networks import rows
from foray.networks.draft import Array, Draft, Shape, check_size
from foray.sdk.inference.plan import Kernel

Operand: TypeAlias = "Tensor | float"

# These round alike on every machine, so they may be worked out now. NumPy's `exp` does not, and is left to the bot.
EXACT: dict[Kernel, Callable[[Array, Array], Array]] = {
    Kernel.ADD: np.add,
    Kernel.SUBTRACT: np.subtract,
    Kernel.MULTIPLY: np.multiply,
    Kernel.DIVIDE: np.divide,
    Kernel.MAXIMUM: np.maximum,
    Kernel.MINIMUM: np.minimum,
    Kernel.LESS: np.less,
    Kernel.EQUAL: np.equal,
    Kernel.KEEP: lambda first, second: np.where(second != 0, first, 0),
    Kernel.ROOT: lambda first, second: np.sqrt(first),
    Kernel.ROUND: lambda first, second: np.rint(first) if first.dtype.kind == "f" else first,
}


@dataclass(frozen=True, eq=False)
class Tensor:
    """If it is known when the bot is built, `items` holds its numbers. If not, it holds the address of each number.

    So whatever only moves numbers about, such as a transpose or a slice, is the same NumPy call on either kind, and
    costs the bot nothing.
    """

    draft: Draft
    items: Array
    is_known: bool

    def __post_init__(self) -> None:
        check_size(self.shape)

    @staticmethod
    def of(draft: Draft, values: object) -> "Tensor":
        """Known numbers. Whole ones stay exact, since they may be sizes or indices."""
        array = np.asarray(values)
        check_size(array.shape)
        return Tensor(draft, array.astype(np.int64 if array.dtype.kind in "biu" else np.float64, copy=False), True)

    @property
    def shape(self) -> Shape:
        return self.items.shape

    @property
    def rank(self) -> int:
        return self.items.ndim

    def known(self, values: object) -> "Tensor":
        return Tensor.of(self.draft, values)

    def at(self, addresses: Array) -> "Tensor":
        return Tensor(self.draft, np.asarray(addresses), False)

    def addresses(self) -> Array:
        """Where its numbers will lie. Known ones are stored for that."""
        if not self.is_known:
            return self.items
        return np.broadcast_to(self.draft.constant(rows.without_repeats(self.items)), self.shape)

    def moved(self, move: Callable[[Array], Array]) -> "Tensor":
        return replace(self, items=np.asarray(move(self.items)))

    def __getitem__(self, index: Any) -> "Tensor":
        return self.moved(lambda items: items[index])

    def reshape(self, *shape: int) -> "Tensor":
        return self.moved(lambda items: items.reshape(shape))

    def transpose(self, axes: Iterable[int]) -> "Tensor":
        return self.moved(lambda items: items.transpose(list(axes)))

    def move_axis(self, axis: int, to: int) -> "Tensor":
        return self.moved(lambda items: np.moveaxis(items, axis, to))

    def broadcast(self, shape: Shape) -> "Tensor":
        return self.moved(lambda items: np.broadcast_to(items, shape))

    def apply(self, kernel: Kernel, other: "Operand | None" = None) -> "Tensor":
        """Apply a kernel to each item, or to each pair of its items and another's."""
        second = self if other is None else other if isinstance(other, Tensor) else self.known(other)
        shape = np.broadcast_shapes(self.shape, second.shape)
        first, second = self.broadcast(shape), second.broadcast(shape)
        if first.is_known and second.is_known and kernel in EXACT:
            folded = EXACT[kernel](rows.without_repeats(first.items), rows.without_repeats(second.items))
            return self.known(_as_single(np.asarray(folded))).broadcast(shape)
        if not prod(shape):
            return self.known(np.zeros(shape))
        return _applied(kernel, first.moved(np.atleast_1d), second.moved(np.atleast_1d)).reshape(*shape)

    def __add__(self, other: Operand) -> "Tensor":
        return self.apply(Kernel.ADD, other)

    def __sub__(self, other: Operand) -> "Tensor":
        return self.apply(Kernel.SUBTRACT, other)

    def __rsub__(self, other: float) -> "Tensor":
        return self.known(other) - self

    def __mul__(self, other: Operand) -> "Tensor":
        return self if other == 1 else self.apply(Kernel.MULTIPLY, other)

    def __truediv__(self, other: Operand) -> "Tensor":
        return self.apply(Kernel.DIVIDE, other)

    def __rtruediv__(self, other: float) -> "Tensor":
        return self.known(other) / self

    def __neg__(self) -> "Tensor":
        return 0 - self

    def __abs__(self) -> "Tensor":
        return self.at_least(-self)

    def __lt__(self, other: Operand) -> "Tensor":
        return self.apply(Kernel.LESS, other)

    def __gt__(self, other: Operand) -> "Tensor":
        return (other if isinstance(other, Tensor) else self.known(other)) < self

    def equals(self, other: Operand) -> "Tensor":
        return self.apply(Kernel.EQUAL, other)

    def at_least(self, other: Operand) -> "Tensor":
        return self.apply(Kernel.MAXIMUM, other)

    def at_most(self, other: Operand) -> "Tensor":
        return self.apply(Kernel.MINIMUM, other)

    def choose(self, if_true: "Tensor", otherwise: "Tensor") -> "Tensor":
        """As `np.where`, with this as the condition."""
        if not self.is_known:
            return if_true.apply(Kernel.KEEP, self) + otherwise.apply(Kernel.KEEP, self.equals(0))
        check_size(np.broadcast_shapes(self.shape, if_true.shape, otherwise.shape))
        return together(lambda *both: np.where(self.items, both[0], both[1]), if_true, otherwise)

    def floor(self) -> "Tensor":
        nearest = self.apply(Kernel.ROUND)
        return nearest - (self < nearest)

    def truncated(self) -> "Tensor":
        nearest = self.apply(Kernel.ROUND)
        return nearest - (self < nearest) * (self > 0) + (self > nearest) * (self < 0)

    def reduced(self, kernel: Kernel, axes: Iterable[int]) -> "Tensor":
        """Combine the items along some axes, whose sizes become 1."""
        result, axes = self, {range(self.rank)[axis] for axis in axes}
        # The axis that lies end to end goes last, so that the steps before it have long rows.
        for axis in range(self.rank) if self.is_known else rows.memory_order(self.items):
            if axis in axes:
                result = _halved(kernel, result, axis)
        return result

    def mean(self, axes: Iterable[int]) -> "Tensor":
        total = self.reduced(Kernel.ADD, axes)
        return total / float(self.items.size // total.items.size)


def together(move: Callable[..., Array], *tensors: Tensor) -> Tensor:
    """Move the numbers of several tensors into one."""
    if all(tensor.is_known for tensor in tensors):
        return tensors[0].known(move(*(tensor.items for tensor in tensors)))
    return tensors[0].at(move(*(tensor.addresses() for tensor in tensors)))


def _as_single(values: Array) -> Array:
    """Fractions are rounded as the bot would round them. Large whole numbers may be sizes, and stay as they are."""
    if values.dtype.kind != "f":
        return values
    return np.where(values == np.rint(values), values, values.astype(np.float32))


def _applied(kernel: Kernel, first: Tensor, second: Tensor) -> Tensor:
    """The operands have one shape. The result lies in memory as the fuller of them does."""
    unknown = [operand for operand in (first, second) if not operand.is_known]
    if unknown and first.rank > 1:
        labels = [operand.items if not operand.is_known else _labels(operand.items) for operand in (first, second)]
        firsts, which = rows.distinct(*labels)
        if len(firsts) < len(which):
            return _taken(first, firsts).apply(kernel, _taken(second, firsts))[which]
    leader = max(unknown, key=lambda operand: rows.without_repeats(operand.items).size, default=None)
    order = rows.memory_order(leader.items) if leader else list(range(first.rank))
    out = rows.applied(first.draft, kernel, first.transpose(order).addresses(), second.transpose(order).addresses())
    return first.at(out).transpose(np.argsort(order))


def _labels(values: Array) -> Array:
    """A number for each entry of the first axis, which equal entries share."""
    return rows.distinct(values)[1] if values.strides[0] else np.zeros(len(values), np.int64)


def _taken(tensor: Tensor, entries: Array) -> Tensor:
    """Some entries of the first axis, without filling in what was broadcast."""
    compact = rows.without_repeats(tensor.items)
    taken = replace(tensor, items=compact[entries] if len(compact) > 1 else compact)
    return taken.broadcast((len(entries), *tensor.shape[1:]))


def _halved(kernel: Kernel, tensor: Tensor, axis: int) -> Tensor:
    """Combine the two halves of an axis until one item is left, which also keeps a sum's rounding small."""
    before = (slice(None),) * axis
    odd_ones = []
    while (size := tensor.shape[axis]) > 1:
        half = size // 2
        odd_ones += [tensor[*before, -1:]] * (size % 2)
        tensor = tensor[*before, :half].apply(kernel, tensor[*before, half : 2 * half])
    for odd_one in odd_ones:
        tensor = tensor.apply(kernel, odd_one)
    return tensor
