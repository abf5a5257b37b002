"""However a tournament is run, and whatever is killed, it gives what a plain run gives."""

import re
import subprocess
import sys
import time
from pathlib import Path

import psutil
import pytest
from distributed import Client, LocalCluster

from foray.versions import versions
from tests.league import bots
from tests.league.bots import REFERENCES

FORAY = [sys.executable, "-m", "foray"]
MATCHES = 240
# Its moves follow the hashes of strings, which must be the same in every process.
HASHING = """def tick(world):
    if world.tick == 20:
        raise ValueError(hash("ant"))
    return ["NSEW"[hash(str(world.tick)) % 4]] * 3
"""


@pytest.fixture(scope="module")
def entries(tmp_path_factory):
    return [*REFERENCES, bots.write(tmp_path_factory.mktemp("bots") / "hashing.py", HASHING)]


@pytest.fixture(scope="module")
def start(entries):
    def start(folder, *options):
        command = [*FORAY, "tournament", *entries, "--mazes", 12, "--max-ticks", 1000, "--json", "--out", folder]
        pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE}
        return psutil.Popen(list(map(str, [*command, *options])), text=True, **pipes)

    return start


@pytest.fixture(scope="module")
def plain(start, tmp_path_factory):
    folder = tmp_path_factory.mktemp("plain")
    return results(start(folder, "--jobs", 1), folder)


@pytest.fixture(scope="module")
def cluster():
    options = {"n_workers": 2, "threads_per_worker": 1, "host": "127.0.0.1", "dashboard_address": None}
    with LocalCluster(**options) as cluster, Client(cluster) as client:
        yield client


def results(process, folder):
    said, complaints = process.communicate(timeout=300)
    assert process.returncode == 0, complaints
    return said, Path(folder, "games.csv").read_bytes()


def wait_until(condition):
    deadline = time.monotonic() + 200
    while not condition():
        assert time.monotonic() < deadline
        time.sleep(0.002)


def wait_for_some_matches(process, folder):
    log = folder / "results.sqlite-wal"
    while "Playing" not in (line := process.stderr.readline()):
        assert line
    planned = log.stat().st_size
    wait_until(lambda: log.stat().st_size > planned + 200_000)


def test_any_number_of_jobs_even_with_workers_killed(start, plain, tmp_path):
    process = start(tmp_path, "--jobs", 3)
    wait_for_some_matches(process, tmp_path)
    workers = process.children()
    assert len(workers) == 3
    for worker in workers:
        worker.kill()
    assert results(process, tmp_path) == plain


def test_killed_and_resumed(start, plain, tmp_path):
    process = start(tmp_path)
    wait_for_some_matches(process, tmp_path)
    process.kill()
    process.communicate(timeout=30)  # Its workers hold the pipes too, so they must have gone.
    resumed = start(tmp_path)
    assert 0 < int(re.match(rf"Playing (\d+) of {MATCHES}", resumed.stderr.readline())[1]) < MATCHES - 5
    assert results(resumed, tmp_path) == plain


def test_on_a_cluster_with_a_worker_killed(start, plain, cluster, tmp_path):
    victim = psutil.Process(next(iter(cluster.run(lambda: psutil.Process().pid).values())))
    process = start(tmp_path, "--scheduler", cluster.scheduler.address)
    wait_for_some_matches(process, tmp_path)
    wait_until(victim.children)
    assert process.poll() is None and not process.children()
    victim.kill()
    assert results(process, tmp_path) == plain


def test_a_worker_of_another_version_is_refused(start, cluster, tmp_path):
    cluster.wait_for_workers(2)
    odd, ours = next(iter(cluster.nthreads())), versions()["engine"]
    cluster.run(lambda: versions().update(engine="another"), workers=[odd])
    process = start(tmp_path, "--scheduler", cluster.scheduler.address)
    complaints = process.communicate(timeout=60)[1]
    cluster.run(lambda: versions().update(engine=ours), workers=[odd])
    assert process.returncode == 1
    assert f"the worker at {odd} does not have this version" in complaints
