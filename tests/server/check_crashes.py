"""A real server that is killed, backed up and given a cluster while teams upload and the ladder plays."""

import os
import sqlite3
import time
from contextlib import closing, contextmanager, suppress
from datetime import UTC, datetime
from http.client import HTTPException
from itertools import count
from random import Random
from threading import Event, Thread
from urllib.error import HTTPError

import psutil
import psycopg
import pytest
from distributed import LocalCluster
from django.conf import settings
from django.core.management import call_command
from django.db import connection

from foray.match.replaying import verify
from foray.server.final.models import Final
from foray.server.folder import ContestFolder
from foray.server.ladder import reading
from foray.server.ladder.models import Match
from foray.server.submissions.models import Submission
from foray.server.teams.models import Person, Team, Token
from tests import wat
from tests.processes import descendants
from tests.server.serving import eventually, foray
from tools.served import Served

POSTGRES = os.environ.get("FORAY_TEST_DATABASE")
WORK, WORKER = "foray.server.work.process", "foray.pool.worker"
MUST_BE_NONE = {
    "a stage miscounts its matches": """SELECT id FROM ladder_stage s
        WHERE match_count != (SELECT count(*) FROM ladder_match WHERE stage_id = s.id)""",
    "a match lacks the other of its pair": """SELECT a.id FROM ladder_match a WHERE number % 2 = 0 AND NOT EXISTS (
        SELECT 1 FROM ladder_match b WHERE b.stage_id = a.stage_id AND b.number = a.number + 1
        AND b.red_bot_id = a.blue_bot_id AND b.signed_rng_seed = a.signed_rng_seed)""",
    "a match is stored twice": """SELECT count(*) FROM ladder_match
        GROUP BY stage_id, signed_rng_seed, red_team_id, blue_team_id HAVING count(*) > 1""",
    "the sums differ from the matches": """
        SELECT stage_id, red_bot_id, blue_bot_id, 2 * count(*) FROM ladder_match GROUP BY 1, 2, 3
        EXCEPT SELECT stage_id, bot_id, opponent_id, wins + losses + draws FROM ladder_pairing""",
    "a killed process was held against a bot": "SELECT id FROM ladder_forfeitcause",
    "a sound version was rejected": "SELECT id FROM submissions_submission WHERE state = 'rejected'",
}


@pytest.fixture
def home(tables):
    """The folder whose database this process reads, so that a test can look at what the server has stored."""
    folder = settings.CONTEST_FOLDER
    before = folder.settings_file.read_bytes()
    call_command("flush", interactive=False, verbosity=0, inhibit_post_migrate=True)
    folder.change_settings(
        matches={"max_ticks": 100},
        limits={"uploads_per_hour": 10**6},
        ladder={"matches": 10**6, "shipped_bots": ["random", "greedy-raider"]},
        final={"mazes": 30, "knockout_mazes": 1},
    )
    yield folder
    folder.settings_file.write_bytes(before)


@pytest.fixture
def tokens(home):
    teams = [Team.objects.add(f"team {number}") for number in range(3)]
    return {team.pk: Token.objects.issue(team, Person.objects.add(team.name, team), "test") for team in teams}


@contextmanager
def uploading(server, tokens):
    """Keep uploading new bots. Gives the bytes of each version that the server has acknowledged, by team and number."""
    acknowledged, refusals, stop = {}, [], Event()

    def upload():
        for number in count():
            team = list(tokens)[number % len(tokens)]
            data = bytes(wat.bot(log=b"%d" % number))
            try:
                acknowledged[team, server.api("submissions?name=bot.wasm", tokens[team], data)["version"]] = data
            except HTTPError as error:
                refusals.append(error)
            except (OSError, HTTPException, ValueError):
                pass  # The server was killed before it had answered.
            # Never far ahead of the checks, however slow the machine is.
            while not stop.wait(0.3) and Submission.objects.undecided().count() > 3:
                pass
            if stop.is_set():
                return connection.close()

    (thread := Thread(target=upload)).start()
    try:
        eventually(lambda: {team for team, _ in list(acknowledged)} == set(tokens))
        yield acknowledged
    finally:
        stop.set()
        thread.join()
    assert not refusals


def wait_for_matches():
    before = Match.objects.count()
    eventually(lambda: Match.objects.count() > before)


def stored(cursor):
    cursor.execute("SELECT id, red_bot_id, blue_bot_id, signed_rng_seed FROM ladder_match")
    return set(cursor.fetchall())


def assert_consistent(cursor):
    for fault, query in MUST_BE_NONE.items():
        cursor.execute(query)
        assert not cursor.fetchall(), fault


def kill(server, victim):
    if victim == "server":
        server.close()
        server.start()
    else:
        for process in eventually(lambda: descendants(server.process, victim))[:1]:
            with suppress(psutil.NoSuchProcess):
                process.kill()


