"""Operators that pick items by an array of indices, as an embedding does, or that put items at such indices."""

from math import prod

import numpy as np

from foray.errors import ForayError
from foray.networks import rows
from foray.networks.draft import Array, check_size
from foray.networks.operators.node import Node, Operator
from foray.networks.tensor import Tensor, together


def _picked(lists: Tensor, indices: Tensor) -> Tensor:
    """For lists of the shape (n, limit, width) and indices of the shape (n, count), the rows (n, count, width)."""
    check_size((*indices.shape, lists.shape[-1]))
    if indices.is_known:
        return lists[np.arange(lists.shape[0])[:, None], indices.items.astype(np.int64)]
    return lists.at(rows.looked_up(lists.draft, lists.addresses(), indices.items))


def _gather(node: Node) -> Tensor:
    x, indices = node[0], node[1]
    axis = range(x.rank)[node.get("axis", 0)]
    before, after = x.shape[:axis], x.shape[axis + 1 :]
    each = indices.reshape(1, indices.items.size).broadcast((prod(before), indices.items.size))
    return _picked(x.reshape(prod(before), x.shape[axis], prod(after)), each).reshape(*before, *indices.shape, *after)


def _gather_elements(node: Node) -> Tensor:
    axis = node.get("axis", 0)
    x, indices = node[0].move_axis(axis, -1), node[1].move_axis(axis, -1)
    lists = x[*map(slice, indices.shape[:-1]), :].reshape(-1, x.shape[-1], 1)
    return _picked(lists, indices.reshape(-1, indices.shape[-1])).reshape(*indices.shape).move_axis(-1, axis)


def _gather_nd(node: Node) -> Tensor:
    x, indices, shared = node[0], node[1], node.get("batch_dims", 0)
    sizes, after = x.shape[shared : shared + indices.shape[-1]], x.shape[shared + indices.shape[-1] :]
    place = node.known(0)
    for axis, size in enumerate(sizes):
        index = indices[..., axis] + (indices[..., axis] < 0) * size
        # An index that is out of range must not land in the next row.
        place = place * size + index + ((index < 0) + (index > size - 1)) * (2 * prod(sizes))
    lists = x.reshape(prod(x.shape[:shared]), prod(sizes), prod(after))
    return _picked(lists, place.reshape(lists.shape[0], -1)).reshape(*indices.shape[:-1], *after)


def _one_hot(node: Node) -> Tensor:
    [depth], indices, values = node.ints("depth", 1), node[0][..., None].truncated(), node[2]
    check_size((depth,))
    is_hot = (indices + (indices < 0) * depth).equals(node.known(np.arange(depth)))
    return is_hot.choose(values[1], values[0]).move_axis(-1, node.get("axis", -1))


def _put(node: Node, places: tuple[Array, ...]) -> Tensor:
    node.require("reduction", "none")

    def put(items: Array, updates: Array) -> Array:
        result = items.astype(np.result_type(items, updates))
        result[places] = updates
        return result

    return together(put, node[0], node[2])


def _scatter_nd(node: Node) -> Tensor:
    if not node[1].is_known:
        raise ForayError("its `indices` must not depend on the observation")
    return _put(node, tuple(np.moveaxis(node[1].items.astype(np.int64), -1, 0)))


def _scatter_elements(node: Node) -> Tensor:
    x, indices, updates = node[0], node[1], node[2]
    axis = range(x.rank)[node.get("axis", 0)]
    if indices.is_known:
        places = list(np.indices(indices.shape, sparse=True))
        places[axis] = indices.items.astype(np.int64)
        return _put(node, tuple(places))
    node.require("reduction", "none")
    x, indices, updates = (tensor.move_axis(axis, -1) for tensor in (x, indices, updates))
    if x.shape[:-1] != indices.shape[:-1]:
        raise ForayError("its `indices` must have the shape of its data, but for the axis")
    indices, every_place = indices + (indices < 0) * x.shape[-1], node.known(np.arange(x.shape[-1]))
    for index in range(indices.shape[-1]):
        x = indices[..., index, None].equals(every_place).choose(updates[..., index, None], x)
    return x.move_axis(-1, axis)


OPERATORS: dict[str, Operator] = {
    "Gather": _gather,
    "GatherElements": _gather_elements,
    "GatherND": _gather_nd,
    "OneHot": _one_hot,
    "ScatterElements": _scatter_elements,
    "ScatterND": _scatter_nd,
}
