"""Writes the steps that work item by item. They take arrays of addresses, and give the addresses of their results.

A kernel wants rows whose items lie end to end. These functions find the longest such rows, and copy what has none.
"""

import numpy as np

from foray.networks.draft import Array, Draft
from foray.sdk.inference.plan import ITEM, LANES, VECTOR, Kernel, Step

MIN_WIDTH = 6
"""Starting a row costs about as much fuel as copying this many items singly."""


def memory_order(addresses: Array) -> list[int]:
    """The axes, sorted so that neighbours along the last one lie closest together in memory."""
    # In the middle, since padding lies at the edges.
    middle = [(size - 1) // 2 for size in addresses.shape]

    def stride(axis: int) -> float:
        beside = [place + (other == axis and addresses.shape[axis] > 1) for other, place in enumerate(middle)]
        return abs(int(addresses[*beside]) - int(addresses[*middle])) or np.inf

    return sorted(range(addresses.ndim), key=stride, reverse=True)


def without_repeats(array: Array) -> Array:
    """The array that NumPy broadcast to make this one."""
    return np.asarray(array[tuple(slice(None if stride else 1) for stride in array.strides)])


def distinct(*arrays: Array) -> tuple[Array, Array]:
    """Along the first axis: where each different entry first is, and which of those each entry equals.

    A network with a fixed batch is given one observation many times over, and this lets it do the work once.
    """
    numbers: dict[bytes, int] = {}
    rows = np.concatenate([array.reshape(len(array), -1) for array in arrays], axis=1)
    which = np.array([numbers.setdefault(row.tobytes(), len(numbers)) for row in rows])
    return np.unique(which, return_index=True)[1], which


def applied(draft: Draft, kernel: Kernel, first: Array, second: Array) -> Array:
    """Apply a kernel to two arrays of one shape. The result lies in the order of their axes."""
    out = draft.room(first.shape)
    _write_rows(draft, kernel, out, first.ravel(), second.ravel())
    return out


def end_to_end(draft: Draft, addresses: Array) -> Array:
    """The same items with no gaps and in order. They are copied unless they lie so already."""
    return addresses if _run_length(addresses.ravel(), ITEM) == addresses.size else copied(draft, addresses)


def in_rows(draft: Draft, addresses: Array) -> Array:
    """The same items, lying end to end along the last axis."""
    return addresses if (np.diff(addresses) == ITEM).all() else copied(draft, addresses)


def copied(draft: Draft, addresses: Array) -> Array:
    out, items = draft.room(addresses.shape), addresses.ravel()
    if max(_run_length(items, ITEM), _run_length(items, 0)) >= MIN_WIDTH:
        _write_rows(draft, Kernel.COPY, out, items, items)
    else:
        _gather(draft, out, items)
    return out


def looked_up(draft: Draft, lists: Array, indices: Array) -> Array:
    """For lists of the shape (n, limit, width) and indices of the shape (n, count), the rows (n, count, width)."""
    limit, width = lists.shape[1:]
    starts = in_rows(draft, lists.reshape(len(lists), -1))[:, :1]
    firsts, which = distinct(starts, indices)
    indices = indices[firsts]
    starts = np.broadcast_to(starts[firsts], indices.shape)
    out, first, second = draft.room((*indices.shape, width)), int(indices.min()), int(starts.min())
    table = draft.table(indices - first, starts - second)
    draft.add(Step(Kernel.LOOK_UP, int(out.min()), first, second, table, indices.size, width, limit=limit))
    return np.asarray(out[which])


def _gather(draft: Draft, out: Array, items: Array) -> None:
    first = int(items.min())
    draft.add(Step(Kernel.GATHER, int(out.min()), first, 0, draft.table(items - first), items.size, 1))


def _write_rows(draft: Draft, kernel: Kernel, out: Array, first: Array, second: Array) -> None:
    is_single = first is second or np.array_equal(first, second)
    first, first_stride = _as_operand(draft, first)
    second, second_stride = (first, first_stride) if is_single else _as_operand(draft, second)
    width = int(np.gcd(_run_length(first, first_stride), _run_length(second, second_stride)))
    firsts = first[::width] if first_stride else _spread(draft, first[::width])
    seconds = firsts if is_single else second[::width] if second_stride else _spread(draft, second[::width])
    origins = int(firsts.min()), int(seconds.min())
    table = draft.table(firsts - origins[0], seconds - origins[1])
    strides = VECTOR * bool(first_stride), VECTOR * bool(second_stride)
    draft.add(Step(kernel, int(out.min()), *origins, table, len(firsts), width, *strides))


def _as_operand(draft: Draft, items: Array) -> tuple[Array, int]:
    """The items in long rows, and how far apart those of a row lie. That is 0 if a row is one item many times."""
    moving, still = _run_length(items, ITEM), _run_length(items, 0)
    if max(moving, still) < min(MIN_WIDTH, items.size):
        return copied(draft, items), ITEM
    return items, ITEM if moving >= still else 0


def _run_length(items: Array, stride: int) -> int:
    """The greatest width of rows in which each address is `stride` past the one before."""
    return int(np.gcd.reduce(np.flatnonzero(np.diff(items) != stride) + 1, initial=items.size))


def _spread(draft: Draft, items: Array) -> Array:
    """For each item, the address of a vector that has it in every lane."""
    different, which = np.unique(items, return_inverse=True)
    vectors = draft.room((len(different), LANES))
    _gather(draft, vectors, different.repeat(LANES))
    return np.asarray(vectors[which, 0])
