"""Getting in: signing in, one-time links, joining by a code, and a person's own page."""

from collections.abc import Hashable

from django import forms
from django.conf import settings
from django.contrib import auth, messages
from django.contrib.auth.hashers import make_password
from django.db import transaction
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect
from django.utils.http import url_has_allowed_host_and_scheme
from django.views.decorators.http import require_POST

from foray.server.current import contest
from foray.server.pages.access import for_people
from foray.server.pages.errors import refusal
from foray.server.pages.forms import MAX_REAL_NAME, Form, password_field
from foray.server.pages.rendering import show
from foray.server.pages.throttle import throttle
from foray.server.refusals import RefusedError
from foray.server.teams import joining
from foray.server.teams.models import Link, Person
from foray.server.teams.names import MAX_TEAM_NAME, MAX_USERNAME, name_key

# A whole class may share one address, so an address alone is allowed a great deal.
GUESSES_AT_ONE_NAME = 10
GUESSES_FROM_ALL_ADDRESSES = 50
GUESSES_FROM_ONE_ADDRESS = 300
JOINS_FROM_ONE_ADDRESS = 500
YEAR = 365 * 24 * 3600


def _username_field(help_text: str = "") -> forms.CharField:
    typing = {"autocomplete": "username", "autocapitalize": "none"}
    return forms.CharField(
        label="Sign-in name", max_length=MAX_USERNAME, widget=forms.TextInput(typing), help_text=help_text
    )


class SignInForm(Form):
    username = _username_field()
    password = password_field("Password", is_new=False)


class WelcomeForm(Form):
    password = password_field("Choose a password", is_new=True)


class JoinForm(Form):
    code = forms.CharField(label="The contest's code", max_length=200, help_text="The organiser gives it out.")
    name = forms.CharField(
        label="Your name", max_length=MAX_REAL_NAME, help_text="Only your team and the organiser see it."
    )
    username = _username_field("Such as your email address. It is private too.")
    password = password_field("Choose a password", is_new=True)
    team = forms.CharField(
        label="Your team's public name",
        max_length=MAX_TEAM_NAME,
        required=False,
        help_text="Everybody sees it. Leave it empty to be given one.",
    )
    team_code = forms.CharField(label="Or the code of a team to join", max_length=100, required=False)


class PasswordForm(Form):
    action = "password"
    old = password_field("Present password", is_new=False)
    new = password_field("New password", is_new=True)


class ChangeTeamForm(Form):
    action = "team"
    team_code = forms.CharField(label="The team's code", max_length=100, help_text="Its members can see it.")


def sign_in(request: HttpRequest) -> HttpResponse:
    form = SignInForm(request)
    if form.is_valid():
        with form.showing_refusal():
            return _enter(request, _recognised(request, form.cleaned_data["username"], form.cleaned_data["password"]))
    return show(request, "sign_in.html", form=form, status=form.status)


@require_POST
def sign_out(request: HttpRequest) -> HttpResponse:
    auth.logout(request)
    return redirect("sign-in")


def welcome(request: HttpRequest, secret: str) -> HttpResponse:
    """Only choosing a password uses the link up, since mail programs open links to look at them."""
    link, form = Link.objects.find(secret), WelcomeForm(request)
    if link is None:
        return refusal(request, "This link is incomplete, or a newer one has replaced it. Ask the organiser.", 404)
    person = link.person
    if form.is_valid():
        if link.is_live:
            person.set_password(form.cleaned_data["password"])
            with transaction.atomic():
                if is_first := link.spend():
                    person.save(update_fields=["password"])
            if is_first:
                return _enter(request, person)
        # The second half of a double click finds the link used, but has the right password.
        with form.showing_refusal():
            return _enter(request, _recognised(request, person.username, form.cleaned_data["password"]))
    if link.is_live:
        return show(request, "welcome.html", form=form, person=person, status=form.status)
    advice = "been used. Sign in with your password, or ask" if link.used else "expired. Ask"
    return refusal(request, f"This link has {advice} the organiser for a new one.", 410)


