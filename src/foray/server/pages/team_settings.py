"""A team's name, members and tokens."""

from django import forms
from django.contrib import messages
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect
from django.views.decorators.http import require_POST

from foray.server.pages.access import for_members
from foray.server.pages.forms import Form
from foray.server.pages.rendering import own_address, show
from foray.server.teams.models import MAX_LABEL, Person, Team, Token
from foray.server.teams.names import MAX_TEAM_NAME


class NameForm(Form):
    action = "rename"
    name = forms.CharField(label="Public name", max_length=MAX_TEAM_NAME, help_text="Everybody sees it.")


class TokenForm(Form):
    action = "token"
    label = forms.CharField(label="What the new token is for", max_length=MAX_LABEL)


@for_members
def team_settings(request: HttpRequest, person: Person, team: Team) -> HttpResponse:
    naming, token, secret = NameForm(request, name=team.name), TokenForm(request, label="My laptop"), None
    if naming.is_valid():
        with naming.showing_refusal("name"):
            team.rename(naming.cleaned_data["name"])
            messages.success(request, f"The team is now named {team.name}.")
            return redirect("team-settings", team.pk)
    if token.is_valid():
        with token.showing_refusal("label"):
            secret = Token.objects.issue(team, person, token.cleaned_data["label"])
    return show(
        request,
        "team_settings.html",
        team=team,
        naming=naming,
        token=token,
        secret=secret,
        address=own_address(request),
        members=team.members.order_by("key"),
        tokens=team.tokens.select_related("person").order_by("pk"),
        status=max(naming.status, token.status),
    )


@require_POST
@for_members
def revoke(request: HttpRequest, person: Person, team: Team, token_id: int) -> HttpResponse:
    team.tokens.filter(pk=token_id).delete()
    messages.success(request, "The token is revoked.")
    return redirect("team-settings", team.pk)


@require_POST
@for_members
def renew_code(request: HttpRequest, person: Person, team: Team) -> HttpResponse:
    team.renew_code()
    messages.success(request, "The team has a new code, and the old one no longer works.")
    return redirect("team-settings", team.pk)
