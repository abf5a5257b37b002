"""Who may see a page. Every view that is not for everybody has one of these decorators."""

from collections.abc import Callable
from functools import wraps
from typing import Any, TypeAlias
from urllib.parse import urlencode

from django.core.exceptions import PermissionDenied
from django.http import HttpRequest, HttpResponseBase
from django.shortcuts import get_object_or_404, redirect
from django.urls import reverse

from foray.server.current import contest
from foray.server.pages.errors import refusal
from foray.server.pages.rendering import person_of, wants_json
from foray.server.teams.models import Person, Team, TeamKind

View: TypeAlias = Callable[..., HttpResponseBase]


def may_see_results(request: HttpRequest) -> bool:
    return contest().settings.public_standings or person_of(request) is not None


def may_act_for(person: Person | None, team: Team) -> bool:
    return person is not None and team.kind != TeamKind.SHIPPED and (person.is_organiser or person.team_id == team.pk)


def for_audience(view: View) -> View:
    """For those who have signed in, and for everybody if the standings are public."""

    @wraps(view)
    def guarded(request: HttpRequest, **arguments: Any) -> HttpResponseBase:
        return view(request, **arguments) if may_see_results(request) else _to_sign_in(request)

    return guarded


def for_people(view: View) -> View:
    """For those who have signed in. The view gets the person."""

    @wraps(view)
    def guarded(request: HttpRequest, **arguments: Any) -> HttpResponseBase:
        person = person_of(request)
        return _to_sign_in(request) if person is None else view(request, person, **arguments)

    return guarded


def for_members(view: View) -> View:
    """For the members of the team in the address, and for organisers. The view gets the person and the team."""

    @wraps(view)
    def guarded(request: HttpRequest, person: Person, team_id: int, **arguments: Any) -> HttpResponseBase:
        team = get_object_or_404(Team, pk=team_id)
        if not may_act_for(person, team):
            raise PermissionDenied("This page is private to its team.")
        return view(request, person, team, **arguments)

    return for_people(guarded)


def for_organisers(view: View) -> View:
    @wraps(view)
    def guarded(request: HttpRequest, person: Person, **arguments: Any) -> HttpResponseBase:
        if not person.is_organiser:
            raise PermissionDenied("This page is for organisers.")
        return view(request, **arguments)

    return for_people(guarded)


def _to_sign_in(request: HttpRequest) -> HttpResponseBase:
    if wants_json(request):
        return refusal(request, "You have been signed out. Sign in again in another tab, and then try once more.", 401)
    back = request.get_full_path() if request.method == "GET" else "/"
    return redirect(reverse("sign-in") + ("" if back == "/" else f"?{urlencode({'next': back})}"))
