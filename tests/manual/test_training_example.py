import runpy
from pathlib import Path
from xml.etree import ElementTree

import foray
from foray.env import PolicyController

ROOT = Path(__file__).parents[2]


def test_the_training_example_runs():
    example = runpy.run_path(str(ROOT / "examples" / "train.py"))
    network, curve = example["train"](updates=32)
    line = ElementTree.fromstring(example["plot"](curve)).find("{*}polyline")
    assert len(line.get("points").split()) == len(curve) == 1
    match = foray.play(PolicyController(network.play), "random", simulation=foray.Simulation(max_ticks=20))
    assert any(red != foray.Action() for red, _ in match.replay.actions())
