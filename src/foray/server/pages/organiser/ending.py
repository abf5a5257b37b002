"""The end of the contest: the final, the marks, the copies and the export."""

from typing import Any

import msgspec
from django import forms
from django.contrib import messages
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect
from django.utils import timezone
from django.views.decorators.http import require_POST

from foray.league.copies import COLUMNS
from foray.league.sheets import sheet_bytes
from foray.server.current import contest
from foray.server.final import copies as copy_search
from foray.server.final.export import ask_export, export_state, site_folder
from foray.server.final.marks import marks_csv
from foray.server.final.models import Chore, ChoreKind
from foray.server.final.reading import play_again
from foray.server.pages.access import for_organisers
from foray.server.pages.forms import Form
from foray.server.pages.rendering import REFRESH_SECONDS, paging_of, sheet_response, show
from foray.server.refusals import RefusedError
from foray.server.settings import Threshold
from foray.server.submissions.models import Submission
from foray.server.teams.models import TeamKind


class ThresholdForm(Form):
    action = "add"
    against = forms.ChoiceField(label="Against")
    percent = forms.DecimalField(label="Share needed, in percent", min_value=0, max_value=100, decimal_places=2)
    points = forms.FloatField(label="Points that it earns", min_value=0, max_value=1_000_000)

    def __init__(self, request: HttpRequest, **initial: Any) -> None:
        super().__init__(request, **initial)
        house = Submission.objects.playing().exclude(team__kind=TeamKind.PARTICIPANT).order_by("team__key")
        self.fields["against"] = forms.ChoiceField(choices=house.values_list("team__name", "team__name"))


@for_organisers
def end(request: HttpRequest) -> HttpResponse:
    form = ThresholdForm(request, percent=50, points=10)
    if form.is_valid():
        given = form.cleaned_data
        added = Threshold(given["against"], float(given["percent"] / 100), given["points"])
        return _set_thresholds(list(dict.fromkeys([*contest().settings.marks, added])))
    return show(
        request,
        "organiser/end.html",
        form=form,
        export=export_state(),
        site_folder=site_folder(),
        status=form.status,
        refresh_seconds=REFRESH_SECONDS,
    )


@require_POST
@for_organisers
def remove_threshold(request: HttpRequest) -> HttpResponse:
    """It goes by its content, so that a double click does not remove the next one too."""
    unwanted = request.POST.get("threshold")
    return _set_thresholds([each for each in contest().settings.marks if repr(each) != unwanted])


@require_POST
@for_organisers
def close(request: HttpRequest) -> HttpResponse:
    if not contest().settings.is_closed(now := timezone.now()):
        # With its offset, since a time on the clock comes twice in the night when the clocks go back.
        contest().change_settings(deadline=now.astimezone(contest().settings.zone).replace(microsecond=0))
    messages.success(request, "The bots are frozen, and the final begins in a moment.")
    return redirect("end")


@require_POST
@for_organisers
def replay_final(request: HttpRequest) -> HttpResponse:
    play_again()
    messages.success(request, "The final is set aside, and a new one begins in a moment.")
    return redirect("end")


@require_POST
@for_organisers
def export(request: HttpRequest) -> HttpResponse:
    ask_export()
    return redirect("end")


@for_organisers
def marks(request: HttpRequest) -> HttpResponse:
    return sheet_response(marks_csv(), "marks.csv")


@for_organisers
def copies(request: HttpRequest) -> HttpResponse:
    if request.method == "POST":
        copy_search.ask_copies()
        return redirect("copies")
    found = copy_search.copies() or []
    paging = paging_of(request, len(found))
    playing = Submission.objects.filter(is_playing=True).exclude(upload="").values_list("team__name", "team", "number")
    return show(
        request,
        "organiser/copies.html",
        search=Chore.objects.defer("result").filter(kind=ChoreKind.COPIES).first(),
        copies=found[paging.start : paging.stop],
        paging=paging,
        versions={name: place for name, *place in playing},
        refresh_seconds=REFRESH_SECONDS,
    )


@for_organisers
def copies_sheet(request: HttpRequest) -> HttpResponse:
    if (found := copy_search.copies()) is None:
        raise RefusedError("No search for copies has finished yet.")
    return sheet_response(sheet_bytes(COLUMNS, (copy.row().values() for copy in found)), "copies.csv")


def _set_thresholds(thresholds: list[Threshold]) -> HttpResponse:
    contest().change_settings(marks=msgspec.to_builtins(thresholds) or None)
    return redirect("end")
