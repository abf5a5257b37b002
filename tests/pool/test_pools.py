"""Every kind of pool gives the same answers, and none blames a bot for the machine."""

import json
import os
import resource
import signal
import subprocess
import sys
import zlib
from contextlib import closing
from functools import partial
from threading import Event

import psutil
import pytest
from distributed import Client, LocalCluster

import foray
from foray.errors import ForayError, MachineError
from foray.formats.compiled.failure import Reason
from foray.formats.maps import DEFAULT_MAP
from foray.formats.setup import new_setup
from foray.loading.opening import bot_of
from foray.pool.cluster import SMALL_BOT_BYTES, ClusterPool
from foray.pool.in_process import InProcessPool
from foray.pool.jobs import Job, NamedBot
from foray.pool.outcome import Unfinished
from foray.pool.processes import ProcessPool
from foray.pool.recent import RecentBots
from foray.sandbox.cpython.sources import Sources
from foray.sandbox.side import LoadError
from tests import wat
from tests.processes import are_gone, descendants, wait_until
from tests.sandbox.test_system import EVERYTHING, now, write

SETUP = new_setup(DEFAULT_MAP, 1, foray.Rules(), foray.Simulation(max_ticks=3))
IDLE = NamedBot("idle", "idle", bytes(wat.bot()))
WORKER = "foray.pool.worker"


@pytest.fixture(scope="module")
def cluster():
    options = {"n_workers": 1, "threads_per_worker": 1, "host": "127.0.0.1", "dashboard_address": None}
    with LocalCluster(**options) as cluster, Client(cluster, set_as_default=False) as client:
        yield client


@pytest.fixture(params=["this process", "processes", "cluster"])
def pool(request):
    if request.param == "cluster":
        opened = ClusterPool(request.getfixturevalue("cluster").scheduler.address, 200)
    else:
        opened = ProcessPool(1, 200) if request.param == "processes" else InProcessPool()
    with closing(opened):
        yield opened


def play(pool, red):
    return pool.submit(Job(red, IDLE, SETUP, foray.Limits())).result(200)


def reasons(played):
    return [forfeit.reason for forfeit in played.outcome.forfeits]


def test_a_running_pool_takes_new_bots_of_every_kind(pool):
    large = NamedBot("large", "large", bytes(wat.bot("unreachable", log=b"x" * 2 * SMALL_BOT_BYTES)))
    assert reasons(play(pool, IDLE)) == []
    assert reasons(play(pool, large)) == reasons(play(pool, large)) == [Reason.TRAP]
    assert reasons(play(pool, NamedBot("text", "text", b"hello"))) == [Reason.LOAD]
    assert play(pool, NamedBot("lost", "lost", LoadError("it is lost"))).outcome.forfeits[0].detail == "it is lost"
    unread = play(pool, NamedBot("Ann", "unread", MachineError("the disk failed")))
    assert unread == Unfinished("Ann could not be loaded: the disk failed")


def test_the_logs_come_back_only_to_a_job_that_asks(pool):
    source = "def tick(world):\n    print('hello')\n    return ['Stop'] * 3"
    talker = NamedBot("talker", "talker", Sources("bot.py", {"bot.py": source}))
    assert play(pool, talker).packed_record == b""
    played = pool.submit(Job(talker, IDLE, SETUP, foray.Limits(), keeps_record=True)).result(200)
    assert json.loads(zlib.decompress(played.packed_record))["logs"]["red"]["ticks"][0]["text"] == "hello\n"


def test_system_calls_get_the_same_answers_in_every_pool(pool, tmp_path):
    # It prints a random number and the time.
    tick = f"(drop {wat.call('random_get', 2048, 8)}) {now(2056)} {write(2048, 16)} {wat.ANSWER}"
    path = wat.save(tmp_path, "timed", tick, extra=EVERYTHING)
    timed = NamedBot("timed", "timed", path.read_bytes())
    played = pool.submit(Job(timed, timed, SETUP, foray.Limits(), keeps_record=True)).result(200)
    texts = [entry["text"] for entry in json.loads(zlib.decompress(played.packed_record))["logs"]["red"]["ticks"]]
    alone = foray.play(path, path, seed=1, simulation=foray.Simulation(max_ticks=3)).record
    assert len(set(texts)) == 3 and texts == [entry.text for entry in alone.logs.red.ticks]


def test_a_slow_match_is_overtaken_in_a_spare_process():
    spin = "(local.set 0 (i32.const 1000000)) (loop (br_if 0 (local.tee 0 (i32.sub (local.get 0) (i32.const 1)))))"
    slow = NamedBot("slow", "slow", bytes(wat.bot(spin * 5 + wat.ANSWER)))
    endless = new_setup(DEFAULT_MAP, 1, foray.Rules(), foray.Simulation(max_ticks=1_000_000))
    with closing(ProcessPool(1, 10_000, spare=1, slow_seconds=0.01)) as pool:
        first = pool.submit(Job(slow, slow, endless, foray.Limits()))
        assert reasons(play(pool, IDLE)) == []
        assert not first.done()


