"""The deadline, the final, the knockout and the marks. The matches are made up."""

import csv
import inspect
import re
from collections import Counter
from datetime import datetime, timedelta
from threading import Event

import pytest

from foray.server.final import reading as finals
from foray.server.final.export import export_site
from foray.server.final.marks import marks_csv
from foray.server.final.models import Chore
from foray.server.ladder import reading
from foray.server.ladder.codes import Codes
from foray.server.ladder.models import Match
from foray.server.refusals import RefusedError
from foray.server.submissions.models import PlaysAs, Submission
from foray.server.teams.models import Person, Team, TeamKind
from foray.server.work.chores import due_chores
from tests.server.pretend import SHIPPED, Work, enter, without_chance

PAST = datetime(2020, 1, 1)


@pytest.fixture(autouse=True)
def teams(contest, monkeypatch):
    without_chance(monkeypatch)
    final = {"mazes": 2, "knockout": 3, "knockout_mazes": 1}
    contest.change_settings(ladder={"matches": 2, "shipped_bots": list(SHIPPED)}, final=final)
    strengths = {"ants": 2400, "bees": 1800, "=wasps": 1200, "bugs": 600}
    return [*map(enter, strengths, strengths.values()), enter("Staff", 1500, TeamKind.STAFF)]


def ranking():
    return [row.name for row in reading.standings(finals.final().stage)]


def in_time(contest, team, source):
    return Submission.objects.submit(team, None, "bot.py", source, contest.settings.closes - timedelta(seconds=1))


def test_the_final_follows_the_deadline_on_mazes_of_its_own_and_ends_in_a_knockout(contest):
    work = Work().finish()
    assert finals.final() is None
    on_ladder = {job.setup.rng_seed for job in work.pool.jobs}
    work.pool.jobs.clear()
    contest.change_settings(deadline=PAST)
    work.finish()
    final = finals.final()
    assert (final.state, final.played, final.planned) == ("done", 72, 72)
    assert ranking() == ["ants", "border-soldier", "bees", "Staff", "=wasps", "random", "bugs"]
    seeds = Counter(job.setup.rng_seed for job in work.pool.jobs)
    assert list(seeds.values()) == [36, 36, 2, 2]
    assert not on_ladder & set(seeds)
    Team.objects.named("ants").rename("queens")
    reached = [finals.bracket(final).reached().get(name) for name in ("queens", "bees", "=wasps", "bugs", "Staff")]
    assert reached == ["Champion", "Final", "Semi-finals", None, None]


def test_a_restart_at_any_step_plays_each_match_of_the_final_once(contest):
    contest.change_settings(deadline=PAST)
    for _ in range(20):
        work = Work()
        work.step(), work.step()
    final = finals.final()
    assert (final.state, Match.objects.filter(stage=final.stage).count()) == ("done", final.planned)
    assert Match.objects.filter(stage=final.knockout_stage).count() == 4
    assert {row.matches for row in reading.standings(final.stage) if row.kind == "participant"} == {24}


def test_the_final_waits_for_a_version_that_came_in_time(contest, teams):
    contest.change_settings(deadline=PAST)
    version = in_time(contest, teams[3], b"3000")
    work = Work().finish()
    assert finals.final() is None
    version.accept(PlaysAs.PLAIN)
    work.finish()
    assert finals.final() is None, "it has yet to be compiled"
    teams[3].submissions.update(plays_as=PlaysAs.COMPILED)
    work.finish()
    assert ranking()[0] == "bugs"


def test_a_version_that_came_in_time_but_was_stored_late_has_the_final_played_again(contest, teams):
    contest.change_settings(deadline=PAST)
    work = Work().finish()
    first = finals.final()
    enter("Staff", 1600)
    contest.change_settings(matches={"max_ticks": 50})
    work = Work().finish()
    assert finals.final() == first, "neither the staff's bots nor new settings undo a final that is over"
    in_time(contest, teams[3], b"3000").accept(PlaysAs.WASM)
    work.finish()
    assert ranking()[0] == "bugs"
    assert finals.final().secret_seed != first.secret_seed


def test_a_later_deadline_reopens_the_ladder_and_a_final_can_be_played_again(contest, teams):
    contest.change_settings(deadline=PAST)
    work = Work().finish()
    contest.change_settings(deadline=datetime(2999, 1, 1))
    enter("bugs", 3000)
    work.finish()
    assert finals.final() is None
    assert next(row.version for row in reading.standings() if row.name == "bugs") == 2
    contest.change_settings(deadline=PAST)
    work.finish()
    Team.objects.filter(name="bugs").update(is_withdrawn=True)
    finals.play_again()
    work.finish()
    assert finals.bracket(finals.final()).champion == "ants"


