"""What every request and response goes through."""

from collections.abc import Callable
from datetime import UTC, datetime

from django.http import HttpRequest, HttpResponse
from django.utils import timezone

from foray.errors import ForayError, MachineError
from foray.files import MIB
from foray.server.current import contest
from foray.server.pages.errors import refusal
from foray.server.refusals import RefusedError, TooOftenError

POLICY = "default-src 'self'; img-src 'self' data:; base-uri 'none'; form-action 'self'; frame-ancestors 'none'"
FORM_BYTES = 64 * 1024
"""Room for what a form sends besides its file."""


class Guard:
    def __init__(self, get_response: Callable[[HttpRequest], HttpResponse]) -> None:
        self._get_response = get_response

    def __call__(self, request: HttpRequest) -> HttpResponse:
        if failure := request.META.get("foray.errno"):
            raise OSError(failure, "the body of a request could not be stored")
        limit = contest().settings.limits.upload_mib
        if int(request.META.get("CONTENT_LENGTH") or 0) > limit * MIB + FORM_BYTES:
            response = refusal(request, f"The file is larger than the limit of {limit} MiB.", 413)
        else:
            response = self._get_response(request)
        response.headers.setdefault("Content-Security-Policy", POLICY)
        # The next student at a shared computer must not find a page with the Back button.
        response.headers.setdefault("Cache-Control", "no-store")
        return response

    def process_exception(self, request: HttpRequest, error: Exception) -> HttpResponse | None:
        """Other errors than these may name the server's files, which only an organiser may see."""
        if isinstance(error, RefusedError):
            response = refusal(request, str(error), error.status)
            if isinstance(error, TooOftenError):
                response["Retry-After"] = error.seconds
            return response
        if isinstance(error, ForayError) and getattr(request.user, "is_organiser", False):
            return refusal(request, str(error), 503 if isinstance(error, MachineError) else 400)
        return None


def arrival(request: HttpRequest) -> datetime:
    """When the whole request had come, which may be a while before a thread was free for it."""
    stamp = request.META.get("foray.arrived")
    return timezone.now() if stamp is None else datetime.fromtimestamp(stamp, UTC)
