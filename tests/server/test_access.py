"""Every address, as a visitor, a rival, the owner and the organiser."""

import html
import re
from datetime import datetime

import pytest
from django.db import connection, transaction
from django.test.utils import CaptureQueriesContext

from foray.server.final.models import Chore, ChoreKind, Final
from foray.server.ladder import reading
from foray.server.ladder.models import Match
from foray.server.pages.urls import urlpatterns
from foray.server.submissions.models import Draft, PlaysAs, Submission
from foray.server.teams.models import Link, Person, Team, Token
from tests.server.pretend import SHIPPED, Work, enter, without_chance
from tests.server.visitors import file, organiser, signed_in, text_of, visitor

ROLES = ("visitor", "rival", "owner", "organiser")
SIGN_IN = "sign in"


def everybody(status):
    return (status,) * 4


def people(status):
    return (SIGN_IN, status, status, status)


def members(status):
    return (SIGN_IN, 403, status, status)


def organisers(status):
    return (SIGN_IN, 403, 403, status)


RESULTS = ["", "cross-table/", "teams/<team>/", "teams/<team>/matches/", "teams/<team>/against/<opponent>/"]
PUBLIC = [*RESULTS, *(f"final/{route}" for route in RESULTS), "final/knockout/", "matches/<id>/", "guide/"]
PUBLIC_API = ["api/standings", "api/final/standings"]
# What each role gets. The owner and the rival show their tokens to the API, and the organiser has none.
TABLE = {
    **{("GET", route): people(200) for route in PUBLIC},
    **{("GET", route): (401, 200, 200, 200) for route in PUBLIC_API},
    ("GET", "sign-in/"): everybody(200),
    ("POST", "sign-out/"): everybody(SIGN_IN),
    ("GET", "welcome/<secret>/"): everybody(200),
    ("GET", "join/"): everybody(200),
    ("GET", "account/"): people(200),
    ("GET", "teams/<team>/bot/"): members(200),
    ("POST", "teams/<team>/bot/"): members(302),
    ("GET", "teams/<team>/versions/<number>/"): members(200),
    ("GET", "teams/<team>/versions/<number>/download/"): members(200),
    ("POST", "teams/<team>/versions/<number>/restore/"): members(302),
    ("GET", "teams/<team>/editor/"): members(200),
    ("POST", "teams/<team>/draft/"): members(200),
    ("POST", "teams/<team>/practice/"): members(302),
    ("GET", "teams/<team>/practice/<practice>/"): members(200),
    ("GET", "teams/<team>/practice/<practice>/watch/"): members(400),
    ("GET", "teams/<team>/settings/"): members(200),
    ("POST", "teams/<team>/settings/"): members(200),
    ("POST", "teams/<team>/code/"): members(302),
    ("POST", "teams/<team>/tokens/<token>/revoke/"): members(302),
    ("GET", "organiser/"): organisers(200),
    ("GET", "organiser/settings/"): organisers(200),
    ("POST", "organiser/settings/"): organisers(200),
    ("GET", "organiser/people/"): organisers(200),
    ("POST", "organiser/people/invitations/"): organisers(200),
    ("GET", "organiser/people/<person>/"): organisers(200),
    ("POST", "organiser/people/<person>/"): organisers(302),
    ("POST", "organiser/people/<person>/link/"): organisers(200),
    ("POST", "organiser/people/<person>/remove/"): organisers(302),
    ("GET", "organiser/teams/"): organisers(200),
    ("POST", "organiser/teams/<team>/withdraw/"): organisers(302),
    ("GET", "organiser/end/"): organisers(200),
    ("POST", "organiser/end/close/"): organisers(302),
    ("POST", "organiser/end/again/"): organisers(302),
    ("POST", "organiser/end/export/"): organisers(302),
    ("POST", "organiser/end/thresholds/remove/"): organisers(302),
    ("GET", "organiser/marks.csv"): organisers(200),
    ("GET", "organiser/copies/"): organisers(200),
    ("POST", "organiser/copies/"): organisers(302),
    ("GET", "organiser/copies.csv"): organisers(200),
    ("GET", "api/team"): (401, 200, 200, 401),
    ("POST", "api/submissions"): (401, 201, 201, 401),
    ("GET", "api/submissions/<number>"): (401, 404, 200, 401),
}
MARKUP = "<i>ants</i>\"'"


