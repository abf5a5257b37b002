"""Operators that combine the items along some axes: sums, extremes, softmax and the normalisations."""

from collections.abc import Callable, Sequence

import numpy as np

from foray.errors import ForayError
from foray.networks.operators.arithmetic import exp, log, root
from foray.networks.operators.node import Node, Operator
from foray.networks.tensor import Tensor, together
from foray.sdk.inference.plan import Kernel

IN_TRAINING = "it was exported in training mode; call the model's `eval()` first"
LARGEST = float(np.finfo(np.float32).max)


def _sum(x: Tensor, axes: Sequence[int]) -> Tensor:
    return x.reduced(Kernel.ADD, axes)


def _log_sum_exp(x: Tensor, axes: Sequence[int]) -> Tensor:
    peak = x.reduced(Kernel.MAXIMUM, axes).at_least(-LARGEST).at_most(LARGEST)
    return log(_sum(exp(x - peak), axes)) + peak


def _dropping_axes(node: Node, result: Tensor, axes: Sequence[int]) -> Tensor:
    return result if node.get("keepdims", 1) else result.moved(lambda items: items.squeeze(tuple(axes)))


def _reduction(function: Callable[[Tensor, Sequence[int]], Tensor]) -> Operator:
    def operator(node: Node) -> Tensor:
        axes = node.ints("axes", 1) or range(0 if node.get("noop_with_empty_axes") else node[0].rank)
        result = _dropping_axes(node, function(node[0], axes), axes)
        return result if node.dtype.kind == "f" else result.truncated()

    return operator


def _place_of(kernel: Kernel) -> Operator:
    def operator(node: Node) -> Tensor:
        x, axis = node[0], range(node[0].rank)[node.get("axis", 0)]
        places = node.known(np.arange(x.shape[axis]).reshape(-1, *[1] * (x.rank - 1 - axis)))
        is_extreme = x.equals(x.reduced(kernel, [axis]))
        if node.get("select_last_index"):
            return _dropping_axes(node, (is_extreme * places).reduced(Kernel.MAXIMUM, [axis]), [axis])
        last = x.shape[axis] - 1
        return _dropping_axes(node, last - (is_extreme * (last - places)).reduced(Kernel.MAXIMUM, [axis]), [axis])

    return operator


def _softmax(node: Node, is_log: bool) -> Tensor:
    x = node[0]
    axes = [node.get("axis", -1)] if node.version >= 13 else range(x.rank)[node.get("axis", 1) :]
    lowered = x - x.reduced(Kernel.MAXIMUM, axes)
    powers = exp(lowered)
    return lowered - log(_sum(powers, axes)) if is_log else powers / _sum(powers, axes)


def _cumulative_sum(node: Node) -> Tensor:
    """Each round adds what lies twice as far back as in the round before."""
    [axis], direction = node.ints("axis", 1), -1 if node.get("reverse") else 1
    x = node[0].move_axis(axis, 0)[::direction]

    def shifted(tensor: Tensor, steps: int) -> Tensor:
        zeros = tensor.known(0).broadcast(tensor[:steps].shape)
        return together(lambda *parts: np.concatenate(parts), zeros, tensor[:-steps])

    for doubling in range((x.shape[0] - 1).bit_length()):
        x = x + shifted(x, 1 << doubling)
    return (shifted(x, 1) if node.get("exclusive") else x)[::direction].move_axis(0, axis)


def _standardised(node: Node, x: Tensor, axes: Sequence[int]) -> Tensor:
    return _by_root_mean_square(node, x - x.mean(axes), axes)


def _by_root_mean_square(node: Node, x: Tensor, axes: Sequence[int]) -> Tensor:
    return x / root((x * x).mean(axes) + node.get("epsilon", 1e-5))


def _for_each_channel(node: Node, index: int) -> Tensor:
    return node[index].reshape(-1, *[1] * (node[0].rank - 2))


def _batch_norm(node: Node) -> Tensor:
    if node.get("training_mode") or node.output_count > 1:
        raise ForayError(IN_TRAINING)
    scale, shift, mean, variance = (_for_each_channel(node, index) for index in range(1, 5))
    return (node[0] - mean) * (scale / root(variance + node.get("epsilon", 1e-5))) + shift


def _instance_norm(node: Node) -> Tensor:
    x = _standardised(node, node[0], range(2, node[0].rank))
    return x * _for_each_channel(node, 1) + _for_each_channel(node, 2)


def _group_norm(node: Node) -> Tensor:
    x, groups = node[0], node.attributes["num_groups"]
    grouped = _standardised(node, x.reshape(x.shape[0], groups, -1, *x.shape[2:]), range(2, x.rank + 1))
    # Before opset 21 there is a scale for each group, and since then one for each channel.
    scale, shift = (node[index].reshape(groups, -1, *[1] * (x.rank - 2)) for index in (1, 2))
    return (grouped * scale + shift).reshape(*x.shape)


def _last_axes(node: Node) -> Sequence[int]:
    return range(node[0].rank)[node.get("axis", -1) :]


def _layer_norm(node: Node) -> Tensor:
    scaled, shift = _standardised(node, node[0], _last_axes(node)) * node[1], node.optional(2)
    return scaled if shift is None else scaled + shift


def _unit_length(node: Node) -> Tensor:
    x, axes = node[0], [node.get("axis", -1)]
    length = root(_sum(x * x, axes)) if node.require("p", 2, 1) == 2 else _sum(abs(x), axes)
    return (x / length).apply(Kernel.KEEP, length)


def _dropout(node: Node) -> Tensor:
    ratio = node.setting("ratio", 1)
    if any(node.ints("training_mode", 2)) and (ratio is None or ratio.any()):
        raise ForayError(IN_TRAINING)
    return node[0]


OPERATORS: dict[str, Operator] = {
    "ArgMax": _place_of(Kernel.MAXIMUM),
    "ArgMin": _place_of(Kernel.MINIMUM),
    "BatchNormalization": _batch_norm,
    "CumSum": _cumulative_sum,
    "Dropout": _dropout,
    "GlobalAveragePool": lambda node: node[0].mean(range(2, node[0].rank)),
    "GlobalMaxPool": lambda node: node[0].reduced(Kernel.MAXIMUM, range(2, node[0].rank)),
    "GroupNormalization": _group_norm,
    "InstanceNormalization": _instance_norm,
    "LayerNormalization": _layer_norm,
    "LogSoftmax": lambda node: _softmax(node, is_log=True),
    "LpNormalization": _unit_length,
    "RMSNormalization": lambda node: _by_root_mean_square(node, node[0], _last_axes(node)) * node[1],
    "ReduceL1": _reduction(lambda x, axes: _sum(abs(x), axes)),
    "ReduceL2": _reduction(lambda x, axes: root(_sum(x * x, axes))),
    "ReduceLogSum": _reduction(lambda x, axes: log(_sum(x, axes))),
    "ReduceLogSumExp": _reduction(_log_sum_exp),
    "ReduceMax": _reduction(lambda x, axes: x.reduced(Kernel.MAXIMUM, axes)),
    "ReduceMean": _reduction(Tensor.mean),
    "ReduceMin": _reduction(lambda x, axes: x.reduced(Kernel.MINIMUM, axes)),
    "ReduceProd": _reduction(lambda x, axes: x.reduced(Kernel.MULTIPLY, axes)),
    "ReduceSum": _reduction(_sum),
    "ReduceSumSquare": _reduction(lambda x, axes: _sum(x * x, axes)),
    "Softmax": lambda node: _softmax(node, is_log=False),
}
