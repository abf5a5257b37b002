from concurrent.futures import ThreadPoolExecutor
from datetime import datetime, timedelta

import pytest
from django.db import connection
from django.utils import timezone

from foray.files import MIB
from foray.server.refusals import ClosedError, RefusedError, TooLargeError, TooOftenError
from foray.server.submissions.models import PlaysAs, Submission
from foray.server.teams.models import Team, TeamKind


def submit(team, data, name="bot.py", **more):
    return Submission.objects.submit(team, None, name, data, **more)


def playing():
    return [version.number for version in Submission.objects.playing()]


def test_the_last_good_version_plays_on(new_team):
    team = new_team("ants")
    first, second, third = (submit(team, text) for text in (b"1", b"2", b"3"))
    assert playing() == []
    second.accept(PlaysAs.PLAIN)
    first.accept(PlaysAs.PLAIN)
    third.reject("it crashed")
    third.accept(PlaysAs.PLAIN)
    assert playing() == [2]
    restored = first.restore(None)
    restored.accept(PlaysAs.COMPILED)
    assert playing() == [4]
    assert restored.path.read_bytes() == b"1"


def test_uploads_at_one_moment_are_all_kept_and_a_double_click_is_one(new_team):
    one, other = new_team("one"), new_team("other")

    def upload(job):
        try:
            return submit(Team.objects.get(pk=job[0].pk), job[1]).number
        finally:
            connection.close()

    with ThreadPoolExecutor(4) as threads:
        assert list(threads.map(upload, [(one, b"same")] * 4)) == [1] * 4
        assert sorted(threads.map(upload, [(other, b"%d" % n) for n in range(8)])) == list(range(1, 9))


@pytest.mark.parametrize(
    ("name", "size", "cause"),
    [
        ("bot.ipynb", 1, "Export the notebook"),
        ("bot.rar", 1, "A bot is"),
        ("a.py", 0, "empty"),
        ("a.py", MIB + 1, "1 MiB"),
    ],
)
def test_a_file_that_cannot_be_a_bot_is_refused_and_not_kept(contest, new_team, name, size, cause):
    contest.change_settings(limits={"upload_mib": 1})
    with pytest.raises(RefusedError, match=cause):
        submit(new_team("ants"), b"x" * size, name)
    assert not list(contest.uploads.iterdir())


def test_the_deadline_binds_the_moment_of_arrival_and_not_the_staff(contest, new_team):
    team = new_team("ants")
    contest.change_settings(deadline=datetime(2020, 1, 1))
    assert submit(team, b"in time", received=contest.settings.closes).number == 1
    with pytest.raises(ClosedError, match="deadline"):
        submit(team, b"late")
    assert submit(Team.objects.add("staff", TeamKind.STAFF), b"late").number == 1


def test_one_teams_limits_do_not_bind_another(contest, new_team):
    contest.change_settings(limits={"uploads_per_hour": 2, "stored_mib": 1})
    team, now = new_team("ants"), timezone.now()
    submit(team, b"1", received=now - timedelta(minutes=50))
    submit(team, b"2", received=now)
    with pytest.raises(TooOftenError, match="in 10 minutes"):
        submit(team, b"3", received=now)
    assert submit(team, b"3", received=now + timedelta(minutes=11)).number == 3
    other = new_team("bees")
    submit(other, b"x" * MIB)
    with pytest.raises(TooLargeError, match="1 MiB in all"):
        submit(other, b"y")
