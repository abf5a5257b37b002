import re
import subprocess
import sys
from pathlib import Path
from xml.etree import ElementTree

import numpy as np

ROOT = Path(__file__).parents[2]


def test_the_manuals_samples_run(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    samples = re.findall(r"```python\n(.*?)```", (ROOT / "docs" / "learning.md").read_text(), re.DOTALL)
    names = {}
    exec("\n".join(samples), names)
    assert names["comparison"].games == 4


def test_the_training_example_runs(tmp_path):
    command = [sys.executable, ROOT / "examples" / "train.py", "--updates", "3", "--games", "2", "--out", tmp_path]
    run = subprocess.run(command, capture_output=True, text=True, check=True)
    assert re.search(r"\d won, \d lost", run.stdout)
    assert ElementTree.parse(tmp_path / "curve.svg").find("{*}polyline") is not None
    assert all(np.isfinite(weights).all() for weights in np.load(tmp_path / "policy.npz").values())
