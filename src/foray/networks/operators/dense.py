"""Operators that multiply matrices."""

from math import prod

from foray.errors import ForayError
from foray.networks.operators.node import Node, Operator
from foray.networks.products import matrix_product
from foray.networks.tensor import Tensor
from foray.sdk.inference.plan import Kernel


def _gemm(node: Node) -> Tensor:
    left = node[0].transpose([1, 0]) if node.get("transA") else node[0]
    right = (node[1].transpose([1, 0]) if node.get("transB") else node[1]) * node.get("alpha", 1.0)
    bias = (node.optional(2) or node.known(0.0)) * node.get("beta", 1.0)
    return matrix_product(left, right, bias) if prod(bias.shape[:-1]) == 1 else matrix_product(left, right) + bias


def _einsum(node: Node) -> Tensor:
    given, arrow, wanted = node.attributes["equation"].replace(" ", "").partition("->")
    tensors, terms = node.tensors(), given.split(",")
    # Digits name the axes that `...` stands for, counting from the last.
    extra = [tensor.rank - len(term.replace("...", "")) for tensor, term in zip(tensors, terms, strict=True)]
    digits = "9876543210"[10 - max(extra) :]
    terms = [term.replace("...", digits[len(digits) - count :]) for term, count in zip(terms, extra, strict=True)]
    if any(len(set(term)) < len(term) for term in terms):
        raise ForayError("an equation that takes a diagonal is not covered")
    once = "".join(sorted(letter for letter in given if letter.isalpha() and given.count(letter) == 1))
    wanted = wanted.replace("...", digits) if arrow else digits + once
    result, axes = tensors[0], terms[0]
    for index in range(1, len(tensors)):
        result, axes = _contracted(result, axes, tensors[index], terms[index], "".join(terms[index + 1 :]) + wanted)
    return _arranged(result, axes, wanted)


def _arranged(x: Tensor, axes: str, wanted: str) -> Tensor:
    """Sum over the axes that are not wanted, and put the others in order."""
    others = [index for index, axis in enumerate(axes) if axis not in wanted]
    return x.reduced(Kernel.ADD, others).transpose([*map(axes.index, wanted), *others])[..., *[0] * len(others)]


def _contracted(left: Tensor, lefts: str, right: Tensor, rights: str, needed: str) -> tuple[Tensor, str]:
    shared = "".join(axis for axis in lefts if axis in rights and axis in needed)
    summed = "".join(axis for axis in lefts if axis in rights and axis not in needed)
    down = "".join(axis for axis in lefts if axis not in rights and axis in needed)
    across = "".join(axis for axis in rights if axis not in lefts and axis in needed)
    left, right = _arranged(left, lefts, shared + down + summed), _arranged(right, rights, shared + summed + across)
    heights, widths = left.shape[len(shared) :][: len(down)], right.shape[len(shared + summed) :]
    product = matrix_product(
        left.reshape(*left.shape[: len(shared)], prod(heights), -1),
        right.reshape(*right.shape[: len(shared)], -1, prod(widths)),
    )
    return product.reshape(*product.shape[:-2], *heights, *widths), shared + down + across


OPERATORS: dict[str, Operator] = {
    "Einsum": _einsum,
    "Gemm": _gemm,
    "MatMul": lambda node: matrix_product(node[0], node[1]),
}
