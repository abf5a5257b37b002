"""The JSON interface, for `foray submit` and other programs. A token stands for its team."""

from collections.abc import Callable
from functools import wraps
from typing import Any

from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404
from django.urls import reverse
from django.views.decorators.csrf import csrf_exempt
from django.views.decorators.http import require_POST, require_safe

from foray.server.current import contest
from foray.server.ladder import reading
from foray.server.pages.access import View, may_see_results
from foray.server.pages.errors import refusal
from foray.server.pages.guard import arrival
from foray.server.pages.rendering import json_response, own_address
from foray.server.pages.results import stage_of
from foray.server.submissions.models import CheckState, Submission
from foray.server.teams.models import Token


def for_tokens(view: Callable[..., HttpResponse]) -> View:
    """The view gets the token. Cookies count for nothing here, so no other site can forge such a request."""

    @csrf_exempt
    @wraps(view)
    def guarded(request: HttpRequest, **arguments: Any) -> HttpResponse:
        token = _token_of(request)
        return _unknown(request) if token is None else view(request, token, **arguments)

    return guarded


@require_safe
def standings(request: HttpRequest, is_final: bool) -> HttpResponse:
    if not (_token_of(request) if "Authorization" in request.headers else may_see_results(request)):
        return _unknown(request)
    return json_response(reading.standings_json(stage_of(is_final)))


@require_safe
@for_tokens
def team(request: HttpRequest, token: Token) -> HttpResponse:
    settings, playing = contest().settings, reading.current_submission(token.team)
    facts = {"team": token.team.name, "playing": playing and playing.number}
    return json_response(facts | {"deadline": settings.closes, "upload_mib": settings.limits.upload_mib})


@for_tokens
@require_POST
def submit(request: HttpRequest, token: Token) -> HttpResponse:
    name = request.GET.get("name", "bot.py")
    kept = Submission.objects.submit(token.team, token.person, name, request.body, arrival(request))
    return json_response(_described(request, kept), 201)


@require_safe
@for_tokens
def submission(request: HttpRequest, token: Token, number: int) -> HttpResponse:
    return json_response(_described(request, get_object_or_404(token.team.submissions, number=number)))


def _described(request: HttpRequest, version: Submission) -> dict[str, object]:
    playing = reading.current_submission(version.team)
    return {
        "accepted": version.state == CheckState.ACCEPTED if version.is_decided else None,
        "team": version.team.name,
        "version": version.number,
        "state": version.state,
        "problem": version.problem,
        "plays_as": version.plays_as or None,
        "compiling": version.is_compiling,
        "compile_errors": version.compile_errors,
        "playing": playing and playing.number,
        "report": version.report,
        "url": own_address(request) + reverse("version", args=[version.team_id, version.number]),
    }


def _token_of(request: HttpRequest) -> Token | None:
    scheme, _, secret = request.headers.get("Authorization", "").partition(" ")
    return Token.objects.find(secret.strip()) if scheme.lower() == "bearer" else None


def _unknown(request: HttpRequest) -> HttpResponse:
    response = refusal(request, "The token is missing, wrong or revoked. Your team's page can make a new one.", 401)
    response["WWW-Authenticate"] = "Bearer"
    return response
