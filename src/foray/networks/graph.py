"""Goes through an ONNX graph, and has each operator that the outputs need write its steps."""

from collections.abc import Callable, Iterable, Iterator
from typing import Any, NamedTuple

import numpy as np
import onnx
from onnx import AttributeProto, GraphProto, NodeProto

from foray.errors import ForayError
from foray.files import blaming
from foray.networks.draft import Array, Draft
from foray.networks.operators import arithmetic, dense, images, indexing, reducing, shapes
from foray.networks.operators.node import Node, Operator, Value
from foray.networks.tensor import Tensor

OPERATORS: dict[str, Operator] = {
    **{name: operator for part in (arithmetic, dense, images) for name, operator in part.OPERATORS.items()},
    **{name: operator for part in (indexing, reducing, shapes) for name, operator in part.OPERATORS.items()},
    "Cast": lambda node: node[0],
    "CastLike": lambda node: node[0],
}
COVERED = sorted([*OPERATORS, "If"])
STANDARD_DOMAINS = ("", "ai.onnx")
TRUTHS = ("Equal", "Greater", "GreaterOrEqual", "IsInf", "IsNaN", "Less", "LessOrEqual")
PLACES = ("ArgMax", "ArgMin", "Shape", "Size")
TYPED_BY_INPUT = {"CastLike": 1, "OneHot": 2, "Where": 1}
MAY_OVERFLOW = ("Add", "Mul", "Neg", "Pow", "Sub")
# What NumPy and the operators raise on a node that does not fit its inputs.
MALFORMED = (ArithmeticError, LookupError, TypeError, ValueError)


class Typed(NamedTuple):
    value: Value
    dtype: np.dtype[Any]


def needed_nodes(graph: GraphProto, outputs: Iterable[str]) -> list[NodeProto]:
    """The nodes that these outputs depend on, in order."""
    wanted, needed = set(outputs), []
    for node in reversed(graph.node):
        if not wanted.isdisjoint(filter(None, node.output)):
            needed.append(node)
            wanted.update(names_read([node]))
    return needed[::-1]


def names_read(nodes: Iterable[NodeProto]) -> Iterator[str]:
    for node in nodes:
        yield from node.input
        for branch in _branches(node):
            yield from (*names_read(branch.node), *(output.name for output in branch.output))


def check_covered(nodes: Iterable[NodeProto]) -> None:
    if missing := sorted(set(_not_covered(nodes))):
        raise ForayError(f"it uses operators that Foray does not cover: {', '.join(missing)}")


def _not_covered(nodes: Iterable[NodeProto]) -> Iterator[str]:
    for node in nodes:
        if node.domain not in STANDARD_DOMAINS:
            yield f"{node.domain}.{node.op_type}"
        elif node.op_type not in COVERED:
            yield node.op_type
        for branch in _branches(node):
            yield from _not_covered(branch.node)


def _branches(node: NodeProto) -> list[GraphProto]:
    return [attribute.g for attribute in node.attribute if attribute.type == AttributeProto.GRAPH]