def route_of(pattern):
    return re.sub(r"<\w+:(\w+?)(_id)?>", r"<\1>", str(pattern.pattern))


def test_every_address_has_a_row():
    assert set(map(route_of, urlpatterns)) == {route for _, route in TABLE}


class Played:
    """A contest after its final, with the deadline lifted. All that is private to the owner has PRIVATE in it."""

    def __init__(self, contest):
        marks = [{"against": "random", "share": 0.5, "points": 1}]
        contest.change_settings(ladder={"matches": 2, "shipped_bots": list(SHIPPED)}, final={"mazes": 1}, marks=marks)
        rival, team = enter("bees", 1500), Team.objects.add(MARKUP)
        self.contest, self.team = contest, team
        owner = Person.objects.add(f"PRIVATE-login{MARKUP}", team, name=f"PRIVATE name{MARKUP}")
        Person.objects.filter(pk=owner.pk).update(roster_row=[[MARKUP, f"PRIVATE cell{MARKUP}"]])
        Submission.objects.submit(team, owner, "old.py", b"PRIVATE").reject(f"PRIVATE traceback{MARKUP}")
        version = Submission.objects.submit(team, owner, f"PRIVATE{MARKUP}.py", f"crash PRIVATE{MARKUP}".encode())
        version.accept(PlaysAs.PLAIN, compile_errors=f"PRIVATE errors{MARKUP}")
        Draft.objects.create(team=team, person=owner, source=f"PRIVATE draft</textarea>{MARKUP}".encode())
        Work().finish()
        contest.change_settings(deadline=datetime(2020, 1, 1))
        Work().finish()
        Chore(kind=ChoreKind.COPIES, state="done", finished=version.created, result=b"[]").save()
        contest.change_settings(deadline=None, join_code="JOIN-CODE", team_size=2)
        persons = {"rival": Person.objects.add("rival", rival), "owner": owner}
        self.clients = {"visitor": visitor(), "organiser": organiser()} | {r: signed_in(p) for r, p in persons.items()}
        self.tokens = {
            r: Token.objects.issue(p.team, p, f"PRIVATE{MARKUP}" * (p is owner) or r) for r, p in persons.items()
        }
        self.secrets = ["PRIVATE", team.code, "JOIN-CODE", str(contest.path), str(Final.objects.get().secret_seed)]
        self.parts = {
            "team": team.pk,
            "opponent": rival.pk,
            "number": version.number,
            "id": f"g{Match.objects.filter(red_team=team).first().pk}",
            "secret": Link.objects.issue(Person.objects.add("newcomer", None)),
            "practice": team.practices.create(opponent=rival).pk,
            "token": team.tokens.get().pk,
            "person": owner.pk,
        }

    def ask(self, role, method, route):
        """The response and the statements that changed the database. The changes are undone."""
        client, settings = self.clients[role], self.contest.settings_file.read_bytes()
        address = "/" + re.sub(r"<(\w+)>", lambda found: str(self.parts[found[1]]), route)
        headers = {"Authorization": f"Bearer {self.tokens[role]}"} if "api/" in route and role in self.tokens else {}
        sent = {"data": {"opponent": self.parts["opponent"], "source": "pass", "bot": file("new.py", "pass")}}
        sent["data"] |= {} if route.endswith("bot/") else {"action": "save"}
        sent = {"data": b"pass", "content_type": "text/plain"} if "api/" in route else sent
        cookies = {name: cookie.value for name, cookie in client.cookies.items()}
        with transaction.atomic(), CaptureQueriesContext(connection) as queries:
            response = (
                client.get(address, headers=headers)
                if method == "GET"
                else client.post(address, headers=headers, **sent)
            )
            transaction.set_rollback(True)
        changes = [query["sql"] for query in queries if query["sql"].startswith(("INSERT", "UPDATE", "DELETE"))]
        if self.contest.settings_file.read_bytes() != settings:
            changes.append("the settings")
            self.contest.settings_file.write_bytes(settings)
        client.cookies.clear()
        client.cookies.load(cookies)
        return response, changes


@pytest.fixture
def played(contest, monkeypatch):
    without_chance(monkeypatch)
    return Played(contest)


def outcome(response):
    return SIGN_IN if response.get("Location", "").startswith("/sign-in/") else response.status_code


