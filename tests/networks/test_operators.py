"""Each operator, compiled to wasm, against ONNX Runtime."""

import numpy as np
import pytest
import wasmtime
from onnx import TensorProto, helper, numpy_helper

from foray.networks.graph import COVERED
from tests.networks.graphs import Graph, convolutional_policy
from tests.networks.runner import as_compiled, assert_agrees, foray_outputs, on_cpython

FLOAT, INT64, UINT8, BOOL = TensorProto.FLOAT, TensorProto.INT64, TensorProto.UINT8, TensorProto.BOOL
SHAPE = (1, 6, 7, 10)
END = 2**63 - 1
UNARY = "Abs Ceil Celu Cos Elu Erf Exp Floor HardSigmoid HardSwish Identity IsInf IsNaN LeakyRelu Mish Neg Relu Round"
UNARY += " Selu Sigmoid Sign Sin Softplus Softsign Tanh ThresholdedRelu Flatten Dropout Shape Size Transpose"
UNARY += " Softmax LogSoftmax GlobalAveragePool GlobalMaxPool ArgMax ArgMin LpNormalization Trilu"
BINARY = "Add Sub Mul Div Max Min Sum Mean PRelu Equal Less LessOrEqual Greater GreaterOrEqual"
REDUCTIONS = "ReduceSum ReduceMean ReduceMax ReduceMin ReduceProd ReduceL1 ReduceL2 ReduceLogSumExp ReduceSumSquare"


def whole(g, x, scale=2.0):
    return g.Cast(g.Mul(x, scale), to=INT64)


def indices(g, x, limit):
    """They depend on the input, and half of them count from the end."""
    return g.Sub(g.Mod(whole(g, x, 50.0), 2 * limit), limit)


def part(g, x, *ends):
    return g.Slice(x, [0] * len(ends), list(ends))


def branch(name, operator, x):
    node = helper.make_node(operator, [x], [name])
    return helper.make_graph([node], name, [], [helper.make_tensor_value_info(name, FLOAT, None)])


def conv(outputs, channels, *window, bias=True, operator="Conv", **attributes):
    def case(g, x):
        count = outputs if operator == "Conv" else channels * attributes.get("group", 1)
        weights = g.weights(outputs, channels, *window, scale=0.2)
        return getattr(g, operator)(g.Relu(x), weights, *[g.weights(count)] * bias, **attributes)

    return case


def pool(operator, **attributes):
    return lambda g, x: getattr(g, operator)(x, **attributes)


def resize(scales="", sizes="", **attributes):
    return lambda g, x: g.Resize(x, "", scales, sizes, **attributes)


