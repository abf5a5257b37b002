"""A team's own pages about its bot: handing it in, its versions, and the editor."""

from contextlib import suppress
from functools import cache
from importlib.util import decode_source

from django import forms
from django.http import FileResponse, HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect
from django.urls import reverse
from django.views.decorators.http import require_POST
from markdown_it import MarkdownIt
from markupsafe import Markup

from foray.files import MIB
from foray.manual.handout import handout
from foray.manual.starter import starter_files
from foray.sandbox.cpython.sources import MAX_SOURCE_BYTES, encoding_of
from foray.sandbox.side import LoadError
from foray.server.current import contest
from foray.server.ladder import reading
from foray.server.ladder.requests import ask_run
from foray.server.pages.access import for_audience, for_members
from foray.server.pages.forms import Form
from foray.server.pages.guard import arrival
from foray.server.pages.rendering import REFRESH_SECONDS, json_response, paging_of, show
from foray.server.pages.watching import chosen_opponent, opponents, progress_of
from foray.server.refusals import RefusedError, TooLargeError
from foray.server.submissions.models import Draft, Submission
from foray.server.teams.models import Person, Team

VERSIONS_A_PAGE = 15
LATEST = 6
MOST_SHOWN_BYTES = 256 * 1024


class UploadForm(Form):
    bot = forms.FileField(
        label="A .py file, a .wasm module, or a zip or tar archive that holds bot.py",
        allow_empty_file=True,
        error_messages={"required": "Choose a file first."},
    )


@for_members
def bot(request: HttpRequest, person: Person, team: Team) -> HttpResponse:
    form = UploadForm(request)
    form.fields["bot"].widget.attrs["data-most-mib"] = contest().settings.limits.upload_mib
    if form.is_valid():
        with form.showing_refusal("bot"):
            file = form.cleaned_data["bot"]
            return _to(Submission.objects.submit(team, person, file.name, file.read(), arrival(request)))
    paging = paging_of(request, team.submissions.count(), VERSIONS_A_PAGE)
    versions = team.submissions.select_related("person").defer("report", "problem").order_by("-number")
    return show(
        request,
        "bot.html",
        team=team,
        form=form,
        playing=reading.current_submission(team),
        standing=next((row for row in reading.standings() if row.team_id == team.pk), None),
        versions=versions[paging.start : paging.stop],
        paging=paging,
        opponents=opponents(),
        practices=team.practices.select_related("opponent").defer("source").order_by("-created")[:LATEST],
        matches=reading.matches(team, stop=LATEST),
        forfeits=reading.forfeits(team),
        status=form.status,
        refresh_seconds=REFRESH_SECONDS,
    )


@for_members
def version(request: HttpRequest, person: Person, team: Team, number: int) -> HttpResponse:
    found = get_object_or_404(team.submissions, number=number)
    return show(
        request,
        "version.html",
        team=team,
        version=found,
        playing=reading.current_submission(team),
        source=_source_of(found) if found.size <= MOST_SHOWN_BYTES else None,
        refresh_seconds=0 if found.is_decided and not found.is_compiling else 1,
    )


@for_members
def download(request: HttpRequest, person: Person, team: Team, number: int) -> FileResponse:
    found = get_object_or_404(team.submissions, number=number)
    name = found.path.name.replace("bot", f"bot-v{number}")
    return FileResponse(
        found.path.open("rb"), as_attachment=True, filename=name, content_type="application/octet-stream"
    )


@require_POST
@for_members
def restore(request: HttpRequest, person: Person, team: Team, number: int) -> HttpResponse:
    return _to(get_object_or_404(team.submissions, number=number).restore(person, arrival(request)))


@for_members
def editor(request: HttpRequest, person: Person, team: Team) -> HttpResponse:
    """It opens what `from` names, or else the person's draft, the team's latest Python file or the starter."""
    wanted = request.GET.get("from", "")
    draft = Draft.objects.filter(team=team, person=person).first()
    python = team.submissions.filter(upload__endswith=".py", size__lte=MAX_SOURCE_BYTES).order_by("-number")
    latest = python.first()
    start = python.filter(number=wanted).first() if wanted.isdecimal() and len(wanted) < 10 else latest
    if draft is not None and not wanted:
        source, origin = bytes(draft.source).decode(), "your draft"
    elif wanted != "starter" and start is not None and (text := _source_of(start)) is not None:
        source, origin = text, f"version {start.number}"
    else:
        source, origin = starter_files("python")["bot.py"].decode(), "the starter bot"
    return show(
        request,
        "editor.html",
        team=team,
        source=source,
        origin=origin,
        hides_draft=bool(wanted and draft),
        latest=latest,
        opponents=opponents(),
    )


@require_POST
@for_members
def from_editor(request: HttpRequest, person: Person, team: Team) -> HttpResponse:
    """Save the editor's text as the person's draft, and then run or submit it if that is asked."""
    # Forms end their lines with two characters.
    source = request.POST.get("source", "").replace("\r\n", "\n")
    if len(data := source.encode(errors="replace")) > MAX_SOURCE_BYTES:
        raise TooLargeError(f"The bot is larger than the limit of {MAX_SOURCE_BYTES // MIB} MiB.")
    Draft.objects.update_or_create(team=team, person=person, defaults={"source": data})
    match request.POST.get("action"):
        case "run":
            return json_response(progress_of(ask_run(team, source, chosen_opponent(request))))
        case "submit":
            kept = Submission.objects.submit(team, person, "bot.py", data, arrival(request))
            return json_response({"url": reverse("version", args=[team.pk, kept.number])})
        case "save":
            return json_response({})
    raise RefusedError("The editor can save, run or submit.")


@for_audience
def guide(request: HttpRequest) -> HttpResponse:
    return show(request, "guide.html", handout=_handout_html())


@cache
def _handout_html() -> Markup:
    return Markup(MarkdownIt(options_update={"html": False}).enable("table").render(handout()))


def _to(submission: Submission) -> HttpResponse:
    return redirect("version", submission.team_id, submission.number)


def _source_of(submission: Submission) -> str | None:
    """The text of a version that is one Python file."""
    if submission.path.suffix == ".py":
        data = submission.path.read_bytes()
        with suppress(LoadError, UnicodeError):
            encoding_of(data)  # It refuses the codecs that could take hours.
            return decode_source(data)
    return None