def test_each_role_gets_what_the_table_says_and_nothing_private_gets_out(played):
    found, told_owner = {}, ""
    for method, route in TABLE:
        for role in ROLES:
            response, changes = played.ask(role, method, route)
            found[method, route] = (*found.get((method, route), ()), outcome(response))
            case = role, method, route
            if "text/html" in response["Content-Type"]:
                assert "<i>ants" not in response.content.decode(), case
            text = text_of(response)
            if role in ("visitor", "rival"):
                assert [secret for secret in played.secrets if secret in text] == [], case
            if method == "GET" or (outcome(response) in (SIGN_IN, 401, 403) and route != "sign-out/"):
                assert changes == [], case
            assert response["Cache-Control"] == "no-store", case
            assert "frame-ancestors" in response["Content-Security-Policy"], case
            told_owner += text * (role == "owner")
    assert found == TABLE
    for own in ("PRIVATE name", "PRIVATE draft", "PRIVATE errors", "secret crash PRIVATE", played.team.code, MARKUP):
        assert own in told_owner


def test_public_standings_open_the_results_to_visitors_and_nothing_else(played):
    played.contest.change_settings(public_standings=True)
    for (method, route), (private, *_) in TABLE.items():
        response, _ = played.ask("visitor", method, route)
        assert outcome(response) == (200 if route in PUBLIC + PUBLIC_API else private), route
        assert [secret for secret in played.secrets if secret in text_of(response)] == [], route


def test_an_address_that_changes_something_needs_a_post_from_our_own_page(played):
    played.clients["organiser"].handler.enforce_csrf_checks = True
    for method, route in TABLE:
        if method == "POST" and not route.startswith("api/"):
            response, changes = played.ask("organiser", method, route)
            assert (response.status_code, changes) == (403, []), route
            assert played.ask("organiser", "GET", route)[1] == [], route


def test_a_rival_cannot_reach_the_owners_things_through_their_own_team(played):
    played.parts["team"] = played.parts["opponent"]
    for route in ("practice/<practice>/", "practice/<practice>/watch/", "versions/<number>/download/"):
        assert played.ask("rival", "GET", f"teams/<team>/{route}")[0].status_code == 404
    played.clients["rival"].post(f"/teams/{played.parts['team']}/tokens/{played.parts['token']}/revoke/")
    assert played.team.tokens.count() == 1
    theirs = Match.objects.filter(red_team=played.team).exclude(blue_team=played.parts["team"]).first()
    asked = played.clients["rival"].post(f"/teams/{played.parts['team']}/practice/", {"match": f"g{theirs.pk}"})
    assert "did not play that match" in text_of(asked)


def test_numbers_that_name_nothing_are_not_found(played):
    team, huge = played.parts["team"], 10**30
    for address in (
        *(f"/teams/{huge}/", f"/teams/{team}/versions/{huge}/", f"/matches/g{huge}/", "/matches/x/", "/nowhere"),
        *(f"/teams/{team}/matches/?page={page}" for page in (0, -1, 99, "x", huge, "%00")),
        "/cross-table/?columns=2",
    ):
        assert played.clients["owner"].get(address).status_code == 404, address


def test_a_long_leaderboard_has_pages_and_a_search_of_them_all(contest, monkeypatch):
    without_chance(monkeypatch)
    contest.change_settings(ladder={"matches": 12, "shipped_bots": list(SHIPPED)})
    enter("ants", 1700), enter("bees", 1300), enter("bugs", 1500)
    Work().finish()
    monkeypatch.setattr("foray.server.pages.results.MOST_ROWS", 2)
    client = organiser()

    def names(query):
        table = client.get(f"/{query}").text.partition('id="leaderboard"')[2].partition("</table>")[0]
        return [html.unescape(name) for name in re.findall(r'<a class="name"[^>]*>(.*?)</a>', table)]

    rows = reading.standings()
    assert len(rows) > 3
    assert [name for page in range(1, (len(rows) + 3) // 2) for name in names(f"?page={page}")] == [
        row.name for row in rows
    ]
    assert names("?q=BORDER-s") == ["border-soldier"]
    assert "<b>x" not in client.get('/?q="><b>x').text
    reading.fill_against(rows)
    busiest = max(rows, key=lambda row: len(row.against))
    assert f"has the other {len(busiest.against) - 2}." in client.get(f"/teams/{busiest.team_id}/").text