@pytest.mark.parametrize("steps", [1, 20])
def test_a_final_counts_again_if_the_deadline_is_moved_and_no_bot_changes(contest, steps):
    contest.change_settings(deadline=PAST)
    work = Work()
    for _ in range(steps):
        work.step()
    first = finals.final()
    contest.change_settings(deadline=None)
    work.step()
    assert finals.final() is None
    contest.change_settings(deadline=PAST)
    work.finish()
    assert (finals.final(), finals.final().state, finals.final().played) == (first, "done", first.planned)


def test_a_team_whose_check_never_ends_holds_up_the_final_only_until_it_is_withdrawn(contest, teams):
    contest.change_settings(deadline=PAST)
    in_time(contest, teams[3], b"3000")
    teams[3].withdraw()
    Work().finish()
    assert finals.final().state == "done"


def test_a_team_that_is_withdrawn_from_a_final_counts_for_nobody_here_or_on_the_site(contest, teams, tmp_path):
    def figures():
        return [(row.name, row.matches, pytest.approx(row.rating, abs=0.3)) for row in reading.standings(stage)]

    contest.change_settings(deadline=PAST)
    work = Work().finish()
    stage = finals.final().stage
    before = figures()
    teams[0].withdraw()
    work.finish()
    export_site(site := tmp_path / "site")
    rows = csv.DictReader((site / "standings.csv").read_text("utf-8-sig").splitlines())
    assert [
        (row["name"].lstrip("'"), int(row["wins"]) + int(row["losses"]), float(row["rating"])) for row in rows
    ] == figures()
    assert all((site / link).exists() for link in re.findall(r'"(bots/.*?)"', (site / "knockout.html").read_text()))
    teams[0].withdraw(False)
    assert "ants" in ranking()
    work.finish()
    assert [(row.name, row.matches, row.rating) for row in reading.standings(stage)] == before


@pytest.mark.parametrize("left", [0, 1])
def test_a_final_of_fewer_than_two_teams_has_no_knockout(contest, teams, left):
    Team.objects.filter(pk__in=[team.pk for team in teams[left:]]).update(is_withdrawn=True)
    contest.change_settings(deadline=PAST)
    Work().finish()
    assert (finals.final().state, finals.bracket(finals.final())) == ("done", None)


def test_the_marks_have_the_rosters_columns_the_thresholds_and_the_copies(contest, teams):
    code = inspect.getsource(Codes)
    enter("bees", f"1800\n{code}"), enter("bugs", f"600\n{code}")
    for number, team in enumerate([*teams, teams[0], Team.objects.add("idle"), None]):
        person = Person.objects.add(f"p{number}", team)
        person.roster_row = [["Student", f"Éa {number}"], ["ID", f"00{number}"], ["Team", "x"], ["Team", "@y"]]
        person.save()
    Person.objects.add("boss", None, is_organiser=True)
    with pytest.raises(RefusedError, match="no marks until the final"):
        marks_csv()
    thresholds = [("random", 1, 0.1), ("staff", 0.5, 0.2), ("border-soldier", 0.75, 30)]
    marks = [dict(zip(("against", "share", "points"), each, strict=True)) for each in thresholds]
    contest.change_settings(deadline=PAST, marks=marks)
    Work().finish()
    codes = Codes(Event())
    for job in due_chores(codes):
        job.run()
    codes.close()
    assert Chore.objects.get().state == "done"

    header, *rows = csv.reader(marks_csv().decode("utf-8-sig").splitlines())
    assert header[:7] == ["Student", "ID", "Team", "Team", "sign-in name", "real name", "team (Foray)"]
    assert rows[0][:5] == ["Éa 0", "000", "x", "'@y", "p0"]
    wanted = ("team (Foray)", "note", "place", "knockout", "share against Staff", "mark", "code is like")
    assert [[row[header.index(column)] for column in wanted] for row in rows] == [
        ["ants", "", "1", "Champion", "1.0", "30.3", ""],
        ["bees", "", "2", "Final", "1.0", "0.3", "bugs"],
        ["'=wasps", "", "3", "Semi-finals", "0.0", "0.1", ""],
        ["bugs", "", "4", "", "0.0", "0", "bees"],
        ["ants", "", "1", "Champion", "1.0", "30.3", ""],
        ["idle", "not in the final", "", "", "", "0", ""],
        ["", "no team", "", "", "", "0", ""],
    ]
    contest.change_settings(marks=[{"against": "ants", "share": 1, "points": 1}])
    with pytest.raises(RefusedError, match="against ants, but the final's staff and shipped bots are"):
        marks_csv()
