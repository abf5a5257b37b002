"""Matches in the viewer, and practice."""

from itertools import islice
from urllib.parse import urlsplit

from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect
from django.urls import reverse
from django.views.decorators.http import require_POST

from foray.formats.record import MatchRecord
from foray.formats.replay import Replay
from foray.server.ladder import reading
from foray.server.ladder.models import JobState, Practice
from foray.server.ladder.requests import ask_practice, ask_prints
from foray.server.pages.access import for_audience, for_members
from foray.server.pages.rendering import json_response, show, wants_json
from foray.server.refusals import RefusedError
from foray.server.submissions.models import Submission
from foray.server.teams.models import Person, Team
from foray.viewer import bundle

MOST_LINES = 500


@for_audience
def match(request: HttpRequest, id: str) -> HttpResponse:
    if reading.match(id) is None:
        raise Http404
    came_from = urlsplit(request.headers.get("Referer", "").replace("[", "").replace("]", ""))
    back = "/" + came_from.path.lstrip("/\\") + (f"?{came_from.query}" if came_from.query else "")
    return _viewer(reading.replay(id), None, "/" if back.startswith("/sign-in/") else back)


@require_POST
@for_members
def ask(request: HttpRequest, person: Person, team: Team) -> HttpResponse:
    """Ask for a practice against an opponent, or for a stored match to be played again with its prints."""
    id = request.POST.get("match")
    asked = ask_prints(team, id) if id else ask_practice(team, chosen_opponent(request))
    return redirect("practice", team.pk, asked.pk)


@for_members
def practice(request: HttpRequest, person: Person, team: Team, practice_id: int) -> HttpResponse:
    found = get_object_or_404(team.practices.defer("source"), pk=practice_id)
    progress = progress_of(found)
    if wants_json(request):
        return json_response(progress)
    return show(request, "practice.html", team=team, practice=found, progress=progress)


@for_members
def watch_practice(request: HttpRequest, person: Person, team: Team, practice_id: int) -> HttpResponse:
    found = get_object_or_404(team.practices.defer("source"), pk=practice_id)
    if (seen := reading.practice_view(found, sees_all=person.is_organiser)) is None:
        raise RefusedError("This practice has not been played yet, or is too old to have been kept.")
    return _viewer(*seen, reverse("bot", args=[team.pk]))


def progress_of(practice: Practice) -> dict[str, object]:
    """What `practice.js` shows. `error` and `prints` are those of the team's own bot."""
    place = practice.team_id, practice.pk
    seen = reading.practice_view(practice, sees_all=False) if practice.state == JobState.DONE else None
    return {
        "url": reverse("practice", args=place),
        "is_waiting": practice.state == JobState.WAITING,
        "outcome": f"Your bot {practice.summary}." if seen else practice.problem or "It is too old to have been kept.",
        "error": next((forfeit.detail for forfeit in seen[1].forfeits if forfeit.detail), "") if seen else "",
        "prints": _prints(seen[1]) if seen else "",
        "viewer": reverse("watch-practice", args=place) if seen else None,
    }


def opponents() -> list[tuple[int, str, str]]:
    """The id, name and kind of each team that has a bot."""
    playing = Submission.objects.playing().order_by("team__key").values_list("team", "team__name", "team__kind")
    return list(playing)


def chosen_opponent(request: HttpRequest) -> Team:
    try:
        return Team.objects.get(pk=request.POST.get("opponent", ""))
    except (Team.DoesNotExist, ValueError):
        raise RefusedError("Choose an opponent.") from None


def _prints(record: MatchRecord) -> str:
    ticks = record.logs.red.ticks or record.logs.blue.ticks
    lines = (f"{tick.tick:>5}  {line}" for tick in ticks for line in tick.text.splitlines())
    shown = list(islice(lines, MOST_LINES))
    return "\n".join([*shown, *["The viewer has the rest, each at its tick."] * any(lines)])


def _viewer(replay: Replay, record: MatchRecord | None, back: str) -> HttpResponse:
    """The viewer has a policy of its own, in its head. The editor shows it in a frame."""
    framing = {"Content-Security-Policy": "frame-ancestors 'self'", "X-Frame-Options": "SAMEORIGIN"}
    return HttpResponse(bundle.page(replay, record, back, is_whole=False), headers=framing)
