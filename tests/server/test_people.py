"""Getting in, by a link, a password or a code, and the organiser's roster."""

import codecs
import csv
import io
import re
from datetime import datetime, timedelta
from html import unescape
from types import SimpleNamespace
from urllib.parse import urlsplit

import pytest
from django.utils import timezone

from foray.server.pages import throttle
from foray.server.teams import joining
from foray.server.teams.models import Link, Person, Team, Token
from tests.server.visitors import (
    PASSWORD,
    file,
    member_of,
    organiser,
    program_of,
    signed_in,
    text_of,
    visitor,
    with_password,
)

ROSTER = (
    "Name,Email,Group,Section\nÉva Kovács,eva@example.org,Reds,A\n=Bo,bo@example.org,reds,B\nCy,cy@example.org,,A\n"
)


@pytest.fixture(autouse=True)
def fresh(contest, monkeypatch):
    monkeypatch.setattr(throttle.throttle, "_tries", {})


@pytest.fixture
def ann(new_team):
    return new_team("ants").members.get()


def is_in(client):
    return client.get("/account/").status_code == 200


def sign_in(client, name="ants-member", password=PASSWORD, address="/sign-in/"):
    return client.post(address, {"username": name, "password": password})


def join(client, name, code="open sesame", **more):
    return client.post("/join/", {"code": code, "name": "A Name", "username": name, "password": PASSWORD} | more)


def imported(data):
    return organiser().post("/organiser/people/", {"action": "import", "roster": file("a.csv", data)}, follow=True)


def test_a_link_is_used_up_by_choosing_a_password_and_not_by_opening_it(ann):
    link, client = joining.only_link(ann, ""), visitor()
    assert [visitor().get(link).status_code for _ in range(2)] == [200, 200]
    assert "too common" in text_of(client.post(link, {"password": "password"}))
    assert client.post(link, {"password": PASSWORD}).url == f"/teams/{ann.team_id}/bot/"
    assert "has been used" in text_of(visitor().get(link))
    assert (late := visitor()).post(link, {"password": "another one"}).status_code == 410
    assert (is_in(client), is_in(late)) == (True, False)
    assert sign_in(visitor(), " ANTS-Member ").status_code == 302


def test_the_second_half_of_a_double_click_gets_in_too(contest, ann):
    contest.change_settings(join_code="open sesame")
    link, clients = joining.only_link(ann, ""), [visitor() for _ in range(4)]
    for client in clients[:2]:
        client.post(link, {"password": PASSWORD})
    for client in clients[2:]:
        join(client, "bo")
    assert all(map(is_in, clients))
    assert (Person.objects.count(), Team.objects.count()) == (2, 2)


def test_an_expired_or_replaced_link_says_so_and_sets_no_password(ann):
    replaced, expired = joining.only_link(ann, ""), joining.only_link(ann, "")
    Link.objects.update(expires=timezone.now() - timedelta(seconds=1))
    for link, cause in ((replaced, "a newer one has replaced it"), (expired, "has expired")):
        assert cause in text_of(visitor().post(link, {"password": PASSWORD}))
    assert not Person.objects.get().has_usable_password()


def test_a_reset_or_a_new_password_signs_the_other_browsers_out(ann):
    thief = signed_in(with_password(ann))
    page = text_of(organiser().post(f"/organiser/people/{ann.pk}/link/"))
    (own := visitor()).post(re.search(r"/welcome/[\w-]+/", page)[0], {"password": "a new secret"})
    sign_in(other := visitor(), password="a new secret")
    assert (is_in(thief), is_in(own), is_in(other)) == (False, True, True)
    change = {"action": "password", "new": "a third secret"}
    assert own.post("/account/", change | {"old": "wrong"}).status_code == 400
    own.post("/account/", change | {"old": "a new secret"})
    assert (is_in(own), is_in(other)) == (True, False)


def test_links_and_tokens_are_stored_hashed_and_a_revoked_token_stops_working(ann):
    client, settings = signed_in(ann), f"/teams/{ann.team_id}/settings/"
    token = re.search(r"foray_[\w-]{43}", text_of(client.post(settings, {"action": "token", "label": "laptop"})))[0]
    stored = str([*Token.objects.values(), *Link.objects.values()] if (link := Link.objects.issue(ann)) else [])
    assert token[6:] not in stored + text_of(client.get(settings)) and link not in stored
    program = visitor(headers={"Authorization": f"Bearer {token}"})
    assert program.get("/api/team").json()["team"] == "ants"
    client.post(f"/teams/{ann.team_id}/tokens/{Token.objects.get().pk}/revoke/")
    assert program.get("/api/standings").status_code == 401