def join(request: HttpRequest) -> HttpResponse:
    if not contest().settings.join_code:
        return refusal(request, "This contest is by invitation only. Ask the organiser for a link.", 403)
    form = JoinForm(request, code=request.GET.get("code", ""))
    if contest().settings.team_size == 1:
        del form.fields["team_code"]
    if form.is_valid():
        with form.showing_refusal():
            return _enter(request, _joined(request, **form.cleaned_data))
    return show(request, "join.html", form=form, status=form.status)


@for_people
def account(request: HttpRequest, person: Person) -> HttpResponse:
    password, team = PasswordForm(request), ChangeTeamForm(request)
    if password.is_valid():
        with password.showing_refusal("old"):
            _recognised(request, person.username, password.cleaned_data["old"], "That is not your password.")
            person.set_password(password.cleaned_data["new"])
            person.save(update_fields=["password"])
            auth.update_session_auth_hash(request, person)
            messages.success(request, "Your password is changed, and you are signed out everywhere else.")
            return redirect("account")
    if team.is_valid():
        with team.showing_refusal("team_code"), transaction.atomic():
            if person.team is None or person.team.code != name_key(team.cleaned_data["team_code"]):
                if person.team is not None and person.team.is_withdrawn:
                    raise RefusedError("Your team has been withdrawn, so only the organiser can move you.")
                joining.move(person, joining.team_with_room(team.cleaned_data["team_code"]))
            return redirect("team-settings", person.team_id)
    return show(request, "account.html", password=password, team_form=team, status=max(password.status, team.status))


def _joined(
    request: HttpRequest, code: str, name: str, username: str, password: str, team: str, team_code: str = ""
) -> Person:
    address = request.META["REMOTE_ADDR"]
    with throttle.failures({("code", address): GUESSES_FROM_ONE_ADDRESS}, "Too many wrong codes have been tried."):
        if not joining.is_join_code(code):
            raise RefusedError("That is not the contest's code.")
    throttle.count({("join", address): JOINS_FROM_ONE_ADDRESS}, "Too many people have joined from your network.")
    taken = f"Somebody already signs in as {username}."
    if Person.objects.named(username):  # It may be the first half of a double click.
        return _recognised(request, username, password, taken)
    joining.check_open()
    # Hashing is slow, and is done before the database is locked.
    hashed = make_password(password)
    with transaction.atomic():
        if not Person.objects.named(username):
            own = joining.team_with_room(team_code) if team_code else joining.new_team(team)
            person = Person.objects.add(username, own, name=" ".join(name.split()))
            person.password = hashed
            person.save(update_fields=["password"])
            return person
    return _recognised(request, username, password, taken)


def _recognised(
    request: HttpRequest, username: str, password: str, complaint: str = "That name and password do not match."
) -> Person:
    """A browser in which somebody has signed in before has a limit of its own, so a rival cannot lock them out."""
    key, address = name_key(username), request.META["REMOTE_ADDR"]
    limits: dict[Hashable, int] = {("browser", key): GUESSES_AT_ONE_NAME}
    if not request.get_signed_cookie(_browser_cookie(), None, salt=key):
        limits = {
            ("name", key, address): GUESSES_AT_ONE_NAME,
            ("name", key): GUESSES_FROM_ALL_ADDRESSES,
            ("address", address): GUESSES_FROM_ONE_ADDRESS,
        }
    with throttle.failures(limits, "Too many wrong passwords have been tried."):
        person = auth.authenticate(request, username=username, password=password)
        if not isinstance(person, Person):
            raise RefusedError(complaint)
    return person


def _enter(request: HttpRequest, person: Person) -> HttpResponse:
    auth.login(request, person)
    wanted = request.GET.get("next", "")
    is_ours = wanted.startswith("/") and wanted.isprintable() and url_has_allowed_host_and_scheme(wanted, None)
    response = redirect(wanted) if is_ours else _home(person)
    secure = settings.SESSION_COOKIE_SECURE
    response.set_signed_cookie(_browser_cookie(), "known", person.key, max_age=YEAR, httponly=True, secure=secure)
    return response


def _home(person: Person) -> HttpResponse:
    if person.is_organiser:
        return redirect("organiser")
    return redirect("account") if person.team_id is None else redirect("bot", person.team_id)


def _browser_cookie() -> str:
    return f"{settings.SESSION_COOKIE_NAME}_browser"
