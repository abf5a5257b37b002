"""What is shown when a request cannot be met. No such page tells anything of the server's insides."""

import errno
import sys

from django.db import OperationalError
from django.http import HttpRequest, HttpResponse
from django.template.loader import render_to_string

from foray.league.pages.contents import Site
from foray.server.current import contest
from foray.server.pages.links import ServedLinks
from foray.server.pages.rendering import json_response, wants_json

HEADINGS = {403: "That is not allowed", 404: "There is no such page", 429: "Not so fast", 500: "Something went wrong"}
POSTGRESQL_DISK_FULL = "53100"


def refusal(request: HttpRequest, message: str, status: int) -> HttpResponse:
    """It reads nothing from the database, which may be what has failed."""
    if wants_json(request):
        return json_response({"error": message}, status)
    heading = HEADINGS.get(status, "That did not work")
    context = {"site": Site(contest().settings.title, ServedLinks()), "heading": heading, "message": message}
    return HttpResponse(render_to_string("refusal.html", context), status=status)


def bad_request(request: HttpRequest, exception: Exception) -> HttpResponse:
    return refusal(request, "The request was broken, or was meant for another address than this contest's.", 400)


def forbidden(request: HttpRequest, exception: Exception) -> HttpResponse:
    return refusal(request, str(exception), 403)


def not_found(request: HttpRequest, exception: Exception) -> HttpResponse:
    return refusal(request, "Nothing is at this address.", 404)


def stale_form(request: HttpRequest, reason: str = "") -> HttpResponse:
    advice = "Load the page again, with cookies allowed, and try once more."
    return refusal(
        request, f"The form is out of date or did not come from this site, so nothing was changed. {advice}", 403
    )


def server_error(request: HttpRequest) -> HttpResponse:
    error = sys.exception()
    if _is_disk_full(error):
        message = "The server's disk is full, so this was not saved. All that was saved before is safe."
        return refusal(request, f"{message} Tell the organiser, and try again later.", 507)
    if isinstance(error, OperationalError):
        return refusal(request, "The server cannot use its database just now, so nothing was changed. Try again.", 503)
    return refusal(request, "The server has met a fault of its own. Its log tells the organiser more.", 500)


def _is_disk_full(error: BaseException | None) -> bool:
    if isinstance(error, OSError):
        return error.errno in (errno.ENOSPC, errno.EDQUOT, errno.EFBIG)
    cause = error and error.__cause__
    is_sqlite_full = getattr(cause, "sqlite_errorname", None) == "SQLITE_FULL"
    return is_sqlite_full or getattr(cause, "sqlstate", None) == POSTGRESQL_DISK_FULL
