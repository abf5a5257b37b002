"""Operators that make constants, ask about shapes, or move numbers without changing them. Most cost no fuel."""

from itertools import accumulate, pairwise
from math import ceil, prod

import numpy as np

from foray.networks import rows
from foray.networks.draft import check_size
from foray.networks.operators.node import Node, Operator
from foray.networks.tensor import Tensor, together


def _constant(node: Node) -> Tensor:
    [value] = node.attributes.values()
    return node.known(value)


def _range(node: Node) -> Tensor:
    start, limit, step = (np.asarray(node.setting(name, at)).item() for at, name in enumerate(("start", "end", "step")))
    count = max(0, ceil((limit - start) / step))
    check_size((count,))
    return node.known(np.arange(count) * step + start)


def _reshape(node: Node) -> Tensor:
    x, sizes = node[0], node.ints("shape", 1)
    return x.reshape(*(size if size or node.get("allowzero") else x.shape[axis] for axis, size in enumerate(sizes)))


def _flatten(node: Node) -> Tensor:
    x, axis = node[0], node.get("axis", 1)
    return x.reshape(prod(x.shape[:axis]), prod(x.shape[axis:]))


def _concatenated(tensors: list[Tensor], axis: int) -> Tensor:
    check_size((sum(tensor.items.size for tensor in tensors),))
    return together(lambda *parts: np.concatenate(parts, axis), *tensors)


def _slice(node: Node) -> Tensor:
    x, starts, ends = node[0], node.ints("starts", 1), node.ints("ends", 2)
    axes, steps = node.ints("axes", 3) or range(len(starts)), node.ints("steps", 4) or [1] * len(starts)
    index = [slice(None)] * x.rank
    for axis, start, end, step in zip(axes, starts, ends, steps, strict=True):
        # Going backward from before the first item, ONNX takes that item and Python takes none.
        index[axis] = slice(max(start, -x.shape[axis]), end, step)
    return x[*index]


def _pieces(x: Tensor, axis: int, sizes: list[int]) -> list[Tensor]:
    if sum(sizes) != x.shape[axis]:
        raise ValueError(f"pieces of {sizes} do not make up {x.shape[axis]}")
    before = (slice(None),) * range(x.rank)[axis]
    return [x[*before, start:end] for start, end in pairwise(accumulate(sizes, initial=0))]


def _even_sizes(total: int, size: int) -> list[int]:
    return [min(size, total - start) for start in range(0, total, size)]


def _split(node: Node) -> tuple[Tensor, ...]:
    x, axis = node[0], node.get("axis", 0)
    sizes = node.ints("split", 1) or _even_sizes(x.shape[axis], ceil(x.shape[axis] / node.output_count))
    return tuple(_pieces(x, axis, sizes))


def _split_to_sequence(node: Node) -> list[Tensor]:
    x, axis, split = node[0], node.get("axis", 0), node.setting("split", 1)
    sizes = node.ints("split", 1) or [1]
    pieces = _pieces(x, axis, sizes if split is not None and split.ndim else _even_sizes(x.shape[axis], sizes[0]))
    if split is None and not node.get("keepdims", 1):
        return [piece.moved(lambda items: items.squeeze(axis)) for piece in pieces]
    return pieces


def _sequence(node: Node) -> list[Tensor]:
    if not isinstance(sequence := node.inputs[0], list):
        raise ValueError("its input is not a sequence")
    return sequence


def _concat_from_sequence(node: Node) -> Tensor:
    tensors, axis = _sequence(node), node.attributes["axis"]
    if node.get("new_axis"):
        tensors = [tensor.moved(lambda items: np.expand_dims(items, axis)) for tensor in tensors]
    return _concatenated(tensors, axis)


def _tile(node: Node) -> Tensor:
    x, repeats = node[0], node.ints("repeats", 1)
    check_size((*x.shape, *repeats))
    return x.moved(lambda items: np.tile(items, repeats))