def test_a_worker_forgets_old_bots_and_takes_them_again(monkeypatch):
    monkeypatch.setattr("foray.pool.processes.OPEN_BOTS", 2)
    with closing(ProcessPool(1, 200)) as pool:
        play(pool, NamedBot("old", "reused", bytes(wat.bot("unreachable"))))
        play(pool, NamedBot("other", "other", IDLE.code))
        assert reasons(play(pool, NamedBot("new", "reused", IDLE.code))) == []


def test_large_bots_make_room_by_their_size(monkeypatch):
    monkeypatch.setattr("foray.pool.recent.MAX_BYTES", 10)
    recent = RecentBots(100)
    assert [recent.use({key: bytes(4)}) for key in "abac"] == [[], [], [], ["b"]]
    assert recent.use({"d": bytes(20), "e": bytes(20)}) == ["a", "c"]


def test_the_clock_of_a_match_does_not_run_while_its_bots_are_compiled():
    slow = bytes(wat.bot(extra="(func (nop))" * 5000, log=os.urandom(16)))
    with closing(ProcessPool(1, 0.001)) as pool:
        play(pool, NamedBot("slow", "slow", slow))
    with pytest.MonkeyPatch.context() as patch:
        patch.delattr("foray.sandbox.modules._build")
        bot_of(slow, "slow", "its machine code is in the cache")


def test_closing_a_pool_stops_its_matches():
    endless = NamedBot("endless", "endless", bytes(wat.bot("(loop (br 0)) unreachable")))
    pool, this = ProcessPool(1, 500), psutil.Process()
    earlier = set(this.children())
    match = pool.submit(Job(endless, IDLE, SETUP, foray.Limits(fuel_per_tick=10**15)))
    # The cluster of other tests may still have workers further down.
    workers = wait_until(lambda: set(descendants(this, WORKER)).intersection(this.children()) - earlier)
    pool.close()
    assert isinstance(match.result(0), Unfinished) and are_gone(workers)


def test_a_machine_short_of_address_space_stores_no_forfeit(tmp_path):
    def small_machine():
        resource.setrlimit(resource.RLIMIT_AS, (6_000_000 << 10, 6_000_000 << 10))

    (tmp_path / "plain.py").write_text("def tick(world): return ['Stop'] * 3")
    command = [sys.executable, "-m", "foray", "tournament", "random", wat.save(tmp_path, "idle"), "plain.py"]
    command += ["--mazes", "1", "--max-ticks", "3", "--out", "league", "--json"]
    for limit, unfinished in [(small_machine, 6), (None, 0)]:
        report = json.loads(subprocess.run(command, cwd=tmp_path, stdout=subprocess.PIPE, preexec_fn=limit).stdout)
        assert report["unfinished"] == unfinished
        assert not any(standing["forfeits"] for standing in report["standings"])


@pytest.mark.parametrize("number", [signal.SIGTERM, signal.SIGKILL])
def test_a_cluster_keeps_nothing_of_a_run_that_was_killed(cluster, number, tmp_path):
    def plugins():
        on_workers = cluster.run(lambda dask_worker: list(dask_worker.plugins)).values()
        on_scheduler = cluster.run_on_scheduler(
            lambda dask_scheduler: [*dask_scheduler.plugins, *dask_scheduler.worker_plugins]
        )
        return [name for names in (on_scheduler, *on_workers) for name in names if name.startswith("foray")]

    (dask_worker,) = cluster.run(os.getpid).values()
    playing = partial(descendants, psutil.Process(dask_worker), WORKER)
    wait_until(lambda: not plugins() and not playing())
    endless = wat.save(tmp_path, "endless", "(loop (br 0)) unreachable")
    command = [sys.executable, "-m", "foray", "compare", endless, endless, "--fuel-per-tick", str(10**15)]
    with subprocess.Popen([*command, "--scheduler", cluster.scheduler.address]) as run:
        try:
            workers = wait_until(playing)
            had_plugins = len(plugins())
        finally:
            run.send_signal(number)
    assert had_plugins == 3
    wait_until(lambda: are_gone(workers) and not plugins())


def test_a_cluster_s_pool_plays_while_another_client_s_callback_is_stuck(cluster):
    is_stuck, is_released = Event(), Event()
    other = cluster.submit(int)
    other.add_done_callback(lambda _: is_stuck.set() or is_released.wait())
    try:
        assert is_stuck.wait(200)
        with closing(ClusterPool(cluster.scheduler.address, 200)) as pool:
            assert play(pool, IDLE).outcome.result.ticks == 3
    finally:
        is_released.set()


def test_an_idle_pool_notices_a_scheduler_that_has_forgotten_it(cluster):
    def forget(dask_scheduler):
        for name in [name for name in dask_scheduler.worker_plugins if name.startswith("foray")]:
            dask_scheduler.loop.add_callback(dask_scheduler.unregister_worker_plugin, None, name)

    with closing(ClusterPool(cluster.scheduler.address, 200)) as pool:
        cluster.run_on_scheduler(forget)
        with pytest.raises(ForayError, match="has gone"):
            wait_until(lambda: not pool.capacity())


@pytest.mark.parametrize(
    ("address", "message"),
    [("tls://127.0.0.1:1", "needs certificates"), ("odd://127.0.0.1:1", "no Dask scheduler")],
)
def test_an_address_that_cannot_work_gets_one_message(address, message):
    with pytest.raises(ForayError, match=message):
        ClusterPool(address, 1)
