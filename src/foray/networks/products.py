"""Writes the steps of matrix products and convolutions."""

from math import prod

import numpy as np

from foray.errors import ForayError
from foray.networks import rows
from foray.networks.draft import Array, check_size
from foray.networks.tensor import Tensor, together
from foray.sdk.inference.plan import ITEM, LANES, Kernel, Step

NOWHERE = -1
TARGET_BYTES = 3 * ITEM


def matrix_product(left: Tensor, right: Tensor, bias: Tensor | None = None) -> Tensor:
    """As `np.matmul`. A bias has one number for each column."""
    if right.rank == 1:
        return matrix_product(left, right[:, None])[..., 0]
    if left.rank == 1:
        return matrix_product(left[None], right, bias)[..., 0, :]
    (height, inner), width = left.shape[-2:], right.shape[-1]
    if inner != right.shape[-2]:
        raise ValueError(f"the shapes {left.shape} and {right.shape} cannot be multiplied")
    batch = np.broadcast_shapes(left.shape[:-2], right.shape[:-2])
    bias = (bias or left.known(0.0)).broadcast((1, width))
    if prod(right.shape[:-2]) == 1:
        inputs, weights = left.reshape(-1, 1, 1, inner), right.reshape(1, inner, 1, width)
        return spread_products(inputs, weights, bias, np.zeros((1, 1), int), 1).reshape(*batch, height, width)
    # Each pair of matrices is a group, and each row of the left one a place.
    inputs = left.broadcast((*batch, height, inner)).reshape(1, -1, height, inner).move_axis(1, 2)
    weights = right.broadcast((*batch, inner, width)).reshape(-1, inner, 1, width)
    sums = spread_products(inputs, weights, bias, np.arange(height)[:, None], height)
    return sums.move_axis(2, 1).reshape(*batch, height, width)


def spread_products(inputs: Tensor, weights: Tensor, bias: Tensor, reach: Array, places: int) -> Tensor:
    """Multiply the channels at each place of some images by the weights of each tap, and add that to another place.

    The shapes are (images, places, groups, channels) for `inputs`, (groups, channels, taps, width) for `weights`, and
    (groups, width) for `bias`. `reach[place, tap]` is the place of the result that is added to, or NOWHERE. The result
    has the shape (images, `places`, groups, width).
    """
    if weights.is_known and not np.isfinite(weights.items).all():
        raise ForayError("some of its weights are NaN or infinite, as happens when training diverges")
    draft, (groups, channels, taps, width) = inputs.draft, weights.shape
    sources = inputs.addresses()
    firsts, which = rows.distinct(sources)
    # The order of a sum's terms is free, so it follows the inputs. That saves a copy after a flatten.
    order = np.argsort(sources[0, 0, 0], kind="stable")
    sources = rows.in_rows(draft, sources[firsts][..., order])
    factors = rows.end_to_end(draft, _in_whole_vectors(weights[:, order]).addresses())
    start = _in_whole_vectors(bias.broadcast((groups, width)))
    shape = (len(sources), places, groups, start.shape[-1])
    check_size(shape)
    sums = rows.copied(draft, np.broadcast_to(start.addresses(), shape))

    check_size((*sources.shape[:3], taps))
    out, first, second = int(sums.min()), int(sources.min()), int(factors.min())
    outs = sums[..., 0][:, reach].swapaxes(2, 3) - out
    is_used = np.broadcast_to(reach[:, None] != NOWHERE, outs.shape)
    offsets = np.broadcast_to(factors[:, 0, :, 0] - second, outs.shape)
    row_bytes = start.shape[-1] * ITEM
    targets, bounds = _joined_targets(outs, offsets, is_used, row_bytes)
    table = draft.table(sources[..., 0] - first, bounds[:-1], bounds[1:])
    draft.add(
        Step(
            *(Kernel.PRODUCT, out, first, second, table, len(bounds) - 1, channels),
            second_stride=taps * row_bytes,
            targets=draft.table(*targets),
        )
    )
    return inputs.at(sums[which, ..., :width])


def _in_whole_vectors(tensor: Tensor) -> Tensor:
    zeros = tensor.known(0.0).broadcast((*tensor.shape[:-1], -tensor.shape[-1] % LANES))
    return together(lambda *parts: np.concatenate(parts, axis=-1), tensor, zeros)


def _joined_targets(outs: Array, offsets: Array, is_used: Array, size: int) -> tuple[list[Array], Array]:
    """The columns of a table of targets, and where each row's share starts. Neighbours become one long target."""
    row = np.flatnonzero(is_used) // outs.shape[-1]
    used_outs, used_offsets = outs[is_used], offsets[is_used]
    follows = (np.diff(row) == 0) & (np.diff(used_outs) == size) & (np.diff(used_offsets) == size)
    starts = np.flatnonzero(np.append(True, ~follows)[: len(row)])
    sizes = np.diff(starts, append=len(row)) * size
    bounds = np.searchsorted(row[starts], np.arange(prod(outs.shape[:-1]) + 1)) * TARGET_BYTES
    return [used_outs[starts], used_offsets[starts], sizes], bounds
