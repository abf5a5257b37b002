"""Operators that work item by item: arithmetic, comparisons and activations."""

from collections.abc import Callable
from functools import reduce
from math import inf, pi, sqrt

import numpy as np

from foray.networks.operators.node import Node, Operator
from foray.networks.tensor import Tensor
from foray.sdk.inference.plan import Kernel

MAX_WHOLE_EXPONENT = 64
# Taylor's series of sin(x) / x in x squared, with the highest power first.
SINE_TERMS = (-1 / 39916800, 1 / 362880, -1 / 5040, 1 / 120, -1 / 6, 1.0)
# The first part has so few bits that its multiples are exact.
PI_PARTS = (3.140625, pi - 3.140625)


def exp(x: Tensor) -> Tensor:
    return x.apply(Kernel.EXP)


def log(x: Tensor) -> Tensor:
    return x.apply(Kernel.LOG)


def root(x: Tensor) -> Tensor:
    return x.apply(Kernel.ROOT)


def _tanh(x: Tensor) -> Tensor:
    return x.apply(Kernel.TANH)


def _sigmoid(x: Tensor) -> Tensor:
    return 1 / (exp(-x) + 1)


def _softplus(x: Tensor) -> Tensor:
    return x.at_least(0) + log(exp(-abs(x)) + 1)


def _elu(x: Tensor, alpha: float) -> Tensor:
    return x.at_least(0) + (exp(x.at_most(0)) - 1) * alpha


def _hard_sigmoid(x: Tensor, alpha: float, beta: float) -> Tensor:
    return (x * alpha + beta).at_least(0).at_most(1)


def _gelu(node: Node) -> Tensor:
    x = node[0]
    if node.require("approximate", "none", "tanh") == "tanh":
        return (_tanh((x * x * 0.044715 + 1) * x * sqrt(2 / pi)) + 1) * x * 0.5
    return ((x * sqrt(0.5)).apply(Kernel.ERF) + 1) * x * 0.5


def _sine(x: Tensor, half_turns_on: float) -> Tensor:
    """Each half turn that is taken off the angle changes the sign."""
    count = (x / pi + half_turns_on).apply(Kernel.ROUND)
    taken = count - half_turns_on
    rest = x - taken * PI_PARTS[0] - taken * PI_PARTS[1]
    square = rest * rest
    series = reduce(lambda total, term: total * square + term, SINE_TERMS[1:], x.known(SINE_TERMS[0]))
    return series * rest * (1 - (count - (count * 0.5).floor() * 2) * 2)


