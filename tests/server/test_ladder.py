"""The ladder's stored matches, summaries and ratings. Its matches are made up."""

import pytest
from django.db import OperationalError, connection
from django.test.utils import CaptureQueriesContext

from foray.formats.compiled.failure import Reason
from foray.league.points import Results
from foray.league.standings import COLUMNS, standings_of
from foray.server.ladder import reading, requests, storing
from foray.server.ladder.models import Match, Practice, RatingPoint
from foray.server.refusals import RefusedError, TooOftenError
from foray.server.submissions.models import HOUR, PlaysAs, Submission
from foray.server.teams.models import Team
from tests.server.pretend import SHIPPED, Pool, Work, enter, without_chance


@pytest.fixture(autouse=True)
def small(contest, monkeypatch):
    without_chance(monkeypatch)
    contest.change_settings(ladder={"matches": 12, "shipped_bots": list(SHIPPED)})


def rows():
    return {row.name: row for row in reading.standings()}


class Everything:
    def matches(self):
        return (match.public for match in reading.listed(Match.objects.order_by("number")))

    def missing(self):
        return ()


def test_the_standings_are_a_tournaments_shifted_to_the_shipped_bots():
    enter("ants", 1700), enter("bees", 1300), enter("bugs", "crash")
    Work(Pool(is_chancy=True)).finish()
    ours, theirs = rows(), standings_of(list(rows()), Everything())
    shift = ours["ants"].rating - next(each.rating for each in theirs if each.name == "ants")
    for each in theirs:
        moved = {name: pytest.approx(getattr(each, name) + shift, abs=0.3) for name in ("rating", "low", "high")}
        assert ours[each.name].row() == each.row() | moved
    assert ours["random"].rating + ours["border-soldier"].rating == pytest.approx(3000, abs=0.2)
    printed = reading.standings_json()
    assert (printed["matches"], printed["unfinished"]) == (Match.objects.count(), 0)
    assert list(printed["standings"][0]) == [*COLUMNS, "unfinished"]


@pytest.mark.parametrize("restarts", [False, True])
def test_pairs_have_the_stalemate_rule_and_a_maze_that_their_bots_cannot_have_seen(restarts):
    enter("ants", 1700)
    work = Work().finish()
    earlier, work.pool.jobs = work.pool.jobs, []
    enter("ants", 1800)
    later = (Work() if restarts else work).finish().pool.jobs
    assert not {job.setup.rng_seed for job in earlier} & {job.setup.rng_seed for job in later}
    jobs = earlier + later
    assert len({(job.setup.rng_seed, job.red, job.blue) for job in jobs}) == len(jobs)
    for first, second in zip(jobs[::2], jobs[1::2], strict=True):
        assert (first.red, first.setup, first.setup.rules.stalemate_ticks) == (second.blue, second.setup, 1500)
    assert Match.objects.count() == len(jobs)
    assert Work().finish().pool.jobs == []


def test_a_new_version_takes_the_row_once_it_is_rated_and_an_old_one_returns_with_its_results():
    team = enter("ants", 500)
    work = Work().finish()
    first = rows()["ants"]
    enter("ants", 2500)
    work.step()
    assert (rows()["ants"].version, rows()["ants"].rating) == (1, first.rating)
    work.finish()
    assert (rows()["ants"].version, rows()["ants"].rank, rows()["ants"].losses) == (2, 1, 0)
    played = Match.objects.count()
    enter("ants", 500)
    work.finish()
    assert (rows()["ants"].version, rows()["ants"].losses, Match.objects.count()) == (3, first.losses, played)
    assert list(dict.fromkeys(point.version for point in reading.history(team))) == [1, 2, 3]


def test_wins_over_a_friends_broken_version_are_gone_once_it_is_replaced():
    enter("ants", 500), enter("friend", "crash")
    work = Work().finish()
    assert rows()["ants"].forfeit_wins > 0
    enter("friend", 1500)
    work.finish()
    assert (rows()["ants"].wins, rows()["ants"].matches >= 12) == (0, True)


def test_a_python_version_waits_a_while_for_its_build_and_is_rated_afresh_when_compiled(monkeypatch):
    team = enter("ants", 1700)
    team.submissions.update(compile_errors="")
    monkeypatch.setattr("foray.server.ladder.lineup.BUILD_WAIT", HOUR)
    work = Work().finish()
    assert "ants" not in rows()
    monkeypatch.setattr("foray.server.ladder.lineup.BUILD_WAIT", -HOUR)
    work.finish()
    plain = rows()["ants"]
    team.submissions.update(plays_as=PlaysAs.COMPILED)
    work.finish()
    assert (plain.plays_as, rows()["ants"].plays_as, rows()["ants"].version) == ("plain", "compiled", 1)
    assert rows()["ants"].bot_id != plain.bot_id


@pytest.mark.parametrize("change", ["rules", "results version"])
def test_new_conditions_start_the_ratings_afresh_and_keep_the_old_matches(contest, monkeypatch, change):
    team = enter("ants", 1700)
    Work().finish()
    old, played = reading.matches(team)[0], Match.objects.count()
    before = reading.replay(old.id)
    if change == "rules":
        contest.change_settings(matches={"max_ticks": 777})
    else:
        for module in ("conditions", "requests"):
            monkeypatch.setattr(f"foray.server.ladder.{module}.RESULTS_VERSION", 99)
        with pytest.raises(RefusedError, match="earlier release"):
            requests.ask_prints(team, old.id)
    Work().finish()
    assert reading.standings_json()["matches"] == Match.objects.count() - played > 0
    assert reading.replay(old.id) == before


