"""What PyTorch really exports, with both of its exporters, against ONNX Runtime."""

import os
import re
import subprocess
import sys
from pathlib import Path

import gymnasium
import numpy as np
import onnxruntime
import pytest
import torch
from sb3_contrib import MaskablePPO
from sb3_contrib.common.maskable.policies import MaskableMultiInputActorCriticPolicy
from stable_baselines3.common.policies import ActorCriticPolicy, MultiInputActorCriticPolicy
from stable_baselines3.common.torch_layers import NatureCNN
from torch import nn
from torch.nn import functional

from foray.env import TeamEnv
from foray.game.observation.shapes import key_shapes
from foray.networks.converting import convert
from tests.manual.test_pages import ROOT, tokens
from tests.networks.graphs import KEY_TYPES
from tests.networks.runner import assert_agrees

pytestmark = pytest.mark.filterwarnings("ignore")
# The newer exporter cannot follow a distribution's checks of its arguments.
torch.distributions.Distribution.set_default_validate_args(False)
ACTIONS = gymnasium.spaces.MultiDiscrete([5, 5, 5])


class Activations(nn.Module):
    keys = ("centred", "action_mask")

    def __init__(self):
        super().__init__()
        kinds = "ReLU ReLU6 LeakyReLU PReLU ELU SELU CELU GELU SiLU Mish Tanh Sigmoid Softplus Softsign Hardtanh"
        kinds += " Hardswish Hardsigmoid LogSigmoid Tanhshrink Softshrink GLU"
        self.each = nn.ModuleList([nn.GELU("tanh"), *(getattr(nn, kind)() for kind in kinds.split())])
        self.first = nn.Sequential(nn.Linear(209, 20), nn.LayerNorm(20), nn.Dropout(), nn.BatchNorm1d(3))
        self.last = nn.Sequential(nn.Linear(len(self.each) * 20 - 10, 12), nn.Linear(12, 5, bias=False))

    def forward(self, centred, action_mask):
        x = self.first(centred) * 3
        scores = self.last(torch.cat([activation(x) for activation in self.each], -1))
        return scores.masked_fill(action_mask == 0, -torch.inf).log_softmax(-1), x.mean((1, 2))


class Residual(nn.Module):
    keys = ("observation", "features")

    def __init__(self):
        super().__init__()
        self.stem = nn.Sequential(nn.Conv2d(9, 8, 3, padding=1, bias=False), nn.BatchNorm2d(8), nn.ReLU())
        self.block = nn.Sequential(
            *(nn.BatchNorm2d(8), nn.Conv2d(8, 8, 3, padding=2, dilation=2, groups=2), nn.GroupNorm(2, 8)),
            *(nn.SiLU(), nn.Conv2d(8, 8, 3, padding=1, groups=8, padding_mode="circular"), nn.InstanceNorm2d(8)),
        )
        self.gate = nn.Sequential(nn.AdaptiveAvgPool2d(1), nn.Conv2d(8, 8, 1), nn.Sigmoid())
        self.down = nn.Sequential(
            *(nn.MaxPool2d(3, 2, 1), nn.Conv2d(8, 6, 3, 2, 1, padding_mode="reflect"), nn.ZeroPad2d((0, 2, 1, 1))),
            *(nn.AvgPool2d(2), nn.Upsample(scale_factor=2), nn.ConvTranspose2d(6, 4, 2, 2), nn.PixelShuffle(2)),
            nn.AvgPool2d((6, 10)),
        )
        self.head = nn.Linear(16 + 8 + 8, 5)

    def forward(self, observation, features):
        x = self.stem(observation.float() / 2)
        x = functional.relu(x + self.block(x) * self.gate(x))
        batch, channels, _, width = x.shape
        places = (features[..., 2] * width + features[..., 1]).long()
        at_ants = x.flatten(2).gather(2, places[:, None].expand(-1, channels, -1)).transpose(1, 2)
        whole = torch.cat([self.down(x).view(batch, -1), functional.adaptive_max_pool2d(x, 1).squeeze(3).squeeze(2)], 1)
        return self.head(torch.cat([whole.unsqueeze(1).repeat(1, 3, 1), at_ants], 2))


class Embedded(nn.Module):
    keys = ("observation", "features", "flat")

    def __init__(self):
        super().__init__()
        self.ids, self.project = nn.Embedding(3, 4), nn.Linear(4 + 16 + 9 + 3 + 16, 16)
        self.attend = nn.TransformerEncoderLayer(16, 2, 24, batch_first=True)
        self.line, self.last = nn.Conv1d(3, 3, 4, 3), nn.Parameter(torch.randn(3, 5, 5))

    def forward(self, observation, features, flat):
        whole, batch = features.long(), torch.arange(features.shape[0])[:, None]
        under = observation.permute(0, 2, 3, 1)[batch, whole[..., 2], whole[..., 1]]
        scaled = features.float().clone()
        scaled[..., 1:3] = scaled[..., 1:3] / 32
        tail = torch.stack(flat[:, -48:].chunk(3, 1), 1).flip(-1)
        parts = [
            self.ids(whole[..., 0]),
            scaled.clamp(0, 9).log1p(),
            under.float(),
            functional.one_hot(whole[..., 0], 3),
        ]
        x = self.attend(self.project(torch.cat([*parts, functional.normalize(tail, dim=-1)], -1)))
        first, second, third = torch.einsum("bai,aij->baj", self.line(x), self.last).unbind(1)
        return torch.cat([first, second - second.std(1, keepdim=True), third.softmax(1)], 1)


