"""What a user gets from the wheel, with and without the extras."""

import shlex
import subprocess
import sys
import tomllib
from pathlib import Path
from zipfile import ZipFile

import pytest
from hatchling.build import build_wheel
from packaging.requirements import Requirement

from foray.extras import MODULES

ROOT = Path(__file__).parents[2]
EXTRAS = tomllib.loads((ROOT / "pyproject.toml").read_text("utf-8"))["project"]["optional-dependencies"]


def test_the_wheel_holds_every_file_of_the_package_and_no_other(tmp_path, monkeypatch):
    monkeypatch.chdir(ROOT)
    with ZipFile(tmp_path / build_wheel(str(tmp_path))) as wheel:
        held = {name for name in wheel.namelist() if ".dist-info/" not in name}
    files = [path for path in (ROOT / "src").rglob("*") if path.is_file() and "__pycache__" not in path.parts]
    assert held == {path.relative_to(ROOT / "src").as_posix() for path in files}


def packages_of(extra):
    packages = set()
    for package in map(Requirement, EXTRAS[extra]):
        packages |= set().union(*map(packages_of, package.extras)) if package.name == "foray-arena" else {package}
    return packages


@pytest.mark.parametrize(
    ("missing", "use", "extra"),
    [
        ("gymnasium", "import foray.env", "rl"),
        ("pettingzoo", "import foray.env", "rl"),
        ("stable_baselines3", "import foray.env.sb3", "train"),
        ("distributed", "tournament random fuel-probe --out x --scheduler inproc://x", "cluster"),
        ("distributed", "serve contest --port 0 --scheduler inproc://x", "cluster"),
        ("onnx", "build policy.onnx", "onnx"),
        ("optuna", "tune bot.py GREED=0..1", "tune"),
        ("django", "serve contest", "server"),
        ("waitress", "admin contest marks", "server"),
    ],
)
def test_a_missing_extra_is_one_line_that_installs_its_packages_and_not_foray(missing, use, extra, tmp_path):
    (tmp_path / "bot.py").write_text("GREED = 1\ndef tick(world): ...\n")
    is_import = use.startswith("import")
    code = use if is_import else f"from foray.cli import main; main({use.split()})"
    program = f"import sys; sys.modules[{missing!r}] = None; {code}"
    run = subprocess.run([sys.executable, "-c", program], cwd=tmp_path, capture_output=True, text=True, timeout=300)
    *before, line = run.stderr.splitlines()
    assert run.returncode == 1 and (is_import or not before)
    words = shlex.split(line.partition(f"needs the extra `{extra}`. Install it with: ")[2])
    assert words[:4] == [sys.executable, "-m", "pip", "install"]
    assert set(map(Requirement, words[4:])) == packages_of(extra)
    assert [path.name for path in tmp_path.iterdir()] == ["bot.py"]


def test_the_manual_lists_every_extra():
    page = (ROOT / "docs" / "installing.md").read_text("utf-8")
    assert {extra for extra in EXTRAS if f"| `{extra}` |" in page} == set(MODULES) == set(EXTRAS) - {"dev"}
