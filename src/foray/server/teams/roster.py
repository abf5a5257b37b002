"""Bringing a class list into a contest, and the sheet of links that invites its people."""

from collections.abc import Sequence
from random import SystemRandom
from typing import NamedTuple

from django.db import transaction

from foray.errors import ForayError
from foray.league import class_list
from foray.league.sheets import sheet_bytes
from foray.server.refusals import RefusedError
from foray.server.teams.joining import link_to, new_team
from foray.server.teams.models import Link, Person, Team
from foray.server.teams.names import name_key


class Imported(NamedTuple):
    added: int
    teams: int
    known: int

    def __str__(self) -> str:
        known = f" {self.known:,} had an account already, and stay in their teams." if self.known else ""
        teams = f" in {self.teams:,} {'team' if self.teams == 1 else 'teams'}" if self.added > 1 else ""
        return f"Added {self.added:,} {'person' if self.added == 1 else 'people'}{teams}.{known}"


@transaction.atomic
def import_roster(data: bytes) -> Imported:
    """Add all of the people that the contest lacks, or on any error none. The others get their new row and name."""
    rows = _by_key(class_list.read_class_list(data).people)
    known = {person.key: person for person in Person.objects.all() if person.key in rows}
    teams = _teams_for([row for key, row in rows.items() if key not in known])
    for key, row in rows.items():
        try:
            person = known.get(key) or Person.objects.add(_username(row), teams[row.line])
        except RefusedError as error:
            raise ForayError(f"line {row.line}: {error}") from None
        person.name = row.name
        person.roster_row = [[text.replace("\0", "") for text in cell] for cell in row.cells.items()]
        person.save(update_fields=["name", "roster_row"])
    return Imported(len(teams), len(set(teams.values())), len(known))


@transaction.atomic
def invitations_csv(address: str) -> bytes:
    """A new link for each participant who has no password yet. Links that were sent out before still work."""
    people = Person.objects.absent().select_related("team").order_by("pk")
    rows = [
        (person.name, person.username, person.team or "", link_to(Link.objects.issue(person), address))
        for person in people
    ]
    return sheet_bytes(["name", "sign-in name", "team", "link"], rows)


def _username(row: class_list.Person) -> str:
    return row.email or row.id or row.name


def _by_key(rows: Sequence[class_list.Person]) -> dict[str, class_list.Person]:
    found: dict[str, class_list.Person] = {}
    for row in rows:
        if (first := found.setdefault(name_key(_username(row)), row)) is not row:
            twice = f"{_username(row):.100} is on line {first.line} too"
            raise ForayError(f"line {row.line}: {twice}; add a column of emails or ids to tell them apart")
    return found


def _teams_for(rows: list[class_list.Person]) -> dict[int, Team]:
    """The team of each line. A team's number is public, so in the roster's order it would tell who is in it."""
    teams = {}
    for row in SystemRandom().sample(rows, len(rows)):
        key = name_key(row.team)
        team = Team.objects.filter(roster_key=key).first() if key else None
        if team is None:
            try:
                team = new_team(row.team)
            except RefusedError:  # The name is taken, or is too long.
                team = new_team()
            team.roster_key = key
            team.save(update_fields=["roster_key"])
        teams[row.line] = team
    return teams
