"""What a user gets from the wheel, with and without the extras."""

import subprocess
import sys
from pathlib import Path
from zipfile import ZipFile

import pytest
from hatchling.build import build_wheel

ROOT = Path(__file__).parents[2]
TOURNAMENT = "from foray.cli import main; main('tournament random fuel-probe --out x --scheduler inproc://x'.split())"


def test_the_wheel_holds_every_file_of_the_package_and_no_other(tmp_path, monkeypatch):
    monkeypatch.chdir(ROOT)
    with ZipFile(tmp_path / build_wheel(str(tmp_path))) as wheel:
        held = {name for name in wheel.namelist() if ".dist-info/" not in name}
    files = [path for path in (ROOT / "src").rglob("*") if path.is_file() and "__pycache__" not in path.parts]
    assert held == {path.relative_to(ROOT / "src").as_posix() for path in files}


@pytest.mark.parametrize(
    ("missing", "code", "extra"),
    [
        ("gymnasium", "import foray.env", "rl"),
        ("pettingzoo", "import foray.env", "rl"),
        ("stable_baselines3", "import foray.env.sb3", "train"),
        ("distributed", TOURNAMENT, "cluster"),
        ("onnx", "from foray.cli import main; main(['build', 'policy.onnx'])", "onnx"),
    ],
    ids=["gymnasium", "pettingzoo", "stable_baselines3", "distributed", "onnx"],
)
def test_a_missing_extra_is_named(missing, code, extra, tmp_path):
    program = f"import sys; sys.modules[{missing!r}] = None; {code}"
    run = subprocess.run([sys.executable, "-c", program], cwd=tmp_path, capture_output=True, text=True)
    assert run.returncode == 1
    assert run.stderr.endswith(f"pip install 'foray-arena[{extra}]'\n")