CASES = {
    **{name: lambda g, x, name=name: getattr(g, name)(x) for name in UNARY.split()},
    **{name: lambda g, x, name=name: getattr(g, name)(x, g.weights(6, 1, 1)) for name in BINARY.split()},
    **{
        f"{name} {axes}": lambda g, x, name=name, axes=axes: getattr(g, name)(x, axes, keepdims=len(axes) % 2)
        for name in REDUCTIONS.split()
        for axes in ([1], [-1, 2])
    },
    "sum of all": lambda g, x: g.ReduceSum(x, keepdims=0),
    "ReduceLogSum": lambda g, x: g.ReduceLogSum(g.Abs(x), [2]),
    "last of equals": lambda g, x: g.ArgMax(g.Round(x), axis=-1, select_last_index=1, keepdims=0),
    "first of equals": lambda g, x: g.ArgMin(g.Round(x), axis=2),
    "roots and logs": lambda g, x: g.Concat(g.Sqrt(x), g.Log(g.Relu(x)), g.Log(x), g.Reciprocal(x), axis=1),
    "wide logs": lambda g, x: g.Log(g.Exp(g.Mul(x, 12.0))),
    "the ends of exp": lambda g, x: g.Concat(*(f(g.Mul(g.Sign(x), 200.0)) for f in (g.Exp, g.Tanh, g.Sigmoid)), axis=1),
    "small tanh": lambda g, x: g.Mul(g.Tanh(g.Mul(x, 1e-4)), 1e4),
    "large angles": lambda g, x: g.Sin(g.Mul(x, 100.0)),
    "infinities": lambda g, x: g.Xor(g.IsInf(g.Div(x, g.Relu(x)), detect_positive=0), g.IsNaN(g.Log(g.Neg(x)))),
    "truths": lambda g, x: g.Or(g.And(g.Less(x, 1.0), g.Cast(g.Relu(x), to=BOOL)), g.Not(g.Greater(x, -2.0))),
    "equal ones": lambda g, x: g.And(g.LessOrEqual(g.Round(x), 1.0), g.GreaterOrEqual(g.Round(x), 1.0)),
    "masked softmax": lambda g, x: g.Softmax(g.Where(g.Greater(x, -2.5), x, -np.inf), axis=1),
    "known where": lambda g, x: g.Where(g.weights(7, 1) > 0, x, g.weights(10)),
    "broadcast both": lambda g, x: g.Mul(g.ReduceMax(x, [3]), g.ReduceMin(x, [1, 2])),
    "unlike layouts": lambda g, x: g.Sub(
        part(g, x, 1, 6, 7, 7), g.Transpose(part(g, x, 1, 6, 7, 7), perm=[0, 1, 3, 2])
    ),
    "Clip": lambda g, x: g.Add(g.Clip(x, -1.0, 0.5), g.Clip(x, "", 0.0)),
    "Pow": lambda g, x: g.Concat(*(g.Pow(x, e) for e in (0.0, 2.0, 3.0, -1.0, 0.5, -0.5, 1.7)), axis=1),
    "any power": lambda g, x: g.Concat(g.Pow(x, g.Round(x)), g.Pow(2.0, x), g.Pow(x, x), axis=1),
    "whole division": lambda g, x: g.Div(whole(g, x, 9.0), -3),
    "Mod": lambda g, x: g.Add(g.Mod(whole(g, x, 9.0), -4), g.Mod(whole(g, x, 9.0), 3, fmod=1)),
    "bytes go round": lambda g, x: g.Sub(g.Cast(whole(g, x, 99.0), to=UINT8), np.uint8(77)),
    "CastLike": lambda g, x: g.CastLike(x, 1),
    "shape arithmetic": lambda g, x: g.Reshape(
        x, g.Concat(g.Div(g.Gather(g.Shape(x), [3]), 4), g.Mod(g.Shape(x, start=2, end=3), 4), [-1], axis=0)
    ),
    "Range": lambda g, x: g.Add(x, g.Cast(g.Range(20, 1, -2), to=FLOAT)),
    "Constant": lambda g, x: g.Add(g.Mul(x, g.Constant(value_float=2.5)), g.Exp(g.Constant(value_floats=[1.0] * 10))),
    "ConstantOfShape": lambda g, x: g.ConstantOfShape(g.Shape(x), value=numpy_helper.from_array(np.array([3]))),
    "If": lambda g, x: g.If(
        g.Equal(g.Size(x), 420), then_branch=branch("a", "Relu", x), else_branch=branch("b", "Neg", x)
    ),
    "Reshape": lambda g, x: g.Relu(g.Reshape(g.Transpose(x, perm=[0, 2, 1, 3]), [0, 0, -1, 4])),
    "Squeeze": lambda g, x: g.Squeeze(g.Unsqueeze(g.Squeeze(x), [-1, 1]), [1]),
    "Slice": lambda g, x: g.Tanh(g.Slice(x, [-1, 1, -99], [-END, END, -END], [1, -1, 2], [-2, 3, -1])),
    "Split": lambda g, x: g.Concat(*g.Split(x, axis=2, num_outputs=3, outputs=3)[::-1], axis=2),
    "uneven Split": lambda g, x: g.Split(x, [1, 9], axis=-1, outputs=2)[1],
    "sequences": lambda g, x: g.ConcatFromSequence(
        g.SequenceConstruct(*(g.SequenceAt(g.SplitToSequence(x, 2, axis=1), at) for at in (-1, 0))), axis=2, new_axis=1
    ),
    "Expand and Tile": lambda g, x: g.Neg(g.Tile(g.Expand(part(g, x, 1, 1, 7, 1), [3, 1, 9]), [1, 2, 1, 2])),
    "DepthToSpace": lambda g, x: g.DepthToSpace(
        g.SpaceToDepth(part(g, x, 1, 6, 6), blocksize=2), blocksize=2, mode="CRD"
    ),
    "CumSum": lambda g, x: g.Add(g.CumSum(x, 2), g.CumSum(x, -1, reverse=1, exclusive=1)),
    **{
        f"Pad {mode}": lambda g, x, mode=mode: g.Pad(x, [0, 0, 2, 1, 0, 0, 0, 3], mode=mode)
        for mode in ("constant", "reflect", "edge")
    },
    "Pad that crops": lambda g, x: g.Pad(x, [-1, 2, 1, -3], 1.5, [1, 3]),
    "known Gather": lambda g, x: g.Gather(g.Gather(x, [[1, -1], [0, 1]], axis=2), 3, axis=-1),
    "embedding": lambda g, x: g.Gather(g.weights(11, 6), indices(g, x, 11)),
    "Gather from the input": lambda g, x: g.Gather(x, indices(g, part(g, x, 1, 1, 1, 4), 7), axis=2),
    "GatherElements": lambda g, x: g.GatherElements(x, indices(g, part(g, x, 1, 5, 2, 10), 7), axis=2),
    "GatherND": lambda g, x: g.GatherND(x, indices(g, part(g, x, 1, 3, 4, 2), 6), batch_dims=1),
    "OneHot": lambda g, x: g.OneHot(indices(g, x, 5), 4, [-1.0, 2.0], axis=1),
    "ScatterND": lambda g, x: g.ScatterND(x, [[0, 1], [0, 4]], g.weights(2, 7, 10)),
    "ScatterElements": lambda g, x: g.ScatterElements(x, np.full((1, 2, 1, 3), 4), g.weights(1, 2, 1, 3), axis=2),
    "ScatterElements by the input": lambda g, x: g.ScatterElements(
        x, indices(g, part(g, x, 1, 6, 1), 7), g.weights(1, 6, 1, 10), axis=2
    ),
    **{f"MatMul to {n}": lambda g, x, n=n: g.MatMul(g.Relu(x), g.weights(10, n)) for n in (1, 5, 16, 53, 181)},
    "MatMul with vectors": lambda g, x: g.MatMul(g.weights(6), g.MatMul(x, g.weights(10))),
    "MatMul by a stack": lambda g, x: g.MatMul(g.weights(2, 1, 3, 7), x),
    "attention": lambda g, x: g.MatMul(g.Softmax(g.MatMul(x, g.Transpose(x, perm=[0, 1, 3, 2]))), x),
    "Gemm": lambda g, x: g.Gemm(g.Flatten(x, axis=3), g.weights(9, 10), g.weights(9), transB=1, alpha=0.5, beta=2.0),
    "Gemm transposed": lambda g, x: g.Gemm(g.Flatten(x, axis=3), g.weights(42, 3), g.weights(10, 1), transA=1),
    "Einsum": lambda g, x: g.Einsum(x, g.weights(3, 7, 10), equation="bchw,ahw->bac"),
    "Einsum implicit": lambda g, x: g.Einsum(x, x, g.weights(7), equation="...ij,...kj,k"),
    "Conv": conv(8, 6, 3, 3, pads=[1] * 4),
    "Conv of one tap": conv(5, 6, 1, 1, bias=False),
    "Conv uneven": conv(18, 6, 2, 3, pads=[0, 3, 2, 1], strides=[2, 3], dilations=[2, 1]),
    "Conv whole": conv(3, 6, 7, 10),
    "Conv same": conv(4, 6, 2, 4, auto_pad="SAME_LOWER", strides=[1, 3]),
    "Conv in groups": conv(9, 2, 3, 3, group=3, pads=[1] * 4),
    "Conv depthwise": conv(6, 1, 3, 3, group=6, pads=[1] * 4, strides=[2, 1]),
    "Conv depthwise twice": conv(12, 1, 3, 3, group=6),
    "Conv on a line": lambda g, x: conv(4, 42, 3, pads=[2, 0])(g, g.Reshape(x, [1, 42, 10])),
    "Conv on a solid": lambda g, x: conv(4, 2, 2, 3, 2)(g, g.Reshape(x, [1, 2, 3, 7, 10])),
    "ConvTranspose": conv(6, 2, 3, 2, operator="ConvTranspose", group=2, strides=[2, 3], pads=[1, 0, 0, 1]),
    "ConvTranspose padded": conv(6, 4, 3, 3, operator="ConvTranspose", strides=[2, 2], output_padding=[1, 0]),
    "MaxPool": pool("MaxPool", kernel_shape=[3, 2], strides=[2, 2], pads=[1, 1, 1, 0], dilations=[1, 2]),
    "MaxPool rounding up": pool("MaxPool", kernel_shape=[2, 3], strides=[2, 3], ceil_mode=1),
    "AveragePool": pool("AveragePool", kernel_shape=[3, 3], pads=[1] * 4),
    "AveragePool with padding": pool("AveragePool", kernel_shape=[3, 2], pads=[1] * 4, count_include_pad=1),
    "AveragePool rounding up": pool("AveragePool", kernel_shape=[2, 4], strides=[2, 4], ceil_mode=1),
    "Resize": resize([1.0, 1.0, 2.0, 1.5], coordinate_transformation_mode="asymmetric", nearest_mode="floor"),
    "Resize linear": resize(sizes=[1, 6, 4, 25], mode="linear"),
    "Resize by corners": resize(sizes=[1, 6, 9, 4], mode="linear", coordinate_transformation_mode="align_corners"),
    "BatchNormalization": lambda g, x: g.BatchNormalization(x, *g.weights(3, 6), g.weights(6) ** 2),
    "InstanceNormalization": lambda g, x: g.InstanceNormalization(x, *g.weights(2, 6)),
    "LayerNormalization": lambda g, x: g.LayerNormalization(x, *g.weights(2, 7, 10), axis=2),
}
IN_OTHER_OPSETS = {
    "old attributes": (11, lambda g, x: g.Softmax(g.Unsqueeze(g.ReduceSum(x, axes=[2]), axes=[1]), axis=2)),
    "Pad wrap": (19, lambda g, x: g.Pad(x, [0, 0, 2, 1, 0, 0, 0, 3], mode="wrap")),
    "Gelu": (20, lambda g, x: g.Concat(g.Gelu(x), g.Gelu(x, approximate="tanh"), axis=1)),
    "GroupNormalization": (21, lambda g, x: g.GroupNormalization(x, *g.weights(2, 6), num_groups=2)),
    "RMSNormalization": (23, lambda g, x: g.RMSNormalization(x, g.weights(10))),
    "Swish": (24, lambda g, x: g.Swish(x)),
}
ALL_CASES = {name: (18, case) for name, case in CASES.items()} | IN_OTHER_OPSETS