def test_guessing_is_limited_and_locks_out_neither_the_class_nor_the_persons_own_browser(ann, new_team, monkeypatch):
    with_password(ann), with_password(new_team("bees").members.get())
    monkeypatch.setattr(throttle, "time", SimpleNamespace(monotonic=lambda: 0.0))
    sign_in(own := visitor())
    own.post("/sign-out/")
    assert [sign_in(visitor(), password="guess").status_code for _ in range(11)] == [400] * 10 + [429]
    assert "Try again in 15 minutes" in text_of(sign_in(visitor()))
    assert sign_in(own).status_code == 302
    assert [sign_in(visitor(), "bees-member").status_code for _ in range(12)] == [302] * 12
    monkeypatch.setattr(throttle, "WINDOW_SECONDS", 0)
    assert sign_in(visitor()).status_code == 302


@pytest.mark.parametrize(
    ("wanted", "given"),
    [("/guide/", "/guide/"), ("//example.org/", None), ("https://example.org/", None), ("end", None)],
)
def test_signing_in_leads_on_only_within_the_site(ann, wanted, given):
    response = sign_in(visitor(), with_password(ann).username, address=f"/sign-in/?next={wanted}")
    assert response.url == (given or f"/teams/{ann.team_id}/bot/")


def test_joining_needs_the_code_and_a_name_that_nobody_has(contest, ann):
    assert "by invitation only" in text_of(join(visitor(), "bo", code=""))
    contest.change_settings(join_code="Open Sesame")
    for response, cause in [
        (join(visitor(), "bo", code="shut"), "not the contest's code"),
        (join(visitor(), "Ants-Member"), "already signs in as"),
        (join(visitor(), "bo", team="ANTS"), "Another team is named"),
        (join(visitor(), "bo", team="an\u200dts"), "Another team is named"),
        (join(visitor(), "bo", team="Queen"), "shipped bot"),
        (join(visitor(), "bo", team="\u202estna"), "invisible"),
    ]:
        assert (response.status_code, cause in text_of(response)) == (400, True), cause
    assert (Person.objects.count(), Team.objects.count()) == (1, 1)
    join(client := visitor(), "bo")
    assert is_in(client)
    contest.change_settings(deadline=datetime(2020, 1, 1))
    assert "deadline has passed" in text_of(join(visitor(), "cy"))


def test_people_team_up_by_a_teams_code_up_to_its_size(contest, ann, new_team):
    bees = new_team("bees")
    program, change = program_of(bees), {"action": "team", "team_code": ann.team.code}
    assert member_of(bees).post("/account/", change).status_code == 400
    contest.change_settings(team_size=2, join_code="open sesame")
    member_of(bees).post("/account/", change)
    assert (ann.team.members.count(), Team.objects.named("bees").is_withdrawn) == (2, True)
    assert program.get("/api/team").status_code == 401
    assert "is full" in text_of(join(visitor(), "cy", team_code=ann.team.code))


def test_the_organiser_moves_and_removes_people_but_cannot_shut_themselves_out(ann):
    client, boss = organiser(), Person.objects.named("boss")
    client.post("/organiser/people/", {"action": "invite", "username": "bo", "team": "Ants"})
    assert ann.team.members.count() == 2
    assert ["ants-member" in text_of(client.get(f"/organiser/people/?q={query}")) for query in ("ANT", "bo")] == [
        True,
        False,
    ]
    own, code = signed_in(ann), ann.team.code
    client.post(f"/organiser/people/{ann.pk}/", {"action": "save", "team": "bees"})
    assert own.get(f"/teams/{ann.team_id}/bot/").status_code == 403
    assert Team.objects.named("ants").code != code
    client.post(f"/organiser/people/{ann.pk}/remove/")
    assert not is_in(own)
    for address in (f"/organiser/people/{boss.pk}/", f"/organiser/people/{boss.pk}/remove/"):
        assert "Only another organiser" in text_of(client.post(address, {"action": "save"}))


