"""Arm Linux and Windows, under emulation, play as this machine does. `make test-platforms` runs this."""

import shutil
import signal
import sys
import time

import pytest

from tests.golden.machines import Machine, arm_linux, windows
from tests.golden.matches import BOTS, write_modules
from tests.wat import save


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


def test_a_tournament_runs_on_windows_and_prints_any_name_to_a_pipe(on_windows, tmp_path):
    for name, bot in {"Łukasz": "raider", "Zoë": "soldier"}.items():
        shutil.copy(BOTS / f"{bot}.py", tmp_path / f"{name}.py")
    command = "-m foray tournament Łukasz.py Zoë.py queen --mazes 1 --max-ticks 200 --out contest"
    assert "Łukasz" in on_windows.run(*command.split(), cwd=tmp_path)
    assert len((tmp_path / "contest/games.csv").read_text("utf-8-sig").splitlines()) == 1 + 3 * 2


def test_a_printed_command_is_quoted_for_windows(on_windows, tmp_path):
    assert '--red "my bots\\bot.py"' in on_windows.run("-m", "foray", "new", "my bots", cwd=tmp_path)


@pytest.mark.parametrize("bot", ["endless.py", "endless.wasm"])
def test_ctrl_c_stops_an_endless_tick_on_windows(on_windows, tmp_path, bot):
    (tmp_path / "endless.py").write_text("def tick(world):\n    while True: pass\n")
    save(tmp_path, "endless", "(loop (br 0)) unreachable")
    command = ["-m", "foray", "simulate", "--red", bot, "--blue", "queen"]
    on_windows.run(*command, cwd=tmp_path)  # Now nothing is left to compile.
    with on_windows.start(*command, "--fuel-per-tick", str(10**15), cwd=tmp_path) as process:
        try:
            time.sleep(20)
            assert process.poll() is None
            process.send_signal(signal.SIGINT)  # Wine turns this into Ctrl-C.
            assert process.wait(30) == 130
        finally:
            process.kill()
