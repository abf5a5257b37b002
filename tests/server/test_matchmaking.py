"""Who plays whom on the ladder, and whose job goes next."""

from collections import Counter
from contextlib import closing
from random import Random
from statistics import median
from threading import Event

import pytest

from foray.errors import MachineError
from foray.server.ladder.matchmaking import NEW_MATCHES, Contender, Matchmaker
from foray.server.ladder.usage import Usage
from foray.server.work.lanes import DueJob, Lane
from foray.server.work.troubles import Troubles
from tests.processes import wait_until

ANCHORS = (10, 50, 90)


@pytest.fixture
def usage():
    return Usage(clock=lambda: 0)


@pytest.fixture
def field(usage):
    """A hundred bots, 20 Elo apart."""
    matchmaker = Matchmaker(usage, Random(1))
    for bot in range(100):
        matchmaker.add(Contender(bot, bot, bot in ANCHORS, rating=20 * bot, doubt=30), {})
    return matchmaker


def played(matchmaker, wanted, **options):
    return list(iter(lambda: matchmaker.pick(wanted, **options), None))


def test_bots_meet_many_others_near_their_strength_and_then_rest(field):
    pairs = played(field, 100)
    assert min(each.matches for each in field.contenders.values()) == 100
    assert median(abs(first.rating - second.rating) for first, second in pairs) < 150
    for bot in set(field.contenders) - set(ANCHORS):
        met = field.contenders[bot].met
        assert max(met.values()) <= field.contenders[bot].matches / 5, "a friend could feed it too many wins"
    assert sum(any(each.met[anchor] for anchor in ANCHORS) for each in field.contenders.values()) > 90


def test_a_new_version_plays_before_those_that_are_still_due(field):
    played(field, 60)
    field.remove(40)
    field.add(Contender(140, 40, rating=800), {})
    assert {field.pick(200)[0].bot for _ in range(NEW_MATCHES // 2)} == {140}


def test_matches_against_a_replaced_version_stop_counting_and_return_with_it(field):
    played(field, 20)
    before = {bot: each.matches for bot, each in field.contenders.items()}
    gone = field.contenders[40]
    field.remove(40)
    assert all(each.matches == before[bot] - gone.met[bot] for bot, each in field.contenders.items())
    field.add(Contender(40, 40), dict(gone.met))
    assert {bot: each.matches for bot, each in field.contenders.items()} == before


def test_a_team_that_burns_a_hundred_times_the_fuel_gets_little_more_than_its_share(field, usage):
    played(field, NEW_MATCHES)
    for _ in range(5000):
        for each in field.pick(10**6):
            usage.charge(each.team, 100 if each.team == 40 else 1)
    assert 0 < usage.of[40] / sum(usage.of.values()) < 0.05


def test_held_teams_do_not_play(field):
    assert not {40, 50} & {each.team for pair in played(field, 10, held={40, 50}) for each in pair}


def test_usage_is_forgotten_with_time():
    now = [0]
    usage = Usage(clock=lambda: now[0])
    usage.charge(1, 80)
    now[0] = 180
    usage.fade()
    assert usage.of[1] == pytest.approx(10)


def test_a_team_with_many_slow_jobs_keeps_nobody_waiting():
    release, started = Event(), []

    def job(name, team):
        return DueJob(name, team, lambda: (started.append(name), team == 1 and release.wait(200), due.pop(name)))

    due = {name: job(name, team) for name, team in [("a", 1), ("b", 1), ("c", 1), ("d", 2), ("e", 3)]}
    with closing(Lane(2, lambda: list(due.values()), Troubles(), Event())) as lane:
        wait_until(lambda: lane.step() and len(due) == 3 and "a" in started)
        assert sorted(started) == ["a", "d", "e"]
        release.set()
        wait_until(lambda: not lane.step())
    assert started[3:] == ["b", "c"]


def test_a_job_that_the_machine_fails_is_reported_and_tried_again(monkeypatch):
    monkeypatch.setattr("foray.server.work.troubles.FIRST_DELAY_SECONDS", 0.001)
    troubles, tries = Troubles(), Counter()

    def run():
        tries[troubles.causes().get("a")] += 1
        if tries.total() < 3:
            raise MachineError("the disk is full")

    with closing(Lane(1, lambda: [DueJob("a", 1, run)] * (tries.total() < 3), troubles, Event())) as lane:
        wait_until(lambda: not lane.step())
    assert (tries, troubles.causes()) == ({None: 1, "the disk is full": 2}, {})