def test_a_match_that_the_machine_fails_counts_for_nobody_and_holds_up_no_others():
    enter("ants", 1700), enter("bees", 1300)
    work = Work()
    work.pool.unfinished = lambda job: job.red.name == "ants"
    while work.step() or rows()["bees"].rating is None:
        pass
    assert (rows()["ants"].rating, rows()["ants"].matches) == (None, 0)
    work.troubles.show()
    assert "did not finish: out of memory" in reading.status().problem


@pytest.mark.parametrize("was_stored", [False, True])
def test_a_failed_write_neither_loses_nor_doubles_a_pair(monkeypatch, was_stored):
    def fail(*arguments):
        monkeypatch.setattr("foray.server.work.matches.store", storing.store)
        if was_stored:
            storing.store(*arguments)
        raise OperationalError("the connection was lost")

    enter("ants", 1700)
    work = Work()
    monkeypatch.setattr("foray.server.work.matches.store", fail)
    with pytest.raises(OperationalError):
        work.finish()
    work.finish()
    assert reading.standings_json()["matches"] == Match.objects.count() == reading.match_count()
    assert min(row.matches for row in rows().values()) >= 12
    assert len(set(Match.objects.values_list("signed_rng_seed", "red_team", "blue_team"))) == Match.objects.count()


def test_nothing_is_played_while_the_disk_is_nearly_full(monkeypatch):
    enter("ants", 1700)
    monkeypatch.setattr(reading, "RESERVED_BYTES", 2**62)
    assert Work().finish().pool.jobs == []
    assert "The disk has less than" in reading.status().problem


def test_a_renamed_or_withdrawn_team_shows_at_once():
    ants, bees = enter("ants", 2500), enter("bees", 1500)
    work = Work().finish()
    bees.rename("wasps")
    Team.objects.filter(pk=ants.pk).update(is_withdrawn=True)
    assert [(row.rank, row.name) for row in rows().values()] == [(1, "border-soldier"), (2, "wasps"), (3, "random")]
    work.finish()
    assert rows()["border-soldier"].losses == 0


def test_lists_of_matches_are_paged_and_agree_with_the_sums():
    ants, bees = enter("ants", 1700), enter("bees", "crash")
    Work().finish()
    everything = [match.line for match in reading.listed(Match.objects.order_by("-number"))]
    for teams in ((), (ants,), (ants, bees)):
        names = {team.name for team in teams}
        wanted = [line for line in everything if names <= {line.participants.red, line.participants.blue}]
        assert reading.match_count(*teams) == len(wanted) > 0
        assert [line for at in range(0, 99, 3) for line in reading.matches(*teams, start=at, stop=at + 3)] == wanted
    assert reading.results(ants, bees) == Results(wins=len(wanted))
    reading.fill_against([row := rows()["ants"]])
    assert row.against["bees"] == Results(wins=len(wanted))
    assert reading.match(wanted[0].id).line == wanted[0]
    assert [reading.match(id) for id in ("g0", "g01", "g99999", "g" + "9" * 30, "x", "")] == [None] * 6


def test_each_cause_of_forfeit_is_listed_once_and_only_to_its_owner():
    ants, bees = enter("ants", 1700), enter("bees", "crash")
    Work().finish()
    (own,), ((reason, count, first),) = reading.forfeits(bees), reading.forfeit_kinds(bees)
    assert (own.forfeit.detail, own.times) == ("secret crash", rows()["bees"].matches)
    assert (reason, count, first.id) == (Reason.TRAP, own.times, own.match_id)
    assert reading.forfeits(ants) == []
    assert "secret" not in repr([reading.matches(bees), reading.match(first.id), reading.replay(first.id), rows()])


def test_ratings_and_the_leaderboard_read_no_matches():
    enter("ants", 1700)
    work = Work().finish()
    enter("bees", 1300)
    work.matches.step(looks=True)
    with CaptureQueriesContext(connection) as queries:
        assert work.ratings.step(hurries=True)
        reading.fill_against(reading.standings())
    assert not [query for query in queries if "ladder_match" in query["sql"]]


def test_a_long_history_is_thinned_and_keeps_each_version():
    team = enter("ants", 1700)
    versions = [1] * 500 + [2] + [3] * 500
    RatingPoint.objects.bulk_create(RatingPoint(team=team, version=v, rating=v, low=0, high=0) for v in versions)
    points = reading.history(team)
    assert 100 < len(points) <= 300
    assert list(dict.fromkeys(point.version for point in points)) == [1, 2, 3]


def test_practice_is_limited_and_a_double_click_is_one(contest):
    contest.change_settings(limits={"practice_per_hour": 4})
    ants, bees, idle = enter("ants", 1), enter("bees", 2), Team.objects.add("idle")
    assert requests.ask_practice(ants, bees) == requests.ask_practice(ants, bees)
    assert requests.ask_run(ants, "\0", bees) == requests.ask_run(ants, "\0", bees) != requests.ask_run(ants, "", bees)
    with pytest.raises(TooOftenError, match="3 practice matches waiting"):
        requests.ask_run(ants, "c", bees)
    Practice.objects.update(state="done")
    requests.ask_practice(ants, bees)
    with pytest.raises(TooOftenError, match="4 practice matches in an hour"):
        requests.ask_run(ants, "c", bees)
    with pytest.raises(RefusedError, match="idle has no bot"):
        requests.ask_practice(bees, idle)
    with pytest.raises(RefusedError, match="no accepted version"):
        requests.ask_practice(idle, bees)
    Work().finish()
    with pytest.raises(RefusedError, match="did not play"):
        requests.ask_prints(idle, reading.matches(ants)[0].id)
    assert Submission.objects.filter(team=ants).count() == 1
