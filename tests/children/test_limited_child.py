"""A call that fails in a child is blamed on the call or on the machine, and leaves nothing behind."""

import os
import signal
import subprocess
import sys
from contextlib import closing
from pathlib import Path

import psutil
import pytest

from foray.children import parent
from foray.children.messages import Allowance
from foray.children.parent import CallFailedError, LimitedChild, call_in_child
from foray.errors import MachineError
from tests.children import calls
from tests.processes import are_gone, wait_until

SMALL = Allowance("trying it", 0.2, 256 << 20)


@pytest.fixture(autouse=True)
def _children_can_import_the_calls(monkeypatch):
    monkeypatch.setenv("PYTHONPATH", str(Path(__file__).parents[2]))


@pytest.mark.parametrize(
    ("call", "message"),
    [
        ((calls.spin,), "more than 0.2 seconds of processor time"),
        ((calls.spin_in_a_program,), "more than 0.2 seconds of processor time"),
        ((calls.hoard,), "more than 256 MiB of memory"),
        ((calls.die, signal.SIGSEGV), "ends in a crash"),
        ((calls.blame_the_disk,), r"ends in a crash: KeyError in calls.py, line \d+$"),
    ],
)
def test_what_a_call_does_is_its_own_fault_and_the_next_call_works(call, message):
    with closing(LimitedChild(SMALL)) as child:
        with pytest.raises(CallFailedError, match=message):
            child.call(*call)
        assert child.call(calls.nap, 0) == "awake"


@pytest.mark.parametrize("call", [(calls.die, signal.SIGKILL), (calls.die, signal.SIGTERM), (calls.fill_the_disk,)])
def test_a_killed_child_and_a_full_disk_are_the_machines_fault(call):
    with pytest.raises(MachineError, match="trying it did not finish"):
        call_in_child(*call, allowance=SMALL)


@pytest.mark.parametrize("number", [signal.SIGKILL, signal.SIGABRT])
def test_a_child_that_dies_once_is_replaced(number, tmp_path):
    assert call_in_child(calls.die_once, number, tmp_path / "died", allowance=SMALL) == "alive"


def test_waiting_does_not_use_up_the_allowance_and_is_never_the_calls_fault(monkeypatch):
    assert call_in_child(calls.nap, 0.4, allowance=SMALL) == "awake"
    monkeypatch.setattr(parent, "MIN_PATIENCE_SECONDS", 0.1)
    monkeypatch.setattr(parent, "PATIENCE", 0)
    with pytest.raises(MachineError, match="no answer in time"):
        call_in_child(calls.nap, 500, allowance=SMALL)


def script(call):
    imports = "from foray.children.parent import *; from tests.children import calls; import resource"
    return [sys.executable, "-c", f"{imports}; {call}"]


def test_memory_that_the_machine_withholds_is_not_the_calls_fault():
    limit = "resource.setrlimit(resource.RLIMIT_AS, (900 << 20, 900 << 20))"
    call = "call_in_child(calls.hoard, allowance=Allowance('trying it', 10, 2 << 30))"
    said = subprocess.run(script(f"{limit}; {call}"), capture_output=True, text=True).stderr
    assert "MachineError: trying it did not finish, as the machine is short of memory" in said


@pytest.mark.parametrize("number", [signal.SIGINT, signal.SIGTERM, signal.SIGKILL])
def test_nothing_is_left_when_the_parent_is_stopped(number, tmp_path):
    ready, temporary = tmp_path / "ready", tmp_path / "temporary"
    temporary.mkdir()
    ctrl_c = "signal.signal(signal.SIGINT, signal.default_int_handler)"
    command = script(f"{ctrl_c}; call_in_child(calls.leave_a_mess, {str(ready)!r}, scratch=True)")
    process = psutil.Popen(command, env=os.environ | {"TMPDIR": str(temporary)}, stderr=subprocess.DEVNULL)
    wait_until(ready.exists)
    family = process.children(recursive=True)
    assert len(family) == 3 and list(temporary.rglob("litter"))
    process.send_signal(number)
    process.wait(60)
    wait_until(lambda: are_gone(family))
    assert not list(temporary.iterdir())
