"""The work of a contest with real bots: checks, builds, practice, the ladder, the final and the export."""

import io
import zipfile
from datetime import datetime

import pytest

from foray.errors import MachineError
from foray.match.replaying import verify
from foray.server.final import reading as finals
from foray.server.final.export import ask_export, export_state, site_folder
from foray.server.ladder import reading, requests
from foray.server.ladder.models import Match, PracticeResult
from foray.server.submissions.models import Submission
from foray.server.teams.models import Team
from foray.server.work.loop import run_until_idle
from tests import wat

STILL = """from foray.sdk import Action, Dir

def tick(world):
    {}
    return Action(Dir.STOP, Dir.STOP, Dir.STOP)
"""
TALKER = STILL.format("print('%s')")
PLAIN_ONLY = STILL.format("print(eval(repr('%s')))")
HUNGRY = STILL.format("print(sum(step % 7 for step in range(300_000)))")
OUTGROWS_64_BITS = STILL.format("print((world.tick + 2) ** 70)")


@pytest.fixture(autouse=True)
def small(contest):
    ladder, final = {"matches": 2, "shipped_bots": ["random"]}, {"mazes": 1, "knockout_mazes": 1}
    contest.change_settings(matches={"max_ticks": 20}, ladder=ladder, final=final)


def submit(name, data, file_name="bot.py"):
    team = Team.objects.named(name) or Team.objects.add(name)
    return Submission.objects.submit(team, None, file_name, data.encode() if isinstance(data, str) else bytes(data))


def done(*rows):
    run_until_idle(2)
    for row in rows:
        row.refresh_from_db()
    return rows


def test_each_kind_of_upload_is_checked_and_plays_in_the_best_way_that_it_can():
    with zipfile.ZipFile(archive := io.BytesIO(), "w") as files:
        files.writestr("mine/bot.py", "from brain import tick")
        files.writestr("mine/brain.py", PLAIN_ONLY)
    compiled, plain, wasm, hungry, overflowing = done(
        submit("compiled", TALKER),
        submit("plain", archive.getvalue(), "Mine.ZIP"),
        submit("wasm", wat.bot(), "bot.wasm"),
        submit("hungry", HUNGRY),
        submit("overflowing", OUTGROWS_64_BITS),
    )
    ways = {row.name: row.plays_as for row in reading.standings() if row.rating is not None}
    assert ways == dict.fromkeys(["compiled", "hungry", "random"], "compiled") | {
        "plain": "plain",
        "overflowing": "plain",
        "wasm": "wasm",
    }
    assert (compiled.report["sound"], compiled.report["compiles"], wasm.report["compiles"]) == (True, True, None)
    assert "brain.py" in plain.compile_errors
    assert hungry.problem == ""
    assert "Once compiled, it fails its check" in overflowing.compile_errors
    assert all(verify(reading.replay(line.id)).ok for line in reading.matches())


def test_a_bad_version_is_told_why_and_the_last_good_one_plays_on(contest):
    good, *bad = done(
        submit("ants", wat.bot(), "bot.wasm"),
        submit("ants", "def tick(world):\n    raise ValueError('nul \\0 and \\ud800')"),
        submit("ants", "def tick(world:"),
        submit("ants", b"not a zip", "bot.zip"),
        submit("ants", b"not wasm", "bot.wasm"),
        submit("ants", "def tick(world):\n    while eval('1'): pass"),
    )
    causes = ("ValueError: nul", "SyntaxError", "It cannot be read", "load:", "cannot play compiled")
    for version, cause in zip(bad, causes, strict=True):
        assert (version.state, cause in version.problem) == ("rejected", True), version.problem
        assert str(contest.path) not in version.problem
    assert reading.current_submission(good.team) == good


@pytest.mark.parametrize("fuel", [20_000, 100])
def test_a_check_gets_its_verdict_under_limits_that_shipped_bots_cannot_keep(contest, fuel):
    contest.change_settings(matches={"fuel_per_tick": fuel})
    good, bad = done(submit("ants", wat.bot(), "bot.wasm"), submit("bees", wat.bot("unreachable"), "bot.wasm"))
    assert (good.state, bad.state) == ("accepted", "rejected")


def test_a_file_that_the_disk_has_spoilt_is_not_held_against_its_bot():
    version = submit("ants", PLAIN_ONLY)
    version.path.write_text("def tick(")
    with pytest.raises(MachineError, match="missing or damaged"):
        run_until_idle()
    assert Submission.objects.undecided().get() == version
    version.path.write_text(PLAIN_ONLY)
    assert done(version)[0].state == "accepted"


def test_practice_shows_a_team_its_own_prints_and_nothing_of_its_rivals(contest, monkeypatch):
    late_crash = PLAIN_ONLY.replace("    return", "    assert world.tick < 25, 'their error'\n    return")
    ants, bees = (each.team for each in done(submit("ants", PLAIN_ONLY % "mine"), submit("bees", late_crash % "their")))
    as_blue = Match.objects.filter(blue_team=ants).first()
    contest.change_settings(matches={"max_ticks": 30})
    practice, run, again = done(
        requests.ask_practice(ants, bees),
        requests.ask_run(ants, "def tick(world):\n    print('mine')\n    1 / 0", bees),
        requests.ask_prints(ants, f"g{as_blue.pk}"),
    )
    for each in (practice, run, again):
        replay, record = reading.practice_view(each, sees_all=False)
        assert "mine" in repr(record) and "their" not in repr((replay, record))
        own, theirs = (record.fuel.blue, record.fuel.red) if each is again else (record.fuel.red, record.fuel.blue)
        assert own.ticks and not theirs.ticks
    assert "their error" in repr(reading.practice_view(practice, sees_all=True))
    assert "ZeroDivisionError" in reading.practice_view(run, sees_all=False)[1].forfeits[0].detail
    assert (practice.summary, run.summary) == ("won, 0 to 0", "forfeited")
    assert reading.practice_view(again, sees_all=False)[0] == reading.replay(f"g{as_blue.pk}")

    played = Match.objects.count()
    monkeypatch.setattr("foray.server.work.practice.KEPT_RESULTS", 2)
    (hungry,) = done(requests.ask_run(ants, HUNGRY, Team.objects.named("random")))
    assert (hungry.plays_as, hungry.summary != "forfeited") == ("compiled", True)
    assert (PracticeResult.objects.count(), reading.practice_view(practice, True)) == (2, None)
    assert Match.objects.count() == played


def test_the_exported_site_has_the_final_and_nothing_private(contest):
    submit("ants", PLAIN_ONLY % "planted"), submit("bees", wat.bot(), "planted.wasm")
    contest.change_settings(deadline=datetime(2020, 1, 1))
    done()
    ask_export()
    done()
    final, site = finals.final(), site_folder()
    assert export_state().state == "done"
    assert len(list(site.glob("games/*.js"))) == final.played + final.knockout_stage.match_count
    assert f"1,{reading.standings(final.stage)[0].name},{reading.standings(final.stage)[0].rating}" in (
        site / "standings.csv"
    ).read_text("utf-8")
    for path in filter(lambda path: path.is_file(), site.rglob("*")):
        assert not any(word.encode() in path.read_bytes() for word in ("planted", str(final.secret_seed)))
