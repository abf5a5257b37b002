"""However a tournament is run, and whatever is killed, it gives what a plain run gives."""

import os
import signal
import subprocess
import sys
from pathlib import Path

import pytest
from distributed import Client, LocalCluster

from foray.versions import versions
from tests.league import bots
from tests.league.bots import REFERENCES

FORAY = [sys.executable, "-m", "foray"]
MATCHES, STORED_FIRST = 240, 20
PATIENCE_SECONDS = 600
# The command does the killing itself, so that this comes in the middle of the run however quick the matches are.
KILLING = f"""
import itertools, psutil
from foray.cli import main
from foray.league.store import Store

def add_and_kill(*arguments, add=Store.add, stored=itertools.count(1)):
    add(*arguments)
    if next(stored) == {STORED_FIRST}:
        assert (victims := %s)
        for victim in victims:
            victim.kill()

Store.add = add_and_kill
main()
"""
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
    def start(folder, *options, victims=None):
        foray = FORAY if victims is None else [sys.executable, "-c", KILLING % victims]
        command = [*foray, "tournament", *entries, "--mazes", 12, "--max-ticks", 1000, "--json", "--out", folder]
        pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE}
        return subprocess.Popen(list(map(str, [*command, *options])), text=True, **pipes)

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
    said, complaints = process.communicate(timeout=PATIENCE_SECONDS)
    assert process.returncode == 0, complaints
    return said, Path(folder, "games.csv").read_bytes()


def test_any_number_of_jobs_even_with_workers_killed(start, plain, tmp_path):
    assert results(start(tmp_path, "--jobs", 3, victims="psutil.Process().children()"), tmp_path) == plain


def test_killed_and_resumed(start, plain, tmp_path):
    process = start(tmp_path, victims="[psutil.Process()]")
    process.communicate(timeout=PATIENCE_SECONDS)  # Its workers hold the pipes too, so they must have gone.
    assert process.returncode == -signal.SIGKILL
    resumed = start(tmp_path)
    assert resumed.stderr.readline().startswith(f"Playing {MATCHES - STORED_FIRST} of {MATCHES}")
    assert results(resumed, tmp_path) == plain


def test_on_a_cluster_with_a_worker_killed(start, plain, cluster, tmp_path):
    cluster.wait_for_workers(2)
    workers = list(cluster.run(os.getpid).values())
    busy = f"[each for each in map(psutil.Process, {workers}) if each.children()][:1]"
    assert results(start(tmp_path, "--scheduler", cluster.scheduler.address, victims=busy), tmp_path) == plain


def test_a_worker_of_another_version_is_refused(start, cluster, tmp_path):
    cluster.wait_for_workers(2)
    odd, ours = next(iter(cluster.nthreads())), versions()["engine"]
    cluster.run(lambda: versions().update(engine="another"), workers=[odd])
    process = start(tmp_path, "--scheduler", cluster.scheduler.address)
    complaints = process.communicate(timeout=PATIENCE_SECONDS)[1]
    cluster.run(lambda: versions().update(engine=ours), workers=[odd])
    assert process.returncode == 1
    assert f"the worker at {odd} does not have this version" in complaints