class Walk:
    """`values` holds all that has a name so far. `read` gives the numbers of a tensor in the file."""

    def __init__(self, draft: Draft, version: int, read: Callable[[onnx.TensorProto], Array]) -> None:
        self.values: dict[str, Typed] = {}
        self._draft = draft
        self._version = version
        self._read = read

    def through(self, graph: GraphProto, outputs: list[str]) -> list[Typed]:
        nodes = needed_nodes(graph, outputs)
        wanted = {*outputs, *names_read(nodes)}
        for stored in graph.initializer:
            if stored.name in wanted:
                numbers = self._read(stored)
                self.values[stored.name] = Typed(Tensor.of(self._draft, numbers), _plain_type(numbers.dtype))
        for node in nodes:
            with blaming(f"{node.op_type} `{node.name or node.output[0]}`"), np.errstate(all="ignore"):
                try:
                    results = self._branch(node) if node.op_type == "If" else self._operate(node)
                except MALFORMED as error:
                    raise ForayError(f"it is malformed, or does not fit its inputs: {error}") from None
            self.values.update(zip(node.output, results, strict=False))
        return [self._named(name) for name in outputs]

    def _named(self, name: str) -> Typed:
        if name not in self.values:
            raise ForayError(f"`{name}` is needed, and nothing that is covered gives it")
        return self.values[name]

    def _branch(self, node: NodeProto) -> list[Typed]:
        condition = self._named(node.input[0]).value
        if not isinstance(condition, Tensor) or not condition.is_known:
            raise ForayError("its condition must not depend on the observation")
        branches = {attribute.name: attribute.g for attribute in node.attribute}
        taken = branches["then_branch" if condition.items.item() else "else_branch"]
        return self.through(taken, [output.name for output in taken.output])

    def _operate(self, proto: NodeProto) -> list[Typed]:
        name, given = proto.op_type, [self._named(name) if name else None for name in proto.input]
        attributes = {attribute.name: self._attribute(attribute) for attribute in proto.attribute}
        dtypes = [each.dtype if each else np.dtype(np.float32) for each in given]
        dtype = _result_type(name, attributes, dtypes)
        inputs = [each.value if each else None for each in given]
        result = OPERATORS[name](Node(self._draft, inputs, attributes, self._version, len(proto.output), dtype))
        if isinstance(result, Tensor) and name in ("Cast", "CastLike"):
            result = _cast(result, dtypes[0], dtype)
        if isinstance(result, Tensor) and name in MAY_OVERFLOW:
            result = _wrapped(result, dtype)
        return [Typed(value, dtype) for value in (result if isinstance(result, tuple) else [result])]

    def _attribute(self, attribute: AttributeProto) -> object:
        if attribute.type == AttributeProto.TENSOR:
            return self._read(attribute.t)
        value = onnx.helper.get_attribute_value(attribute)
        return value.decode() if isinstance(value, bytes) else value


def item_type(number: int) -> np.dtype[Any]:
    """The type that ONNX gives this number to."""
    return _plain_type(onnx.helper.tensor_dtype_to_np_dtype(number))


def _plain_type(dtype: np.dtype[Any]) -> np.dtype[Any]:
    if dtype.kind in "biu":
        return dtype
    if dtype.name in ("float16", "bfloat16", "float32", "float64"):
        return np.dtype(np.float32)
    raise ForayError(f"numbers of the type {dtype.name} are not covered")


def _result_type(name: str, attributes: dict[str, Any], dtypes: list[np.dtype[Any]]) -> np.dtype[Any]:
    if name == "Cast":
        return item_type(attributes["to"])
    if name in ("Constant", "ConstantOfShape"):
        return _plain_type(np.asarray(next(iter(attributes.values()), 0.0)).dtype)
    return np.dtype(bool if name in TRUTHS else np.int64 if name in PLACES else dtypes[TYPED_BY_INPUT.get(name, 0)])


def _cast(x: Tensor, old: np.dtype[Any], new: np.dtype[Any]) -> Tensor:
    if np.can_cast(old, new) or new.kind == "f":
        return x.known(x.items.astype(float)) if x.is_known and new.kind == "f" else x
    if new.kind == "b":
        return 1 - x.equals(0)
    whole = x.truncated() if old.kind == "f" else x
    return _wrapped(whole.known(whole.items.astype(np.int64)) if whole.is_known else whole, new)


def _wrapped(x: Tensor, dtype: np.dtype[Any]) -> Tensor:
    """Integers of 8 or 16 bits go round at the end of their range. The observation has such arrays."""
    if dtype.kind not in "iu" or dtype.itemsize > 2:
        return x
    count = 1 << 8 * dtype.itemsize
    return x - ((x - np.iinfo(dtype).min) / count).floor() * count