def test_kill_9_at_random_moments_loses_and_doubles_nothing(home, tokens):
    random, seen = Random(), set()
    with closing(Served(home.path, "--jobs", 2)) as server:
        with uploading(server, tokens) as acknowledged:
            for victim in random.sample(["server", WORK, WORKER] * 2, 6):
                wait_for_matches()
                time.sleep(random.random())
                seen |= stored(connection.cursor())
                kill(server, victim)
        home.change_settings(deadline=datetime.now(UTC))
        eventually(Final.objects.current)
        for victim in (WORK, "server"):
            eventually(lambda: Final.objects.current().played)
            time.sleep(random.random() / 4)
            seen |= stored(connection.cursor())
            kill(server, victim)
        eventually(lambda: Final.objects.current().state == "done")
        printed = server.api("final/standings", next(iter(tokens.values())))

    assert seen <= stored(connection.cursor())
    assert_consistent(connection.cursor())
    assert printed["matches"] == Final.objects.current().planned == 9 * 60
    for (team, number), data in acknowledged.items():
        version = Submission.objects.get(team=team, number=number)
        assert (version.state, version.path.read_bytes()) == ("accepted", data)
    assert all(verify(reading.replay(line.id)).ok for line in reading.matches(stop=20))


def admin(*arguments, status=0):
    return foray("admin", *arguments, status=status).stderr


@pytest.fixture
def empty_database():
    """The options that restore into a new PostgreSQL database, when the tests are run on one."""
    if POSTGRES is None:
        return []
    with psycopg.connect(POSTGRES, autocommit=True) as database:
        database.execute("DROP DATABASE IF EXISTS restored WITH (FORCE)")
        database.execute("CREATE DATABASE restored")
    return ["--database", POSTGRES.rpartition("/")[0] + "/restored"]


def test_a_backup_that_is_taken_while_it_runs_restores_and_plays_on(home, tokens, tmp_path, empty_database):
    backup, restored = tmp_path / "backup", tmp_path / "restored"
    with closing(Served(home.path, "--jobs", 1)) as server, uploading(server, tokens) as acknowledged:
        wait_for_matches()
        versions, matches = dict(acknowledged), stored(connection.cursor())
        admin(home.path, "backup", backup)
    assert backup.stat().st_mode & 0o077 == 0
    assert "postgres" not in ContestFolder(backup).settings.server.database
    with closing(sqlite3.connect(backup / "contest.sqlite")) as database:
        backed_up = stored(database.cursor())
        assert matches <= backed_up
        assert_consistent(database.cursor())

    admin(restored, "restore", backup, *empty_database)
    assert (restored / "contest.sqlite").exists() == (POSTGRES is None)
    opened = (
        psycopg.connect(empty_database[1], autocommit=True)
        if POSTGRES
        else sqlite3.connect(restored / "contest.sqlite")
    )
    with closing(opened) as database:
        assert stored(database.cursor()) == backed_up
        with closing(Served(restored, "--jobs", 1)) as server:
            for team, number in versions:
                eventually(lambda: server.api(f"submissions/{number}", tokens[team])["accepted"])  # noqa: B023
            new = server.api("submissions?name=bot.wasm", tokens[team], bytes(wat.bot(log=b"new")))["version"]
            eventually(lambda: server.api("team", tokens[team])["playing"] == new)
            eventually(lambda: stored(database.cursor()) > backed_up)
        assert_consistent(database.cursor())

    assert "exists already" in admin(home.path, "backup", backup, status=1)
    assert "lies inside" in admin(home.path, "backup", home.path / "backup", status=1)
    assert "not a backup" in admin(tmp_path / "new", "restore", backup / "uploads", status=1)
    if POSTGRES:
        assert "has tables already" in admin(tmp_path / "new", "restore", backup, *empty_database, status=1)
    (backup / "uploads" / home.name_for(versions[team, number], ".wasm")).write_bytes(b"rot")
    assert "missing or damaged" in admin(tmp_path / "new", "restore", backup, status=1)
    assert sorted(path.name for path in tmp_path.iterdir()) == ["backup", "restored"]


def test_two_dask_workers_play_its_matches_and_it_outlasts_their_scheduler(home, tokens):
    def cluster(port=0):
        options = {"threads_per_worker": 1, "host": "127.0.0.1", "dashboard_address": None}
        return LocalCluster(n_workers=2, scheduler_port=port, **options)

    def have_played(workers):
        return all(descendants(psutil.Process(nanny.pid), WORKER) for nanny in workers.values())

    token = next(iter(tokens.values()))
    with cluster() as first:
        address = first.scheduler.address
        with closing(Served(home.path, "--scheduler", address)) as server:
            eventually(lambda: have_played(first.workers) and server.api("standings", token)["matches"])
            first.close()
            eventually(lambda: "scheduler" in reading.status().problem)
            server.api("submissions?name=bot.wasm", token, bytes(wat.bot()))
            eventually(lambda: server.api("submissions/1", token)["accepted"])
            assert not reading.match_count(Team.objects.get(pk=next(iter(tokens))))
            with cluster(int(address.rpartition(":")[2])) as second:
                eventually(lambda: have_played(second.workers) and not reading.status().problem)
                eventually(lambda: len([row for row in reading.standings() if row.rank]) == 3)
    assert_consistent(connection.cursor())
