"""Handing a bot in through the pages and the API, and what can go wrong with that."""

import errno
import os
from datetime import datetime, timedelta

import pytest
from django.db import connection

from foray.files import MIB
from foray.server.ladder.models import RatingPoint
from foray.server.pages.chart import chart_of
from foray.server.submissions.models import PlaysAs, Submission
from tests.server.pretend import enter
from tests.server.visitors import file, member_of, program_of, text_of


@pytest.fixture
def team(new_team):
    return new_team("ants")


def upload(client, team, data, name="bot.py", **more):
    return client.post(f"/teams/{team.pk}/bot/", {"bot": file(name, data)}, **more)


def submit(program, data, name="bot.py", **more):
    return program.post(f"/api/submissions?name={name}", data, "application/octet-stream", **more)


def test_a_version_shows_its_verdict_and_can_be_downloaded_and_restored(team):
    client, latin = member_of(team), "# coding: latin-1\r\n# é".encode("latin-1")
    first, again, second = (upload(client, team, data).url for data in (latin, latin, "broken"))
    assert first == again != second
    assert "waiting for its check" in text_of(client.get(first))
    team.submissions.get(number=1).accept(PlaysAs.COMPILED)
    team.submissions.get(number=2).reject("NameError: broken")
    assert "It plays as compiled Python" in text_of(client.get(first)) and "# é" in text_of(client.get(first))
    assert "Version 1 plays on" in text_of(client.get(second)) and "NameError: broken" in text_of(client.get(second))
    download = client.get(f"{first}download/")
    assert (download.getvalue(), download["Content-Disposition"]) == (latin, 'attachment; filename="bot-v1.py"')
    assert {client.post(f"{first}restore/").url for _ in range(2)} == {f"/teams/{team.pk}/versions/3/"}
    assert team.submissions.get(number=3).path.read_bytes() == latin


def test_the_api_tells_the_verdict_once_there_is_one(team):
    program = program_of(team)
    answer = submit(program, b"\0asm", "../../x.WASM")
    assert (answer.status_code, answer.json()["accepted"], answer.json()["version"]) == (201, None, 1)
    team.submissions.get().accept(PlaysAs.WASM)
    verdict = program.get("/api/submissions/1").json()
    assert (verdict["accepted"], verdict["plays_as"], verdict["playing"]) == (True, "wasm", 1)


@pytest.mark.parametrize(
    ("name", "size", "status", "cause"),
    [
        ("bot.py", MIB + 1, 413, "limit of 1 MiB"),
        ("bot.py", 2 * MIB, 413, "limit of 1 MiB"),
        ("bot.py", 0, 400, "empty"),
        ("bot.docx", 9, 400, "A bot is a .py file"),
    ],
)
def test_a_bad_upload_gets_its_cause(contest, team, name, size, status, cause):
    contest.change_settings(limits={"upload_mib": 1})
    for response in (upload(member_of(team), team, b"x" * size, name), submit(program_of(team), b"x" * size, name)):
        assert (response.status_code, cause in text_of(response)) == (status, True)
    assert not Submission.objects.exists()


def test_an_upload_that_was_cut_short_is_not_kept(team):
    body = b'--x\r\nContent-Disposition: form-data; name="bot"; filename="bot.py"\r\n\r\nhalf a b'
    response = member_of(team).post(f"/teams/{team.pk}/bot/", body, "multipart/form-data; boundary=x")
    assert (response.status_code, Submission.objects.count()) == (400, 0)


def test_too_many_uploads_are_told_when_to_come_back(contest, team):
    contest.change_settings(limits={"uploads_per_hour": 1})
    program = program_of(team)
    first, second = submit(program, b"1"), submit(program, b"2")
    assert (first.status_code, second.status_code, int(second["Retry-After"]) > 3000) == (201, 429, True)


def test_an_upload_that_arrived_in_time_is_kept_however_long_it_waited(contest, team):
    contest.change_settings(deadline=datetime(2020, 1, 1))
    program, in_time = program_of(team), contest.settings.closes.timestamp() - 1
    assert submit(program, b"1", **{"foray.arrived": in_time}).status_code == 201
    late = submit(program, b"2", headers={"Foray-Arrived": str(in_time)})
    assert (late.status_code, "deadline has passed" in late.json()["error"]) == (403, True)


def test_a_full_disk_is_named_and_loses_nothing(contest, team, monkeypatch):
    client = member_of(team)
    client.raise_request_exception = False
    upload(client, team, "first")

    def full(descriptor):
        raise OSError(errno.ENOSPC, "No space left on device", str(contest.path))

    with monkeypatch.context() as patch:
        patch.setattr(os, "fsync", full)
        response = upload(client, team, "second")
    assert (response.status_code, "disk is full" in text_of(response)) == (507, True)
    assert str(contest.path) not in text_of(response)
    assert [path.read_text() for path in contest.uploads.glob("*/*")] == ["first"]
    assert upload(client, team, "second").url.endswith("/versions/2/")


@pytest.mark.skipif(connection.vendor != "sqlite", reason="it fills SQLite's file")
def test_a_full_database_is_named_too(team):
    client = member_of(team)
    client.raise_request_exception = False
    connection.cursor().execute("PRAGMA max_page_count = 1")
    try:
        sent = {"action": "save", "source": "x" * 3 * MIB}
        response = client.post(f"/teams/{team.pk}/draft/", sent, headers={"Accept": "application/json"})
        assert (response.status_code, "disk is full" in response.json()["error"]) == (507, True)
        assert client.get(f"/teams/{team.pk}/bot/").status_code == 200
    finally:
        connection.close()


def test_the_editor_keeps_a_draft_even_when_what_was_asked_is_refused(contest, team):
    client, editor, draft = member_of(team), f"/teams/{team.pk}/editor/", f"/teams/{team.pk}/draft/"
    assert "def tick(world" in text_of(client.get(editor))
    client.post(draft, {"action": "submit", "source": "one\r\ntwo"})
    assert team.submissions.get().path.read_bytes() == b"one\ntwo"
    contest.change_settings(deadline=datetime(2020, 1, 1), limits={"practice_per_hour": 1})
    assert client.post(draft, {"action": "submit", "source": "too late"}).status_code == 403
    assert "too late" in text_of(client.get(editor))
    assert "one\ntwo" in text_of(client.get(f"{editor}?from=1"))
    contest.change_settings(deadline=None)
    run = {"action": "run", "opponent": enter("bees", 1).pk}
    assert [client.post(draft, run | {"source": text}).status_code for text in "aab"] == [200, 200, 429]
    assert "Choose an opponent" in text_of(client.post(draft, run | {"opponent": "x"}))


def test_the_chart_steps_through_time_and_marks_each_version():
    began = datetime(2030, 1, 1)
    history = [(0, 1, 1420), (1, 2, 1500), (50, 2, 1560), (75, 3, 1480)]
    points = [
        RatingPoint(
            at=began + timedelta(hours=hours), version=version, rating=rating, low=rating - 20, high=rating + 20
        )
        for hours, version, rating in history
    ]
    chart = chart_of(points, began + timedelta(hours=100))
    assert chart.levels == [(1400, 100), (1450, 75), (1500, 50), (1550, 25), (1600, 0)]
    assert chart.line == "0.0,90.0 1.0,90.0 1.0,50.0 50.0,50.0 50.0,20.0 75.0,20.0 75.0,60.0 100,60.0"
    assert chart.versions == [(3, 75, 60, True), (2, 1, 50, True), (1, 0, 90, False)]
