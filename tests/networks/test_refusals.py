"""Files that cannot become a bot, and the one message that each gets."""

import re
import zipfile

import numpy as np
import onnx
import pytest
from click.testing import CliRunner

import foray
from foray import ForayError
from foray.cli import main
from foray.networks.converting import convert
from foray.networks.graph import COVERED
from tests.manual.test_pages import ROOT
from tests.networks.graphs import Graph, convolutional_policy, dense_policy


def refusal(path, size=None):
    with pytest.raises(ForayError) as raised:
        convert(path, size, scores_only=True)
    return str(raised.value)


def chain(operator, x, length):
    for _ in range(length):
        x = operator(x)
    return x


GRAPHS = {
    "does not cover: Acos, Hardmax, my.Layer$": lambda g: g.Layer(g.Hardmax(g.Acos(g.key("centred"))), domain="my"),
    r"unlike `obs`.*`centred` \[batch, 3, 209\]": lambda g: g.input("obs", (1, 3, 5)),
    r"`features` has the shape \[3, 16\], but that key is \[batch, 3, 16\]$": lambda g: g.input("features", (3, 16)),
    r"4656\] on a maze of 32 by 16 tiles.*--map": lambda g: g.input("flat", (1, 18480)),
    r"`y` is \[1, 3\]. Export the logits": lambda g: g.ArgMax(g.key("action_mask"), axis=2, keepdims=0),
    r"`y` is \[1, 5, 3\]": lambda g: g.Transpose(g.key("action_mask"), perm=[0, 2, 1]),
    "MatMul `MatMul1_0`: .*cannot be multiplied": lambda g: g.dense(g.key("features"), 17, 5),
    "NaN or infinite": lambda g: g.MatMul(g.key("features"), g.weights(16, 5) * np.nan),
    "training mode": lambda g: g.Dropout(g.key("action_mask"), 0.5, True),
    "`shape` must not depend on the observation": lambda g: g.Reshape(g.weights(15), g.key("action_mask")),
    "`mode=cubic` is not covered": lambda g: g.Resize(g.key("observation"), "", [1.0, 1.0, 2.0, 2.0], mode="cubic"),
    "`nowhere` is needed": lambda g: g.Relu("nowhere"),
    "type complex64 are not covered": lambda g: g.Identity(np.zeros(15, np.complex64)),
    "ConstantOfShape .* the limit of 16,777,216 numbers": lambda g: g.ConstantOfShape([1 << 20, 1 << 20]),
    "Tile .* the limit of 16,777,216 numbers": lambda g: g.Tile(g.key("flat"), [1 << 30, 1]),
    "Pad .* the limit of 16,777,216 numbers": lambda g: g.Pad(g.key("flat"), [0, 0, 0, 1 << 40]),
    "Range .* the limit of 16,777,216 numbers": lambda g: g.Range(0, 1 << 50, 1),
    "^it needs an array of more": lambda g: g.key("flat", batch=1 << 40),
    "limit of 12 MiB": lambda g: g.MatMul(g.key("flat"), g.Expand(g.weights(1), [4656, 700])),
    "limit of 16 MiB": lambda g: chain(g.Tanh, g.key("flat"), 1000),
    "limit of 20,000 nodes": lambda g: chain(g.Identity, g.key("flat"), 20_000),
}


@pytest.mark.parametrize("message", GRAPHS)
def test_a_graph_is_refused_with_its_cause(message, tmp_path):
    g = Graph()
    assert re.search(message, refusal(g.save(tmp_path / "policy.onnx", y=GRAPHS[message](g))))


def test_the_page_lists_every_covered_operator():
    section = (
        (ROOT / "docs" / "networks.md").read_text("utf-8").partition("## What is covered")[2].partition("\n## ")[0]
    )
    assert sorted(" ".join(re.findall(r"\| `(.*)` \|", section)).split()) == COVERED


def test_what_only_another_output_needs_is_left_out_of_a_bot(tmp_path):
    g = Graph()
    model = g.model(value=g.Acos(g.input("state", (1, 4))), scores=g.key("action_mask"))
    model.graph.output[1].CopyFrom(onnx.helper.make_tensor_value_info("scores", onnx.TensorProto.FLOAT, (1, 3, 5)))
    onnx.save(model, path := tmp_path / "policy.onnx")
    assert b"value" not in convert(path, None, scores_only=True)
    with pytest.raises(ForayError, match="Acos"):
        convert(path, None, scores_only=False)


