"""How the contest is going, and its settings."""

from datetime import date, datetime
from functools import cache
from urllib.parse import urlencode
from zoneinfo import available_timezones

from django import forms
from django.contrib import messages
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect

from foray.server.current import contest
from foray.server.ladder import reading
from foray.server.pages.access import for_organisers
from foray.server.pages.forms import EditingForm
from foray.server.pages.rendering import REFRESH_SECONDS, own_address, show
from foray.server.settings import MAX_TEAM_SIZE, MAX_TITLE, YEARS
from foray.server.submissions.models import Submission
from foray.server.teams.models import Person, Team, TeamKind

LATEST_VERSIONS = 15
LEAST_CODE = 6


@cache
def _zones() -> list[str]:
    return sorted(available_timezones())


class WallClockField(forms.DateTimeField):
    """A time as a clock shows it, with no zone."""

    def to_python(self, value: str | date | None) -> datetime | None:
        moment = super().to_python(value)
        if moment is not None and moment.year not in YEARS:
            raise forms.ValidationError("Give the year in full.")
        return moment and moment.replace(tzinfo=None)


class SettingsForm(EditingForm):
    title = forms.CharField(max_length=MAX_TITLE)
    time_zone = forms.CharField(
        widget=forms.TextInput({"list": "zones"}), help_text="Such as Europe/Paris. Every time is shown in this zone."
    )
    deadline = WallClockField(
        required=False,
        widget=forms.DateTimeInput({"type": "datetime-local", "step": "any"}, "%Y-%m-%dT%H:%M:%S"),
        help_text="When it passes, the bots are frozen and the final begins.",
    )
    join_code = forms.CharField(
        label="Code for joining",
        required=False,
        min_length=LEAST_CODE,
        max_length=200,
        help_text="Anybody who knows it may join. Leave it empty to admit only those whom you invite.",
    )
    team_size = forms.IntegerField(
        min_value=1,
        max_value=MAX_TEAM_SIZE,
        help_text="People may team up by themselves to this size. It does not bind the teams that you make.",
    )
    public_standings = forms.BooleanField(label="Show the standings and matches without signing in", required=False)

    def clean_time_zone(self) -> str:
        zone: str = self.cleaned_data["time_zone"]
        if zone not in _zones():
            raise forms.ValidationError("There is no such zone. Start typing the name of a large city near you.")
        return zone


@for_organisers
def overview(request: HttpRequest) -> HttpResponse:
    latest = Submission.objects.exclude(upload="").select_related("team", "person").defer("report", "problem")
    return show(
        request,
        "organiser/overview.html",
        people=Person.objects.filter(is_organiser=False).count(),
        absent=Person.objects.absent().count(),
        teams=Team.objects.filter(kind=TeamKind.PARTICIPANT, is_withdrawn=False).count(),
        playing=Submission.objects.playing().filter(team__kind=TeamKind.PARTICIPANT).count(),
        matches=reading.match_count(),
        work=reading.status(),
        versions=latest.order_by("-pk")[:LATEST_VERSIONS],
        refresh_seconds=REFRESH_SECONDS,
    )


@for_organisers
def settings(request: HttpRequest) -> HttpResponse:
    now = contest().settings
    deadline = now.closes and now.closes.astimezone(now.zone).replace(tzinfo=None)
    form = SettingsForm(
        request, **{key: getattr(now, key) for key in SettingsForm.base_fields} | {"deadline": deadline}
    )
    if form.is_valid():
        contest().change_settings(**form.changes)
        messages.success(request, "The settings are saved.")
        return redirect("settings")
    return show(
        request,
        "organiser/settings.html",
        form=form,
        zones=_zones(),
        file=contest().settings_file,
        join_link=f"{own_address(request)}/join/?{urlencode({'code': now.join_code})}",
        status=form.status,
    )