def written(name, path, channels_last=False):
    """A convolution leaves its channels side by side, so each case is also given its input that way."""
    opset, case = ALL_CASES[name]
    g = Graph(opset)
    numbers = g.weights(*SHAPE, scale=1.5)
    if channels_last:
        numbers = numbers.transpose(0, 2, 3, 1).copy()
    x = g.input("x", numbers.shape)
    return g.save(path, y=case(g, g.Transpose(x, perm=[0, 3, 1, 2]) if channels_last else x)), {"x": numbers}


@pytest.mark.parametrize("name", ALL_CASES)
def test_an_operator_gives_what_onnx_runtime_gives(name, tmp_path):
    for channels_last in (False, True):
        assert_agrees(*written(name, tmp_path / "case.onnx", channels_last))


def test_every_covered_operator_has_a_case():
    used = set()
    for opset, case in ALL_CASES.values():
        g = Graph(opset)
        case(g, "x")
        used |= {node.op_type for node in g.nodes}
    assert sorted(used) == COVERED


@pytest.mark.parametrize(
    "name", ["Conv uneven", "Gelu", "Mish", "roots and logs", "embedding", "MatMul to 53", "Mod", "Min", "Div"]
)
def test_cpython_gives_the_very_numbers_that_wasm_gives(name, tmp_path):
    case = written(name, tmp_path / "case.onnx")
    np.testing.assert_array_equal(foray_outputs(*case, on_cpython), foray_outputs(*case, as_compiled))


def test_an_index_out_of_range_is_an_error(tmp_path):
    g = Graph()
    path = g.save(tmp_path / "case.onnx", y=g.Gather(g.weights(4, 2), g.input("x", (1, 1), np.int64)))
    for index in (4, -5):
        with pytest.raises(IndexError, match="embedding"):
            foray_outputs(path, {"x": np.array([[index]])}, on_cpython)
        with pytest.raises(wasmtime.Trap):
            foray_outputs(path, {"x": np.array([[index]])})


def test_a_fixed_batch_takes_no_more_work_than_a_batch_of_one(tmp_path):
    random, plans = np.random.default_rng(0), []
    one = {"observation": random.integers(3, size=(1, 9, 16, 32), dtype=np.uint8)}
    one |= {"features": random.integers(-1, 99, (1, 3, 16), np.int16), "flat": random.random((1, 4656), np.float32)}
    for batch in (1, 16):
        path = convolutional_policy(tmp_path / "policy.onnx", batch=batch)
        inputs = {key: array.repeat(batch, 0) for key, array in one.items()}
        assert_agrees(path, inputs)
        foray_outputs(path, inputs, lambda plan, data: plans.append(plan) or as_compiled(plan, data))
    assert plans[0] == plans[1]