def test_the_size_of_maze_comes_from_the_file_or_else_from_the_map(tmp_path):
    def planned(declared, size):
        g = Graph()
        x = g.GlobalMaxPool(g.Conv(g.input("observation", (1, 9, *declared)), g.weights(15, 9, 1, 1)))
        plan = convert(g.save(tmp_path / "policy.onnx", y=x), size, scores_only=True)
        return tuple(map(int, re.search(rb'"width":(\d+),"height":(\d+)', plan).groups()))

    assert [planned((8, 12), None), planned("hw", None), planned("hw", (6, 4))] == [(12, 8), (32, 16), (6, 4)]
    assert "on a maze of 64 by 32" in refusal(convolutional_policy(tmp_path / "policy.onnx"), (64, 32))


def test_a_file_that_is_not_a_network_is_refused(tmp_path):
    path = dense_policy(tmp_path / "policy.onnx")
    for content in (path.read_bytes()[:5000], b"", b"version https://git-lfs"):
        path.write_bytes(content)
        assert "not an ONNX file" in refusal(path)
    zipfile.ZipFile(path, "w").close()
    assert "torch.onnx.export" in refusal(path)
    with path.open("wb") as file:
        file.truncate(65 << 20)
    assert "limit of 64 MiB" in refusal(path)
    assert "opset is 9" in refusal((g := Graph(opset=9)).save(path, y=g.key("action_mask")))


def test_a_damaged_file_is_built_or_refused_and_nothing_else(tmp_path):
    g, random, outcomes = Graph(), np.random.default_rng(0), set()
    x = g.AveragePool(g.conv(g.key("observation", size=(4, 4)), 9, 1), kernel_shape=[2, 2], strides=[2, 2])
    x = g.Reshape(g.dense(g.Softmax(g.Flatten(g.Pad(x, [0] * 7 + [1], mode="edge"))), 6, 15), [-1, 3, 5])
    whole = g.save(path := tmp_path / "policy.onnx", y=x).read_bytes()
    for place in range(0, len(whole), 9):
        path.write_bytes(whole[:place] + random.bytes(1) + whole[place + 1 :])
        try:
            outcomes.add(bool(convert(path, None, scores_only=True)))
        except ForayError:
            outcomes.add(False)
    assert outcomes == {True, False}


def test_weights_are_read_from_beside_the_file_and_from_nowhere_else(tmp_path):
    (folder := tmp_path / "entry").mkdir()
    path = dense_policy(folder / "policy.onnx")
    plan = convert(path, None, scores_only=True)
    onnx.save(onnx.load(path), path, save_as_external_data=True, location="weights.data")
    assert convert(path, None, scores_only=True) == plan

    def kept_in(location):
        model = onnx.load(path, load_external_data=False)
        for entry in (entry for tensor in model.graph.initializer for entry in tensor.external_data):
            entry.value = location if entry.key == "location" else entry.value
        path.write_bytes(model.SerializeToString())
        return refusal(path)

    outside = (folder / "weights.data").rename(tmp_path / "weights.data")
    (folder / "link.data").symlink_to(outside)
    (folder / "short.data").write_bytes(outside.read_bytes()[:1000])
    assert "weights.data: cannot be read: No such file" in kept_in("weights.data")
    assert "cut short" in kept_in("short.data")
    assert "link that leads out of its folder" in kept_in("link.data")
    for location in ("../weights.data", "..\\weights.data", str(outside)):
        assert "outside the network's folder" in kept_in(location)


def test_the_command_names_the_file_and_overwrites_nothing(tmp_path, monkeypatch):
    def build(*arguments):
        return CliRunner().invoke(main, ["build", *arguments]).output

    monkeypatch.chdir(tmp_path)
    dense_policy("policy.onnx")
    assert "same file as the input" in build("policy.onnx", "-o", "policy.onnx")
    assert "max_ticks must be from 1" in build("policy.onnx", "--max-ticks", "0")
    assert "only for a network" in build("bot.py", "--sample")
    assert "for a whole bot" in build("policy.onnx", "-o", "policy.net", "--sample")
    assert build("missing.onnx") == "Error: missing.onnx: cannot be read: No such file or directory\n"
    assert re.fullmatch(r"policy.net: [\d,]+ bytes\n", build("policy.onnx", "-o", "policy.net"))
    with pytest.raises(ForayError, match="it is a network; `foray build`"):
        foray.play("policy.onnx", "random")