class Baseline(nn.Module):
    """The logits and the value of a policy of Stable-Baselines3."""

    def __init__(self, kind, spaces, **settings):
        super().__init__()
        self.keys = tuple(spaces)
        self.is_bare = kind is ActorCriticPolicy
        space = spaces[self.keys[0]] if self.is_bare else gymnasium.spaces.Dict(spaces)
        self.policy = kind(space, ACTIONS, lambda _: 0.0, ortho_init=False, **settings)

    def forward(self, *arrays):
        observation = arrays[0] if self.is_bare else dict(zip(self.keys, arrays, strict=True))
        features = self.policy.extract_features(observation, self.policy.pi_features_extractor)
        logits = self.policy.action_net(self.policy.mlp_extractor.forward_actor(features))
        return logits, self.policy.predict_values(observation)


class Distribution(Baseline):
    def forward(self, centred):
        return torch.stack([ant.logits for ant in self.policy.get_distribution(centred).distribution], 1)


def spaces(*keys, size=(32, 16), high=127):
    shapes = key_shapes(*size)
    return {key: gymnasium.spaces.Box(0, high, shapes[key], KEY_TYPES.get(key, np.float32)) for key in keys}


def nature():
    module = Baseline(
        ActorCriticPolicy, spaces("observation", size=(40, 36), high=255), features_extractor_class=NatureCNN
    )
    module.size = (40, 36)
    return module


MODULES = {
    "activations": Activations,
    "residual": Residual,
    "embedded": Embedded,
    "MlpPolicy": lambda: Baseline(ActorCriticPolicy, spaces("flat")),
    "CnnPolicy": nature,
    "MultiInputPolicy": lambda: Baseline(MultiInputActorCriticPolicy, spaces("observation", "features", "action_mask")),
    "MaskablePPO": lambda: Baseline(MaskableMultiInputActorCriticPolicy, spaces("centred", "features")),
    "distribution": lambda: Distribution(ActorCriticPolicy, spaces("centred")),
}


def example(key, size, batch):
    random, shape = np.random.default_rng(1), key_shapes(*size)[key]
    array = (
        random.integers(3, size=shape).astype(KEY_TYPES[key]) if key in KEY_TYPES else random.random(shape, np.float32)
    )
    return array[None].repeat(batch, 0)


EXPORTS = [(name, dynamo, not dynamo) for name in MODULES for dynamo in (False, True)]


@pytest.mark.parametrize(
    ("name", "dynamo", "is_dynamic"), [*EXPORTS, ("residual", False, False), ("residual", True, True)]
)
def test_an_exported_module_gives_what_onnx_runtime_gives(name, dynamo, is_dynamic, tmp_path):
    torch.manual_seed(0)
    module, path = MODULES[name](), tmp_path / "policy.onnx"
    size = getattr(module, "size", (32, 16))
    tensors = tuple(torch.tensor(example(key, size, 2)) for key in module.keys)
    # A step in training mode gives the batch norms something to undo.
    module(*tensors)
    options = {}
    if is_dynamic and dynamo:
        shapes = torch.export.ShapesCollection()
        for tensor in tensors:
            shapes[tensor] = {0: torch.export.Dim.DYNAMIC}
        options = {"dynamic_shapes": shapes.dynamic_shapes(module, tensors)}
    elif is_dynamic:
        options = {"dynamic_axes": {key: {0: "batch"} for key in module.keys}}
    torch.onnx.export(module.eval(), tensors, path, input_names=[*module.keys], dynamo=dynamo, verbose=False, **options)
    assert path.with_suffix(".onnx.data").exists() == dynamo
    assert_agrees(path, {key: example(key, size, 1 if is_dynamic else 2) for key in module.keys}, tolerance=1e-4)
    assert convert(path, None, scores_only=True)


def test_the_samples_on_the_page_run(tmp_path):
    environment = os.environ | {"PATH": f"{Path(sys.executable).parent}{os.pathsep}{os.environ['PATH']}"}
    for token in tokens(ROOT / "docs" / "networks.md"):
        if token.info == "python" and (file := re.match(r"# (\S+\.py)\n", token.content)):
            (tmp_path / file[1]).write_text(token.content, "utf-8")
        elif token.info == "sh not-run":
            command = ["sh", "-ec", token.content]
            shell = subprocess.run(command, cwd=tmp_path, env=environment, capture_output=True, text=True)
            assert shell.returncode == 0 and "forfeit:" not in shell.stdout, token.content + shell.stdout + shell.stderr
    assert (tmp_path / "ppo.wasm").exists()


@pytest.mark.parametrize("observe", ["centred", ["flat", "action_mask"]])
def test_the_pages_export_keeps_the_choices_of_any_model(observe, tmp_path, monkeypatch):
    [sample] = [token for token in tokens(ROOT / "docs" / "networks.md") if token.content.startswith("# export_ppo.py")]
    monkeypatch.chdir(tmp_path)
    exec(sample.content.partition("\nmodel = ")[0], names := {})
    env, is_bare = TeamEnv(observe=observe), isinstance(observe, str)
    model = MaskablePPO("MlpPolicy" if is_bare else "MultiInputPolicy", env, seed=0)
    names["export"](model, observe, "model.onnx")
    seen, _ = env.reset(seed=0)
    arrays = {key: array[None] for key, array in ({observe: seen} if is_bare else seen).items()}
    [scores] = onnxruntime.InferenceSession("model.onnx").run(None, arrays)
    assert scores.reshape(3, 5).argmax(-1).tolist() == model.predict(seen, deterministic=True)[0].tolist()
    assert convert(tmp_path / "model.onnx", None, scores_only=True)
