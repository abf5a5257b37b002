"""A worker hands one side's memory to the next, and no bot can tell."""

import sys
from contextlib import closing

import psutil
import pytest

import foray
from foray.errors import MachineError
from foray.formats.compiled.failure import Reason
from foray.formats.maps import DEFAULT_MAP
from foray.formats.setup import new_setup
from foray.pool.in_process import InProcessPool
from foray.pool.jobs import Job, NamedBot
from foray.pool.processes import ProcessPool
from foray.sandbox.recycling import SIDES
from foray.sandbox.wasm import WasmBot
from tests import wat

SETUP = new_setup(DEFAULT_MAP, 1, foray.Rules(), foray.Simulation(max_ticks=1))
SIZE = 100 * 65536
# It traps unless all past its world is zero, its own data is whole and its table is empty. Then it soils them all.
SOILING = f"""
    (drop (memory.grow (i32.const 99)))
    (local.set 0 (i32.const 16384))
    (loop
        (if (i64.ne (i64.load (local.get 0)) (i64.const 0)) (then unreachable))
        (br_if 0 (i32.lt_u (local.tee 0 (i32.add (local.get 0) (i32.const 8))) (i32.const {SIZE}))))
    (if (i32.ne (i32.load8_u (i32.const {wat.LOG_START})) (i32.const MARK)) (then unreachable))
    (if (i32.eqz (ref.is_null (table.get 0 (i32.const 1)))) (then unreachable))
    (table.set 0 (i32.const 1) (ref.func $any))
    (memory.fill (i32.const {wat.LOG_START}) (i32.const 255) (i32.const {SIZE - wat.LOG_START}))
    {wat.ANSWER}"""


def named(name, *arguments, **options):
    return NamedBot(name, name, bytes(wat.bot(*arguments, **options)))


def forfeits(pool, red, blue):
    return pool.submit(Job(red, blue, SETUP, foray.Limits())).result(200).outcome.forfeits


def test_a_side_finds_nothing_that_an_earlier_one_left():
    extra = "(table 2 funcref) (func $any) (elem declare func $any)"
    ann, bob, cat = (
        named(f"soiler {mark}", SOILING.replace("MARK", str(mark)), extra=extra, log=bytes([mark]))
        for mark in (0, 1, 2)
    )
    with closing(ProcessPool(1, 200)) as pool:
        for red, blue in [(ann, ann), (ann, ann), (bob, ann), (cat, bob), (ann, cat), (cat, cat)] * 3:
            assert not forfeits(pool, red, blue)


@pytest.mark.parametrize(
    "options, reason",
    [
        ({"tick": "unreachable"}, Reason.TRAP),
        ({"extra": '(func (export "_initialize") unreachable)'}, Reason.LOAD),
        ({"extra": "(table 100001 funcref)"}, Reason.LOAD),
        ({"extra": "(table 1 funcref)" * 5}, Reason.LOAD),
        ({"extra": wat.data(70_000, b"outside")}, Reason.LOAD),
        ({"tick": f"(drop (memory.grow (i32.const 2000))) {wat.ANSWER}"}, Reason.MEMORY),
    ],
)
def test_a_bot_fails_as_it_does_elsewhere_and_uses_up_no_worker(options, reason):
    failing, this = named("failing", **options), psutil.Process()
    expected = forfeits(InProcessPool(), failing, failing)
    assert [forfeit.reason for forfeit in expected] == [reason] * 2
    with closing(ProcessPool(1, 200)) as pool:
        forfeits(pool, failing, failing)
        children = set(this.children())
        for _ in range(2 * SIDES):
            assert forfeits(pool, failing, failing) == expected
        assert set(this.children()) <= children


@pytest.mark.skipif(sys.platform != "linux", reason="memory is recycled only on Linux")
def test_too_many_sides_at_once_are_a_fault_of_the_machine():
    bot = WasmBot(bytes(wat.bot()), "bot", "bot")
    bot.recycle_memory()
    with pytest.raises(MachineError):
        _ = [bot.start(foray.Team.RED, 0, foray.Limits()) for _ in range(SIDES + 1)]
