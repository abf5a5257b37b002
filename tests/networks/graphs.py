"""Small ONNX files, written without PyTorch."""

import numpy as np
import onnx
import onnxruntime
from onnx import helper, numpy_helper

from foray.game.observation.shapes import key_shapes

KEY_TYPES = {"observation": np.uint8, "features": np.int16, "action_mask": np.int8}


class Graph:
    """`graph.Relu(x)` adds a node and gives its output's name. An argument that is not a name becomes a constant."""

    def __init__(self, opset=18, seed=0):
        self.opset, self.nodes, self.inputs, self.constants = opset, [], [], []
        self.random = np.random.default_rng(seed)

    def input(self, name, shape, dtype=np.float32):
        self.inputs.append(helper.make_tensor_value_info(name, helper.np_dtype_to_tensor_dtype(np.dtype(dtype)), shape))
        return name

    def key(self, name, batch="batch", size=(32, 16)):
        """A key of the observation, as floats."""
        given = self.input(name, (batch, *key_shapes(*size)[name]), KEY_TYPES.get(name, np.float32))
        return self.Cast(given, to=onnx.TensorProto.FLOAT)

    def weights(self, *shape, scale=1.0):
        return (self.random.normal(size=shape) * scale).astype(np.float32)

    def dense(self, x, inputs, outputs):
        return self.Add(self.MatMul(x, self.weights(inputs, outputs, scale=inputs**-0.5)), self.weights(outputs) / 8)

    def conv(self, x, inputs, outputs, **attributes):
        weights = self.weights(outputs, inputs, 3, 3, scale=(4 * inputs) ** -0.5)
        return self.Conv(x, weights, self.weights(outputs) / 8, pads=[1] * 4, **attributes)

    def __getattr__(self, operator):
        def add(*arguments, outputs=1, **attributes):
            names = [f"{operator}{len(self.nodes)}_{index}" for index in range(outputs)]
            inputs = [each if isinstance(each, str) else self._constant(each) for each in arguments]
            self.nodes.append(helper.make_node(operator, inputs, names, **attributes))
            return names if outputs > 1 else names[0]

        return add

    def _constant(self, value):
        array = np.asarray(value)
        is_python_float = array.dtype == np.float64 and not isinstance(value, np.ndarray)
        name = f"constant{len(self.constants)}"
        self.constants.append(numpy_helper.from_array(array.astype(np.float32) if is_python_float else array, name))
        return name

    def model(self, **outputs):
        nodes = self.nodes + [helper.make_node("Identity", [value], [name]) for name, value in outputs.items()]
        results = [helper.make_empty_tensor_value_info(name) for name in outputs]
        graph = helper.make_graph(nodes, "test", self.inputs, results, self.constants)
        return helper.make_model(graph, opset_imports=[helper.make_opsetid("", self.opset)], ir_version=10)

    def save(self, path, **outputs):
        onnx.save(self.model(**outputs), path)
        return path


def session(path):
    options = onnxruntime.SessionOptions()
    options.intra_op_num_threads, options.log_severity_level = 1, 3
    options.graph_optimization_level = onnxruntime.GraphOptimizationLevel.ORT_DISABLE_ALL
    return onnxruntime.InferenceSession(path, options)


def dense_policy(path, widths=(64, 32), activation="Tanh"):
    """One network that each ant runs on its centred observation, with a value for the team."""
    graph = Graph()
    x, width = graph.key("centred"), key_shapes(0, 0)["centred"][-1]
    for following in widths:
        x, width = getattr(graph, activation)(graph.dense(x, width, following)), following
    value = graph.ReduceSum(graph.dense(x, width, 1), [1], keepdims=0)
    return graph.save(path, value=value, scores=graph.dense(x, width, 5))


def convolutional_policy(path, channels=8, batch="batch"):
    """A residual network on the planes, which is also given the features and the flat observation's last numbers."""
    graph = Graph()
    x = graph.Relu(graph.conv(graph.key("observation", batch), 9, channels, strides=[2, 2]))
    x = graph.Relu(graph.Add(x, graph.conv(x, channels, channels)))
    x = graph.Flatten(graph.MaxPool(x, kernel_shape=[2, 2], strides=[2, 2]))
    features = graph.Flatten(graph.Sin(graph.Clip(graph.key("features", batch), -1.0, 1000.0)))
    x = graph.Concat(x, features, graph.Slice(graph.key("flat", batch), [-48], [2**62], [1]), axis=1)
    return graph.save(path, scores=graph.dense(graph.Relu(graph.dense(x, channels * 32 + 96, 32)), 32, 15))