def _quotient(node: Node) -> Tensor:
    left, right = node[0], node[1]
    if node.dtype.kind == "f":
        return left / right
    if left.is_known and right.is_known:
        return left.known((left - left.known(np.fmod(left.items, right.items))).items // right.items)
    return (left / right).truncated()


def _remainder(node: Node) -> Tensor:
    left, right, is_truncated = node[0], node[1], node.get("fmod", 0)
    if left.is_known and right.is_known:
        return left.known((np.fmod if is_truncated else np.mod)(left.items, right.items))
    return left - ((left / right).truncated() if is_truncated else (left / right).floor()) * right


def power(base: Tensor, exponent: float) -> Tensor:
    if exponent < 0:
        return 1 / power(base, -exponent)
    if exponent == 0:
        return base.known(1).broadcast(base.shape)
    if exponent == 0.5:
        return root(base)
    if exponent % 1 or exponent > MAX_WHOLE_EXPONENT:
        return _any_power(base, base.known(exponent))
    if exponent == 1:
        return base
    half = power(base, exponent // 2)
    return half * half * base if exponent % 2 else half * half


def _any_power(base: Tensor, exponent: Tensor) -> Tensor:
    """A negative base gives NaN unless the exponent is whole."""
    is_whole, is_odd = exponent.equals(exponent.floor()), exponent - (exponent * 0.5).floor() * 2
    size = exp(log(is_whole.choose(abs(base), base)) * exponent)
    return exponent.equals(0).choose(base.known(1), size * (1 - is_odd * (base < 0) * 2))


def _pow(node: Node) -> Tensor:
    base, exponent = node[0], node[1]
    if exponent.is_known and exponent.items.size == 1:
        shape = np.broadcast_shapes(base.shape, exponent.shape)
        return power(base, float(exponent.items.item())).broadcast(shape)
    result = _any_power(base, exponent)
    return result if node.dtype.kind == "f" else result.apply(Kernel.ROUND)


def _clip(node: Node) -> Tensor:
    low, high = node.optional(1) or node.get("min"), node.optional(2) or node.get("max")
    x = node[0] if low is None else node[0].at_least(low)
    return x if high is None else x.at_most(high)


def _is_infinite(node: Node) -> Tensor:
    x = node[0]
    return x.equals(inf) * int(node.get("detect_positive", 1)) + x.equals(-inf) * int(node.get("detect_negative", 1))


def _unary(function: Callable[[Tensor], Tensor]) -> Operator:
    return lambda node: function(node[0])


def _joining(function: Callable[[Tensor, Tensor], Tensor]) -> Operator:
    return lambda node: reduce(function, node.tensors())


OPERATORS: dict[str, Operator] = {
    "Abs": _unary(abs),
    "Add": _joining(Tensor.__add__),
    "And": _joining(Tensor.__mul__),
    "Ceil": _unary(lambda x: -(-x).floor()),
    "Celu": lambda node: _elu(node[0] / node.get("alpha", 1.0), 1) * node.get("alpha", 1.0),
    "Clip": _clip,
    "Cos": _unary(lambda x: _sine(x, 0.5)),
    "Div": _quotient,
    "Elu": lambda node: _elu(node[0], node.get("alpha", 1.0)),
    "Equal": _joining(Tensor.equals),
    "Erf": _unary(lambda x: x.apply(Kernel.ERF)),
    "Exp": _unary(exp),
    "Floor": _unary(Tensor.floor),
    "Gelu": _gelu,
    "Greater": _joining(Tensor.__gt__),
    "GreaterOrEqual": _joining(lambda left, right: (left > right) + left.equals(right)),
    "HardSigmoid": lambda node: _hard_sigmoid(node[0], node.get("alpha", 0.2), node.get("beta", 0.5)),
    "HardSwish": _unary(lambda x: x * _hard_sigmoid(x, 1 / 6, 0.5)),
    "IsInf": _is_infinite,
    "IsNaN": _unary(lambda x: 1 - x.equals(x)),
    "LeakyRelu": lambda node: node[0].at_least(0) + node[0].at_most(0) * node.get("alpha", 0.01),
    "Less": _joining(Tensor.__lt__),
    "LessOrEqual": _joining(lambda left, right: (left < right) + left.equals(right)),
    "Log": _unary(log),
    "Max": _joining(Tensor.at_least),
    "Mean": lambda node: reduce(Tensor.__add__, node.tensors()) / len(node.inputs),
    "Min": _joining(Tensor.at_most),
    "Mish": _unary(lambda x: x * _tanh(_softplus(x))),
    "Mod": _remainder,
    "Mul": _joining(Tensor.__mul__),
    "Neg": _unary(Tensor.__neg__),
    "Not": _unary(lambda x: 1 - x),
    "Or": _joining(Tensor.at_least),
    "PRelu": _joining(lambda x, slope: x.at_least(0) + x.at_most(0) * slope),
    "Pow": _pow,
    "Reciprocal": _unary(lambda x: 1 / x),
    "Relu": _unary(lambda x: x.at_least(0)),
    "Round": _unary(lambda x: x.apply(Kernel.ROUND)),
    "Selu": lambda node: _elu(node[0], node.get("alpha", 1.6732631921768188)) * node.get("gamma", 1.0507010221481323),
    "Sigmoid": _unary(_sigmoid),
    "Sign": _unary(lambda x: (x > 0) - (x < 0)),
    "Sin": _unary(lambda x: _sine(x, 0)),
    "Softplus": _unary(_softplus),
    "Softsign": _unary(lambda x: x / (abs(x) + 1)),
    "Sqrt": _unary(root),
    "Sub": _joining(Tensor.__sub__),
    "Sum": _joining(Tensor.__add__),
    "Swish": lambda node: node[0] * _sigmoid(node[0] * node.get("alpha", 1.0)),
    "Tanh": _unary(_tanh),
    "ThresholdedRelu": lambda node: node[0].apply(Kernel.KEEP, node[0] > node.get("alpha", 1.0)),
    "Where": lambda node: node[0].choose(node[1], node[2]),
    "Xor": _joining(lambda left, right: 1 - left.equals(right)),
}
