import re
import runpy
from pathlib import Path
from xml.etree import ElementTree

import foray
from foray.env import PolicyController

ROOT = Path(__file__).parents[2]


def test_the_manuals_samples_run(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    samples = re.findall(r"```python\n(.*?)```", (ROOT / "docs" / "learning.md").read_text(), re.DOTALL)
    names = {}
    exec("\n".join(samples), names)
    assert names["comparison"].games == 4


def test_the_training_example_runs():
    example = runpy.run_path(str(ROOT / "examples" / "train.py"))
    network, curve = example["train"](updates=32)
    line = ElementTree.fromstring(example["plot"](curve)).find("{*}polyline")
    assert len(line.get("points").split()) == len(curve) == 1
    match = foray.play(PolicyController(network.play), "random", simulation=foray.Simulation(max_ticks=20))
    assert any(red != foray.Action() for red, _ in match.replay.actions())
