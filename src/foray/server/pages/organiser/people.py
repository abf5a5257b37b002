"""The people and the teams of the contest."""

from typing import Any

from django import forms
from django.contrib import messages
from django.db import transaction
from django.db.models import Q, QuerySet
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect
from django.views.decorators.http import require_POST

from foray.errors import ForayError
from foray.server.pages.access import for_organisers
from foray.server.pages.forms import MAX_REAL_NAME, EditingForm, Form
from foray.server.pages.rendering import found_page, own_address, person_of, query_of, sheet_response, show
from foray.server.refusals import RefusedError
from foray.server.submissions.models import Submission
from foray.server.teams import joining
from foray.server.teams.models import LINK_LIFE, Person, Team, TeamKind
from foray.server.teams.names import MAX_TEAM_NAME, MAX_USERNAME, name_key
from foray.server.teams.roster import import_roster, invitations_csv


class RosterForm(Form):
    action = "import"
    roster = forms.FileField(
        label="A CSV file with a row for each person",
        help_text="It needs a column of names, emails or ids, and may have one called team.",
    )


class PersonForm(EditingForm):
    action = "save"
    name = forms.CharField(label="Real name", max_length=MAX_REAL_NAME, required=False)
    team = forms.CharField(
        label="Team's public name",
        max_length=MAX_TEAM_NAME,
        required=False,
        help_text="An existing team's, or a new one's. If it is empty, a participant gets a team of their own.",
    )
    is_organiser = forms.BooleanField(label="An organiser, who sees and can change everything", required=False)

    def chosen_team(self) -> Team | None:
        given = self.cleaned_data
        return None if given["is_organiser"] and not given["team"] else joining.team_for_members(given["team"])


class InviteForm(PersonForm):
    action = "invite"
    username = forms.CharField(label="Sign-in name", max_length=MAX_USERNAME, help_text="Such as their email address.")
    field_order = ("username",)


class StaffForm(Form):
    name = forms.CharField(label="Its public name", max_length=MAX_TEAM_NAME)


@for_organisers
def people(request: HttpRequest) -> HttpResponse:
    roster, invite = RosterForm(request), InviteForm(request)
    if roster.is_valid():
        try:
            messages.success(request, str(import_roster(roster.cleaned_data["roster"].read())))
            return redirect("people")
        except ForayError as error:
            roster.add_error("roster", f"Nobody was added: {error}")
    if invite.is_valid():
        with invite.showing_refusal(), transaction.atomic():
            given = invite.cleaned_data
            facts = {"name": given["name"], "is_organiser": given["is_organiser"]}
            return _show_link(request, Person.objects.add(given["username"], invite.chosen_team(), **facts))
    everyone = Person.objects.select_related("team").defer("roster_row").order_by("-is_organiser", "key")
    return show(
        request,
        "organiser/people.html",
        roster=roster,
        invite=invite,
        absent=Person.objects.absent().count(),
        status=max(roster.status, invite.status),
        **_listed(request, everyone, "key", "name", "team__key"),
    )


@require_POST
@for_organisers
def invitations(request: HttpRequest) -> HttpResponse:
    return sheet_response(invitations_csv(own_address(request)), "invitations.csv")


@for_organisers
def person(request: HttpRequest, person_id: int) -> HttpResponse:
    found = get_object_or_404(Person, pk=person_id)
    form = PersonForm(request, name=found.name, team=found.team or "", is_organiser=found.is_organiser)
    if form.is_valid():
        with form.showing_refusal(), transaction.atomic():
            if found == person_of(request) and not form.cleaned_data["is_organiser"]:
                raise RefusedError("Only another organiser can make you a participant.")
            if "team" in form.changes or found.team is None:
                joining.move(found, form.chosen_team())
            found.name = form.changes.get("name", found.name)
            found.is_organiser = form.changes.get("is_organiser", found.is_organiser)
            found.save(update_fields=["name", "is_organiser"])
            if not found.is_organiser:
                found.tokens.exclude(team=found.team).delete()
            messages.success(request, "The changes are saved.")
            return redirect("person", found.pk)
    return show(request, "organiser/person.html", person=found, form=form, status=form.status)


@require_POST
@for_organisers
def new_link(request: HttpRequest, person_id: int) -> HttpResponse:
    return _show_link(request, get_object_or_404(Person, pk=person_id))


@require_POST
@for_organisers
def remove(request: HttpRequest, person_id: int) -> HttpResponse:
    with transaction.atomic():
        if (found := Person.objects.filter(pk=person_id).first()) is not None:
            if found == person_of(request):
                raise RefusedError("Only another organiser can remove you.")
            joining.move(found, None)
            found.delete()
    messages.success(request, "The person is removed. Their team keeps its versions.")
    return redirect("people")


@for_organisers
def teams(request: HttpRequest) -> HttpResponse:
    form = StaffForm(request)
    if form.is_valid():
        with form.showing_refusal("name"):
            return redirect("bot", Team.objects.add(form.cleaned_data["name"], TeamKind.STAFF).pk)
    everyone = Team.objects.exclude(kind=TeamKind.SHIPPED).prefetch_related("members").order_by("-kind", "key")
    listed = _listed(request, everyone, "key", "members__key", "members__name")
    playing = Submission.objects.filter(is_playing=True, team__in=listed["rows"]).select_related("team").defer("report")
    playing_of = {version.team_id: version for version in playing}
    return show(request, "organiser/teams.html", form=form, playing=playing_of, status=form.status, **listed)


@require_POST
@for_organisers
def withdraw(request: HttpRequest, team_id: int) -> HttpResponse:
    team = get_object_or_404(Team.objects.exclude(kind=TeamKind.SHIPPED), pk=team_id)
    team.withdraw(request.POST.get("action") != "readmit")
    messages.success(request, f"{team.name} is {'withdrawn' if team.is_withdrawn else 'in the contest again'}.")
    return redirect("team-settings", team.pk)


def _show_link(request: HttpRequest, person: Person) -> HttpResponse:
    link = joining.only_link(person, own_address(request))
    return show(request, "organiser/link.html", person=person, link=link, days=LINK_LIFE.days)


def _listed(request: HttpRequest, rows: QuerySet[Any], *searched: str) -> dict[str, Any]:
    """One page of the rows that have the query in any of these fields."""
    if wanted := name_key(query_of(request)):
        rows = rows.filter(Q.create([(f"{field}__icontains", wanted) for field in searched], Q.OR)).distinct()
    found = found_page(request, rows.count())
    return found | {"rows": list(rows[found["paging"].start : found["paging"].stop])}
