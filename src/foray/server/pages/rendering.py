"""Turning a template, a file or a value into a response."""

from collections.abc import Sequence
from datetime import datetime
from typing import Any

import msgspec
from django.contrib.messages import get_messages
from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import render
from django.template.defaultfilters import filesizeformat
from django.urls import reverse
from django.utils import timezone
from django.utils.http import content_disposition_header, urlencode
from jinja2 import Environment, StrictUndefined

from foray.league.pages.contents import Paging, Site
from foray.league.pages.rendering import configure
from foray.server.current import contest
from foray.server.final.reading import final
from foray.server.pages.links import ServedLinks
from foray.server.teams.models import Person
from foray.server.teams.names import MAX_USERNAME

REFRESH_SECONDS = 3


def environment(**options: Any) -> Environment:
    options["undefined"] = StrictUndefined
    templates = configure(Environment(**options))
    templates.globals["url"] = lambda name, *arguments: reverse(name, args=arguments)
    templates.filters.update(moment=moment, size=filesizeformat)
    return templates


def moment(at: datetime, with_zone: bool = False) -> str:
    """A time as the organiser's clock shows it."""
    local = at.astimezone(contest().settings.zone)
    return f"{local.day} {local:%b %Y, %H:%M}" + (f" {local:%Z}" if with_zone else "")


def person_of(request: HttpRequest) -> Person | None:
    user = getattr(request, "user", None)
    return user if isinstance(user, Person) else None


def show(
    request: HttpRequest,
    template: str,
    *,
    status: int = 200,
    is_final: bool = False,
    facts: Sequence[tuple[str, str]] = (),
    refresh_seconds: int = 0,
    **context: Any,
) -> HttpResponse:
    settings, person, the_final = contest().settings, person_of(request), final()
    has_bracket = the_final is not None and len(the_final.seeds) > 1
    common = {
        "site": Site(settings.title, ServedLinks(is_final), facts, has_bracket, "layout.html", refresh_seconds),
        "settings": settings,
        "me": person,
        "final": the_final,
        "is_final": is_final,
        "is_closed": settings.is_closed(timezone.now()),
        "notices": get_messages(request),
    }
    return render(request, template, common | context, status=status)


def paging_of(request: HttpRequest, total: int, size: int = 100, key: str = "page") -> Paging:
    number = request.GET.get(key, "1")
    paging = Paging(total, int(number) if number.isdecimal() and len(number) < 10 else 0, size)
    if not paging.exists:
        raise Http404
    return paging


def query_of(request: HttpRequest) -> str:
    """What the reader has typed into a page's search box."""
    return request.GET.get("q", "")[:MAX_USERNAME]


def found_page(request: HttpRequest, total: int, size: int = 100) -> dict[str, Any]:
    """What a template needs to show a search box, and one page of the `total` rows that the search found."""
    query = query_of(request)
    return {
        "query": query,
        "paging": paging_of(request, total, size),
        "page_link": lambda number: f"?{urlencode({'q': query, 'page': number})}",
    }


def json_response(value: object, status: int = 200) -> HttpResponse:
    return HttpResponse(msgspec.json.encode(value), content_type="application/json", status=status)


def wants_json(request: HttpRequest) -> bool:
    return request.path.startswith("/api/") or request.headers.get("Accept") == "application/json"


def sheet_response(data: bytes, name: str) -> HttpResponse:
    disposition = {"Content-Disposition": content_disposition_header(True, name) or ""}
    return HttpResponse(data, content_type="text/csv; charset=utf-8", headers=disposition)


def own_address(request: HttpRequest) -> str:
    """How a link that leaves the site should start."""
    return contest().settings.server.url.rstrip("/") or request.build_absolute_uri("/").rstrip("/")
