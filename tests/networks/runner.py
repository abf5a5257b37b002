"""Runs any ONNX graph on the kernels, as wasm, with inputs of any name and shape."""

from functools import cache

import numpy as np

from foray.networks.converting import needed_inputs, output_port, plan_steps
from foray.networks.reading import OnnxFile
from tests.compiler.harness import as_wasm
from tests.networks.graphs import session

PROGRAM = """
import struct
from foray.sdk.inference.loaded_plan import LoadedPlan
from foray.typed import I32, export
from foray.typed.foreign import address_of, view_at

inbox = bytearray(1)

@export
def reserve(size: I32) -> I32:
    global inbox
    inbox = bytearray(size)
    return address_of(inbox)

@export
def run(start: I32) -> bytes:
    loaded = LoadedPlan(bytes(inbox[:start]))
    for port in loaded.plan.inputs:
        loaded.give(port, view_at(address_of(inbox) + start, 4 * port.count))
        start += 4 * port.count
    loaded.run()
    numbers = [number for port in loaded.plan.outputs for number in loaded.take(port)]
    return struct.pack(f"<{len(numbers)}d", *numbers)
"""


@cache
def _program():
    return as_wasm("", entry=PROGRAM)


def as_compiled(plan, inputs):
    program = _program()
    address = program.call("reserve", len(plan + inputs))
    program.exports["memory"].write(program.store, plan + inputs, address)
    return program.region(program.call("run", len(plan)))


def on_cpython(plan, inputs):
    names = {}
    exec(PROGRAM, names)
    names["inbox"] = bytearray(plan + inputs)
    return names["run"](len(plan))


def foray_outputs(path, inputs, run=as_compiled):
    """What Foray makes of the first entry of each input's batch."""
    file = OnnxFile(path)
    names = [output.name for output in file.graph.output]
    shapes = {each.name: inputs[each.name].shape for each in needed_inputs(file.graph, names)}
    draft, ports, results = plan_steps(file, shapes, names)
    plan = draft.finished(0, 0, ports, list(map(output_port, names, results)), -1)
    numbers = np.frombuffer(run(plan, b"".join(inputs[name][0].astype("<f4").tobytes() for name in shapes)))
    parts = np.split(numbers, np.cumsum([result.items.size for result in results])[:-1])
    return [part.reshape(result.shape) for part, result in zip(parts, results, strict=True)]


def assert_agrees(path, inputs, tolerance=2e-5):
    oracle = session(path)
    inputs = {each.name: inputs[each.name] for each in oracle.get_inputs()}
    batch = max(map(len, inputs.values()))
    for found, expected in zip(foray_outputs(path, inputs), oracle.run(None, inputs), strict=True):
        expected = (expected[: len(expected) // batch] if batch > 1 else expected).astype(float)
        np.testing.assert_allclose(found, expected, rtol=tolerance, atol=tolerance, strict=True)