@pytest.mark.parametrize(
    "data",
    [
        ROSTER.encode(),
        codecs.BOM_UTF8 + ROSTER.replace(",", ";").replace("\n", "\r\n").encode(),
        ROSTER.replace(",", "\t").encode("utf-16"),
    ],
)
def test_a_roster_gives_teams_with_no_real_name_in_them_and_a_sheet_of_working_links(data):
    assert "Added 3 people in 2 teams" in text_of(imported(data))
    eva, bo, cy = Person.objects.filter(is_organiser=False).order_by("pk")
    assert (eva.name, eva.roster_row[3], eva.team.key, bo.team) == ("Éva Kovács", ["Section", "A"], "reds", eva.team)
    assert cy.team.name.split()[1] in joining.ANTS
    sheet = organiser().post("/organiser/people/invitations/").content.decode("utf-8-sig")
    rows = list(csv.DictReader(io.StringIO(sheet)))
    assert [row["name"] for row in rows] == ["Éva Kovács", "'=Bo", "Cy"]
    assert "cy@example.org" in text_of(visitor().get(urlsplit(rows[2]["link"]).path))


def test_a_later_roster_finds_a_renamed_team_and_not_one_that_took_its_name(new_team):
    imported(ROSTER)
    Team.objects.named("reds").rename("Fire ants")
    squatters = new_team("Reds"), new_team("Blues")
    later = ROSTER.replace(",A\n", ",C\n") + "Di,di@example.org,Reds,A\nEd,ed@example.org,Blues,A\n"
    assert "Added 2 people in 2 teams. 3 had an account already" in text_of(imported(later))
    assert Person.objects.named("di@example.org").team.name == "Fire ants"
    assert [team.members.count() for team in squatters] == [1, 1]
    assert Person.objects.named("cy@example.org").roster_row[3] == ["Section", "C"]


def test_the_numbers_of_the_teams_do_not_follow_the_roster():
    imported("name\n" + "".join(f"Student {number}\n" for number in range(30)))
    teams = list(Person.objects.exclude(team=None).order_by("pk").values_list("team", flat=True))
    assert len(set(teams)) == 30 and teams != sorted(teams)


@pytest.mark.parametrize(
    ("data", "cause"),
    [
        ("name\nJo Lee\nAl\njo lee\n", "line 4: jo lee is on line 2 too"),
        (f"name\nAl\n{'x' * 200}\n", "line 3"),
        ("a,b\n1,2\n", "name"),
    ],
)
def test_a_bad_roster_adds_nobody(data, cause):
    assert re.search(f"Nobody was added: .*{cause}", text_of(imported(data)))
    assert (Person.objects.count(), Team.objects.count()) == (1, 0)


def test_the_settings_page_writes_the_file_and_shows_the_deadline_in_its_zone(contest):
    client = organiser()
    given = {"title": 'Spring "cup"', "time_zone": "Asia/Tokyo", "deadline": "2031-05-17T17:00", "team_size": 2}
    assert "no such zone" in text_of(client.post("/organiser/settings/", given | {"time_zone": "Tokyo"}))
    client.post("/organiser/settings/", given)
    assert (contest.settings.title, contest.settings.closes.isoformat()) == (
        'Spring "cup"',
        "2031-05-17T17:00:00+09:00",
    )
    assert "17 May 2031, 17:00 JST" in text_of(client.get("/"))
    assert 'value="2031-05-17T17:00:00"' in text_of(client.get("/organiser/settings/"))
    contest.settings_file.write_text("title = ")
    assert "contest.toml: not TOML" in text_of(client.post("/organiser/settings/", given))
    assert contest.settings_file.read_text() == "title = "


def as_shown(client, address):
    """What a browser would send back if nothing were typed into the page."""
    inputs = re.findall(
        r'<input type="(?!checkbox)[\w-]+" name="([\w-]+)"(?: value="(.*?)")?', client.get(address).text
    )
    return {name: unescape(value) for name, value in inputs}


def test_a_page_that_was_opened_earlier_undoes_nothing_that_has_changed_since(contest, ann):
    contest.change_settings(deadline=datetime(2999, 1, 1))
    client, person = organiser(), f"/organiser/people/{ann.pk}/"
    settings, facts = as_shown(client, "/organiser/settings/"), as_shown(client, person)
    client.post("/organiser/end/close/")
    ann.team.rename("queens")
    client.post("/organiser/settings/", settings | {"title": "Cup"})
    client.post(person, facts | {"name": "Ann"})
    assert (contest.settings.title, contest.settings.deadline.year < 2999) == ("Cup", True)
    assert list(Person.objects.filter(pk=ann.pk).values_list("name", "team__name")) == [("Ann", "queens")]
    client.post("/organiser/settings/", as_shown(client, "/organiser/settings/") | {"deadline": ""})
    assert contest.settings.deadline is None


def test_the_first_organiser_is_not_a_participant_of_that_name(ann):
    joining.invite("Organiser", None, "")
    assert {joining.first_organiser().username for _ in range(2)} == {"organiser-2"}
