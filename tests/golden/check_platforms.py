"""Arm Linux and Windows, under emulation, play as this machine does. `make test-platforms` runs this."""

import sys

import pytest

from tests.golden.machines import Machine, arm_linux, windows
from tests.golden.matches import write_modules


@pytest.fixture(scope="module")
def modules(tmp_path_factory):
    return write_modules(tmp_path_factory.mktemp("modules"))


@pytest.fixture(scope="module")
def expected(modules, tmp_path_factory):
    return Machine([sys.executable], {}).golden_files(modules, tmp_path_factory.mktemp("here") / "out")


@pytest.fixture(scope="module")
def on_windows(tmp_path_factory):
    return windows(tmp_path_factory.mktemp("windows"))


@pytest.fixture(scope="module")
def on_arm(tmp_path_factory):
    return arm_linux(tmp_path_factory.mktemp("arm"))


@pytest.mark.parametrize(("name", "platform"), [("on_windows", "win32 AMD64"), ("on_arm", "linux aarch64")])
def test_the_golden_matches_give_the_same_files(request, name, platform, modules, expected, tmp_path):
    machine = request.getfixturevalue(name)
    asked = machine.run("-c", "import platform, sys; print(sys.platform, platform.machine())")
    assert asked.strip() == platform
    files = machine.golden_files(modules, tmp_path / "out")
    assert [name for name in expected if files[name] != expected[name]] == []
