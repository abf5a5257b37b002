"""The examples in the docstrings run, and each of the public API's main names has one."""

import doctest
import inspect
from importlib import import_module
from pathlib import Path

import pytest

import foray

PACKAGE = Path(foray.__file__).parent
MODULES = [
    ".".join(path.relative_to(PACKAGE.parent).with_suffix("").parts).removesuffix(".__init__")
    for path in sorted(PACKAGE.rglob("*.py"))
    if ">>> " in path.read_text("utf-8")
]
MAIN_NAMES = {
    "foray": "Replay verify events load_replay load_record load_map Map Viewer Match Limits",
    "foray.env": "VectorEnv TeamEnv parallel_env PolicyController dataset",
    "foray.league.statistics": "Sprt",
    "foray.sdk": "Action Maze Routes Model Tracker Random Rules steps_apart",
}


@pytest.mark.parametrize("module", MODULES)
def test_the_examples_print_what_is_shown(module, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    failed, attempted = doctest.testmod(import_module(module), extraglobs={"foray": foray})
    assert attempted and not failed


@pytest.mark.parametrize(("module", "names"), MAIN_NAMES.items(), ids=list(MAIN_NAMES))
def test_the_main_names_have_an_example(module, names):
    assert [name for name in names.split() if ">>> " not in inspect.getdoc(getattr(import_module(module), name))] == []
