"""Operators that slide a window over images, or resize them. An image has its channels, and then any axes."""

from collections.abc import Callable
from dataclasses import dataclass
from math import inf, prod

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view

from foray.networks.draft import Array, Shape, check_size
from foray.networks.operators.node import Node, Operator
from foray.networks.operators.shapes import padded
from foray.networks.products import NOWHERE, spread_products
from foray.networks.tensor import Tensor
from foray.sdk.inference.plan import Kernel


@dataclass(frozen=True)
class _Slide:
    """How a window moves along one axis of `size` places."""

    size: int
    taps: int
    stride: int
    dilation: int
    before: int
    after: int

    @property
    def span(self) -> int:
        return (self.taps - 1) * self.dilation + 1

    def stops(self, rounds_up: bool = False) -> int:
        slack = self.before + self.size + self.after - self.span
        count = (slack + (self.stride - 1) * rounds_up) // self.stride + 1
        if count < 1:
            raise ValueError("its window is larger than its input")
        # No window starts in the padding at the end.
        return count - (rounds_up and (count - 1) * self.stride >= self.before + self.size)


def _slides(node: Node, window: Shape) -> list[_Slide]:
    sizes, ones = node[0].shape[2:], [1] * len(window)
    strides, dilations, pads = (
        node.get("strides", ones),
        node.get("dilations", ones),
        node.get("pads", [0, 0] * len(ones)),
    )
    if min(*window, *strides, *dilations) < 1:
        raise ValueError("its window, strides and dilations must be at least 1")
    mode, slides = node.require("auto_pad", "NOTSET", "VALID", "SAME_UPPER", "SAME_LOWER"), []
    for axis, (size, taps, stride, dilation) in enumerate(zip(sizes, window, strides, dilations, strict=True)):
        before, after = pads[axis], pads[len(window) + axis]
        if mode.startswith("SAME"):
            total = max(0, (size - 1) // stride * stride + (taps - 1) * dilation + 1 - size)
            before = (total + (mode == "SAME_LOWER")) // 2
            after = total - before
        check_size((size + abs(before) + abs(after), taps))
        slides.append(_Slide(size, taps, stride, dilation, before, after))
    return slides


def _windows(x: Tensor, slides: list[_Slide], filler: float, rounds_up: bool = False) -> Tensor:
    """The shape is (images, channels, *stops, *taps)."""
    pads = [(s.before, (s.stops(rounds_up) - 1) * s.stride + s.span - s.size - s.before) for s in slides]
    index = [slice(None, None, step) for step in (*(s.stride for s in slides), *(s.dilation for s in slides))]
    spans, axes = [s.span for s in slides], tuple(range(2, x.rank))
    whole = padded(x, [(0, 0), (0, 0), *pads], x.known(filler))
    return whole.moved(lambda items: sliding_window_view(items, spans, axes)[:, :, *index])


def _pooled(kernel: Kernel, windows: Tensor) -> Tensor:
    taps = range(windows.rank // 2 + 1, windows.rank)
    return windows.reduced(kernel, taps)[..., *[0] * len(taps)]


def _max_pool(node: Node) -> Tensor:
    slides = _slides(node, tuple(node.attributes["kernel_shape"]))
    return _pooled(Kernel.MAXIMUM, _windows(node[0], slides, -inf, bool(node.get("ceil_mode"))))


def _average_pool(node: Node) -> Tensor:
    slides, rounds_up = _slides(node, tuple(node.attributes["kernel_shape"])), bool(node.get("ceil_mode"))
    counts = np.ones((), int)
    for s in slides:
        places = np.add.outer(np.arange(s.stops(rounds_up)) * s.stride, np.arange(s.taps) * s.dilation) - s.before
        low, high = (-s.before, s.size + s.after) if node.get("count_include_pad") else (0, s.size)
        counts = np.multiply.outer(counts, ((low <= places) & (places < high)).sum(axis=1))
    divisor = node.known(counts if np.ptp(counts) else counts.flat[0])
    return _pooled(Kernel.ADD, _windows(node[0], slides, 0.0, rounds_up)) / divisor


def _convolved(node: Node, weights: Tensor, reaches: list[Array], sizes: list[int]) -> Tensor:
    """`weights` is (groups, channels, taps, width). A reach says where each place and tap of one axis leads."""
    x, (groups, channels, _, width) = node[0], weights.shape
    if x.shape[1] != groups * channels:
        raise ValueError(f"its input has {x.shape[1]} channels, and its weights are for {groups * channels}")
    check_size((*sizes, groups * width))
    check_size(tuple(reach.size for reach in reaches))
    whole = np.zeros((1, 1), np.int64)
    for reach, size in zip(reaches, sizes, strict=True):
        outer, inner = whole[:, None, :, None], reach[None, :, None, :]
        is_inside = (outer != NOWHERE) & (inner >= 0) & (inner < size)
        whole = np.where(is_inside, outer * size + inner, NOWHERE).reshape(len(whole) * len(reach), -1)
    inputs = x.reshape(x.shape[0], groups, channels, -1).move_axis(3, 1)
    bias = node[2].reshape(groups, width) if node.optional(2) else node.known(0.0)
    sums = spread_products(inputs, weights, bias, whole, prod(sizes))
    return sums.move_axis(1, 3).reshape(x.shape[0], groups * width, *sizes)


def _conv(node: Node) -> Tensor:
    x, weights, groups = node[0], node[1], node.get("group", 1)
    slides, (outputs, channels, *window) = _slides(node, weights.shape[2:]), weights.shape
    if groups == outputs == x.shape[1] > 1:
        # Each channel has a filter of its own, so the vectors must run across the groups.
        ones = [1] * len(window)
        sums = _pooled(Kernel.ADD, _windows(x, slides, 0.0) * weights.reshape(outputs, *ones, *window))
        return sums + node[2].reshape(outputs, *ones) if node.optional(2) else sums
    reaches = []
    for s in slides:
        # With the taps in reverse, neighbouring taps add to neighbouring places, and become one long target.
        distance = np.subtract.outer(np.arange(s.size) + s.before, np.arange(s.taps)[::-1] * s.dilation)
        reaches.append(np.where(distance % s.stride, NOWHERE, distance // s.stride))
    grouped = weights.reshape(groups, outputs // groups, channels, -1)[..., ::-1].move_axis(1, 3)
    return _convolved(node, grouped, reaches, [s.stops() for s in slides])


def _conv_transpose(node: Node) -> Tensor:
    node.require("auto_pad", "NOTSET", "VALID")
    node.require("output_shape", None)
    weights, groups = node[1], node.get("group", 1)
    slides = _slides(node, weights.shape[2:])
    extras = zip(slides, node.get("output_padding", [0] * len(slides)), strict=True)
    sizes = [(s.size - 1) * s.stride + s.span - s.before - s.after + extra for s, extra in extras]
    reaches = [np.add.outer(np.arange(s.size) * s.stride, np.arange(s.taps) * s.dilation) - s.before for s in slides]
    grouped = weights.reshape(groups, weights.shape[0] // groups, weights.shape[1], -1).move_axis(2, 3)
    return _convolved(node, grouped, reaches, sizes)


ROUNDINGS: dict[str, Callable[[Array], Array]] = {
    "round_prefer_floor": lambda places: np.ceil(places - 0.5),
    "round_prefer_ceil": lambda places: np.floor(places + 0.5),
    "floor": np.floor,
    "ceil": np.ceil,
}


def _sources(node: Node, old: int, new: int, scale: float) -> Array:
    """Where in the old axis each place of the new one lies."""
    places = np.arange(new, dtype=np.float32)
    modes = "half_pixel", "pytorch_half_pixel", "align_corners", "asymmetric"
    match node.require("coordinate_transformation_mode", *modes):
        case "align_corners":
            return places * (old - 1) / max(1, new - 1)
        case "asymmetric":
            return places / np.float32(scale)
        case "pytorch_half_pixel" if new == 1:
            return places
    return (places + 0.5) / np.float32(scale) - 0.5


def _resize(node: Node) -> Tensor:
    for name, covered in (("antialias", 0), ("keep_aspect_ratio_policy", "stretch")):
        node.require(name, covered)
    x, sizes, scales = node[0], node.ints("sizes", 3), node.setting("scales", 2)
    for index, axis in enumerate(node.get("axes", range(x.rank))):
        old = x.shape[axis]
        scale = sizes[index] / old if sizes else float(np.asarray(scales)[index])
        new = sizes[index] if sizes else int(np.float32(scale) * np.float32(old))
        if scale == 1:
            continue
        check_size((x.items.size // old, new))
        places, x = _sources(node, old, new, scale).clip(0, old - 1), x.move_axis(axis, -1)
        if node.require("mode", "nearest", "linear") == "nearest":
            x = x[..., ROUNDINGS[node.require("nearest_mode", *ROUNDINGS)](places).astype(int)]
        else:
            share = node.known(places % 1)
            x = x[..., np.floor(places).astype(int)] * (1 - share) + x[..., np.ceil(places).astype(int)] * share
        x = x.move_axis(-1, axis)
    return x


OPERATORS: dict[str, Operator] = {
    "AveragePool": _average_pool,
    "Conv": _conv,
    "ConvTranspose": _conv_transpose,
    "MaxPool": _max_pool,
    "Resize": _resize,
}
