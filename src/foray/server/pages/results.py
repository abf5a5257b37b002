"""The pages of results, for the ladder and for the final. They are made of public types alone."""

from dataclasses import replace
from heapq import nlargest
from typing import Any

from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404
from django.utils import timezone

from foray.league.pages import contents
from foray.server.current import contest
from foray.server.final.models import Final, FinalState
from foray.server.final.reading import bracket, final
from foray.server.ladder import reading
from foray.server.ladder.models import Stage
from foray.server.ladder.rating import TeamStanding
from foray.server.pages.access import for_audience, may_act_for
from foray.server.pages.chart import chart_of
from foray.server.pages.rendering import REFRESH_SECONDS, found_page, moment, paging_of, person_of, query_of, show
from foray.server.submissions.models import PlaysAs
from foray.server.teams.models import Team, TeamKind
from foray.server.teams.names import name_key

LATEST_MATCHES = 10
CROSS_TABLE_SIDE = 40
MOST_ROWS = 200
"""A longer leaderboard has pages, and a longer list of opponents is cut."""
ROWS_FOR_A_SECOND = 50
"""A long leaderboard costs more to make, and is renewed less often."""


@for_audience
def leaderboard(request: HttpRequest, is_final: bool) -> HttpResponse:
    rows, person = reading.standings(stage_of(is_final)), person_of(request)
    page = contents.LeaderboardPage(
        rows,
        note="" if is_final else "A rating rests on the matches between the teams' current versions.",
        tags={row.name: row.kind for row in rows if row.kind != TeamKind.PARTICIPANT},
        own=person.team.name if person and person.team else None,
    )
    seconds = max(REFRESH_SECONDS, min(len(rows), MOST_ROWS) // ROWS_FOR_A_SECOND)
    if len(rows) <= MOST_ROWS:
        return _show(request, page, is_final, refresh_seconds=seconds)
    if wanted := name_key(query_of(request)):
        rows = [row for row in rows if wanted in name_key(row.name)]
    found = found_page(request, len(rows), MOST_ROWS)
    page = replace(page, shown=rows[found["paging"].start : found["paging"].stop])
    return _show(request, page, is_final, "long_leaderboard.html", refresh_seconds=seconds, **found)


@for_audience
def team(request: HttpRequest, is_final: bool, team_id: int) -> HttpResponse:
    stage, shown = stage_of(is_final), get_object_or_404(Team, pk=team_id)
    rows = reading.standings(stage)
    row = next((row for row in rows if row.team_id == team_id), None) or TeamStanding(name=shown.name)
    reading.fill_against([row], rows, stage)
    listed = set(nlargest(MOST_ROWS, row.against, key=lambda name: row.against[name].matches))
    page = contents.EntryPage(
        row,
        rated=sum(other.rank is not None for other in rows),
        opponents=[
            contents.Opponent(other.name, other.rating, row.against[other.name])
            for other in rows
            if other.name in listed
        ],
        matches=reading.matches(shown, stage=stage, stop=LATEST_MATCHES),
        forfeits=[contents.ForfeitKind(*kind) for kind in reading.forfeit_kinds(shown, stage)],
        is_joint=sum(other.rank == row.rank for other in rows) > 1,
        other_opponents=len(row.against) - len(listed),
    )
    now, closes = timezone.now(), contest().settings.closes
    return _show(
        request,
        page,
        is_final,
        template="team.html",
        team=shown,
        plays_as=PlaysAs(row.plays_as).label if row.plays_as else "",
        chart=None if is_final else chart_of(reading.history(shown), min(now, closes or now)),
        may_act=may_act_for(person_of(request), shown),
    )


@for_audience
def matches(request: HttpRequest, is_final: bool, team_id: int) -> HttpResponse:
    stage, shown = stage_of(is_final), get_object_or_404(Team, pk=team_id)
    paging = paging_of(request, reading.match_count(shown, stage=stage))
    lines = reading.matches(shown, None, stage, paging.start, paging.stop)
    return _show(request, contents.MatchesPage(shown.name, lines, paging), is_final)


@for_audience
def pairing(request: HttpRequest, is_final: bool, team_id: int, opponent_id: int) -> HttpResponse:
    stage = stage_of(is_final)
    first, second = (get_object_or_404(Team, pk=id) for id in (team_id, opponent_id))
    paging = paging_of(request, reading.match_count(first, second, stage))
    lines = reading.matches(first, second, stage, paging.start, paging.stop)
    page = contents.PairingPage(first.name, second.name, reading.results(first, second, stage), lines, paging)
    return _show(request, page, is_final)


@for_audience
def cross_table(request: HttpRequest, is_final: bool) -> HttpResponse:
    stage = stage_of(is_final)
    everyone = reading.standings(stage)
    down, across = (paging_of(request, len(everyone), CROSS_TABLE_SIDE, key) for key in ("rows", "columns"))
    rows, columns = everyone[down.start : down.stop], everyone[across.start : across.stop]
    reading.fill_against(rows, columns, stage)
    page = contents.CrossTablePage(rows, columns, down, across)
    return _show(request, page, is_final, refresh_seconds=3 * REFRESH_SECONDS)


@for_audience
def knockout(request: HttpRequest) -> HttpResponse:
    if (played := bracket(_final())) is None:
        raise Http404
    return _show(request, contents.BracketPage(played), is_final=True)


def stage_of(is_final: bool) -> Stage | None:
    return _final().stage if is_final else None


def _final() -> Final:
    if (found := final()) is None:
        raise Http404
    return found


def _show(request: HttpRequest, page: contents.Page, is_final: bool, template: str = "", **more: Any) -> HttpResponse:
    more.setdefault("refresh_seconds", REFRESH_SECONDS)
    return show(request, template or page.template, page=page, is_final=is_final, facts=_facts(is_final), **more)


def _facts(is_final: bool) -> list[tuple[str, str]]:
    settings = contest().settings
    # The name of a map's file may be a path on the server.
    maps = ", ".join(name.replace("\\", "/").rpartition("/")[2].removesuffix(".toml") for name in settings.matches.maps)
    if not is_final:
        deadline = [("Deadline", moment(settings.closes, with_zone=True))] if settings.closes else []
        return [("Pairing", "The ladder: near ratings meet, on unannounced mazes"), ("Maps", maps), *deadline]
    the_final = _final()
    progress = f"{the_final.played:,} of {the_final.planned:,} matches played"
    state = progress if the_final.state == FinalState.PLAYING else "Finished"
    return [("Pairing", "The final: the frozen versions, on secret mazes"), ("Maps", maps), ("Progress", state)]
