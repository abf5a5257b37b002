"""The ways in which a person comes to be in a team: by invitation, by a code, or by being moved."""

import secrets
from itertools import chain, count

from django.db import transaction
from django.utils import timezone

from foray.server.current import contest
from foray.server.refusals import ClosedError, RefusedError
from foray.server.teams.models import Link, Person, Team, TeamKind, Token
from foray.server.teams.names import name_key

FIRST_ORGANISER = "organiser"
LOOKS = "Amber Bold Brisk Copper Dusky Eager Fiery Golden Hardy Keen Lucky Mossy Nimble Quiet Rusty Silver Swift Wily"
ANTS = "Bullets Carpenters Diggers Drivers Foragers Gliders Harvesters Honeypots Leafcutters Pharaohs Scouts Weavers"


def new_team(name: str = "") -> Team:
    """A team of participants. Without a name it gets one that says nothing of its members."""
    if not name:
        name = stem = f"{secrets.choice(LOOKS.split())} {secrets.choice(ANTS.split())}"
        while Team.objects.named(name):
            name = f"{stem} {secrets.randbelow(1000)}"
    return Team.objects.add(name)


def team_for_members(name: str) -> Team:
    """The team of this name, which is made if there is none."""
    team = Team.objects.named(name) or new_team(name)
    if team.kind == TeamKind.SHIPPED:
        raise RefusedError(f"{team.name} is the name of a shipped bot. Choose another.")
    return team


def first_organiser() -> Person | None:
    """The organiser who is yet to set the contest up. None once any organiser can sign in."""
    organisers = list(Person.objects.filter(is_organiser=True).order_by("pk"))
    if any(person.has_usable_password() for person in organisers):
        return None
    names = chain([FIRST_ORGANISER], (f"{FIRST_ORGANISER}-{number}" for number in count(2)))
    free = next(name for name in names if not Person.objects.named(name))
    return organisers[0] if organisers else Person.objects.add(free, None, is_organiser=True)


def link_to(secret: str, address: str) -> str:
    return f"{address}/welcome/{secret}/"


@transaction.atomic
def only_link(person: Person, address: str) -> str:
    """A new link for a person. Their earlier ones stop working, in case one went astray."""
    person.links.all().delete()
    return link_to(Link.objects.issue(person), address)


@transaction.atomic
def invite(username: str, team: str | None, address: str) -> tuple[str, str, Person]:
    """A link and a token for a person. A new one joins `team`, or else gets a new team of their own name."""
    person = Person.objects.named(username)
    if person is None:
        # A team's name is public, and an email address must not be.
        own = team_for_members(team) if team else new_team("" if "@" in username else username)
        person = Person.objects.add(username, own)
    elif person.team is None:
        raise RefusedError(f"{person.username} is in no team, and so can have no token.")
    elif team and person.team.key != name_key(team):
        raise RefusedError(f"{person.username} is in the team {person.team.name}. Their page can move them.")
    assert person.team is not None
    return only_link(person, address), Token.objects.issue(person.team, person, "From an invitation"), person


@transaction.atomic
def appoint(username: str) -> Person:
    """Make somebody an organiser, and add them if they are new."""
    person = Person.objects.named(username) or Person.objects.add(username, None)
    person.is_organiser = True
    person.save(update_fields=["is_organiser"])
    return person


def is_join_code(given: str) -> bool:
    code = name_key(contest().settings.join_code)
    return bool(code) and secrets.compare_digest(name_key(given).encode(), code.encode())


def team_with_room(code: str) -> Team:
    """The team whose members gave this code out. Call it in the transaction that adds the member."""
    check_open()
    team = Team.objects.filter(code=name_key(code), kind=TeamKind.PARTICIPANT, is_withdrawn=False).first()
    if team is None:
        raise RefusedError("No team has that code.")
    team.lock()
    if team.members.count() >= contest().settings.team_size:
        raise RefusedError(f"{team.name} is full.")
    return team


def check_open() -> None:
    if contest().settings.is_closed(timezone.now()):
        raise ClosedError("The deadline has passed, so the teams stay as they are.")


@transaction.atomic
def move(person: Person, team: Team | None) -> None:
    """Put a person in another team, or in none. A team of participants that loses its last member is withdrawn."""
    if (old := person.team) == team:
        return
    person.team = team
    person.save(update_fields=["team"])
    person.tokens.all().delete()
    if old is not None:
        old.lock()
        # Whoever has left knows the old code.
        old.renew_code()
        if old.kind == TeamKind.PARTICIPANT and not old.members.exists():
            old.withdraw()