def padded(x: Tensor, pads: list[tuple[int, int]], filler: Tensor | str) -> Tensor:
    """Add so many items before and after along each axis. `filler` is their value, or a mode of `np.pad`."""
    x = x[*(slice(max(0, -before), size + min(0, after)) for size, (before, after) in zip(x.shape, pads, strict=True))]
    pads = [(max(0, before), max(0, after)) for before, after in pads]
    check_size(shape := tuple(size + sum(pad) for size, pad in zip(x.shape, pads, strict=True)))
    if isinstance(filler, str):
        return x.moved(lambda items: np.pad(items, pads, filler))  # type: ignore[call-overload]
    filler = filler.reshape()
    if filler.is_known and not x.is_known:
        # A whole row of the filler, so that the padding has rows as long as the rest has.
        inner = rows.memory_order(x.items)[-1]
        filler = x.known(np.full([size if axis == inner else 1 for axis, size in enumerate(shape)], filler.items))
    is_inside = x.known(np.pad(np.ones(x.shape, bool), pads))
    return is_inside.choose(x.moved(lambda items: np.pad(items, pads)), filler)


def _pad(node: Node) -> Tensor:
    x, sizes, mode = node[0], node.ints("pads", 1), node.require("mode", "constant", "reflect", "edge", "wrap")
    axes, pads = node.ints("axes", 3) or range(x.rank), [(0, 0)] * x.rank
    for axis, before, after in zip(axes, sizes[: len(axes)], sizes[len(axes) :], strict=True):
        pads[axis] = before, after
    return padded(x, pads, node.optional(2) or node.known(node.get("value", 0.0)) if mode == "constant" else mode)


def _depth_to_space(node: Node) -> Tensor:
    (images, _, height, width), block = node[0].shape, node.attributes["blocksize"]
    if node.require("mode", "DCR", "CRD") == "DCR":
        blocks = node[0].reshape(images, block, block, -1, height, width).transpose([0, 3, 4, 1, 5, 2])
    else:
        blocks = node[0].reshape(images, -1, block, block, height, width).transpose([0, 1, 4, 2, 5, 3])
    return blocks.reshape(images, -1, height * block, width * block)


def _space_to_depth(node: Node) -> Tensor:
    (images, channels, height, width), block = node[0].shape, node.attributes["blocksize"]
    blocks = node[0].reshape(images, channels, height // block, block, width // block, block)
    order = [0, 3, 5, 1, 2, 4] if node.require("mode", "DCR", "CRD") == "DCR" else [0, 1, 3, 5, 2, 4]
    return blocks.transpose(order).reshape(images, -1, height // block, width // block)


def _triangle(node: Node) -> Tensor:
    [diagonal], ones = node.ints("k", 1) or [0], np.ones(node[0].shape[-2:], bool)
    return node.known((np.triu if node.get("upper", 1) else np.tril)(ones, diagonal)).choose(node[0], node.known(0))


OPERATORS: dict[str, Operator] = {
    "Concat": lambda node: _concatenated(node.tensors(), node.attributes["axis"]),
    "ConcatFromSequence": _concat_from_sequence,
    "Constant": _constant,
    "ConstantOfShape": lambda node: node.known(node.get("value", 0.0)).reshape().broadcast((*node.ints("shape", 0),)),
    "DepthToSpace": _depth_to_space,
    "Expand": lambda node: node[0].broadcast(np.broadcast_shapes(node[0].shape, node.ints("shape", 1))),
    "Flatten": _flatten,
    "Identity": lambda node: node.inputs[0] or node[0],
    "Pad": _pad,
    "Range": _range,
    "Reshape": _reshape,
    "SequenceAt": lambda node: _sequence(node)[node.ints("position", 1)[0]],
    "SequenceConstruct": Node.tensors,
    "Shape": lambda node: node.known(np.array(node[0].shape[node.get("start") : node.get("end")], int)),
    "Size": lambda node: node.known(node[0].items.size),
    "Slice": _slice,
    "SpaceToDepth": _space_to_depth,
    "Split": _split,
    "SplitToSequence": _split_to_sequence,
    "Squeeze": lambda node: node[0].moved(lambda items: items.squeeze(tuple(node.ints("axes", 1)) or None)),
    "Tile": _tile,
    "Transpose": lambda node: node[0].transpose(node.get("perm", range(node[0].rank)[::-1])),
    "Trilu": _triangle,
    "Unsqueeze": lambda node: node[0].moved(lambda items: np.expand_dims(items, node.ints("axes", 1))),
}
