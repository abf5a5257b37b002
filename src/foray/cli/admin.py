"""foray admin"""

import sys
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import TYPE_CHECKING

import click
import msgspec

from foray.cli.summary import say
from foray.cli.terminal import printable
from foray.errors import ForayError
from foray.files import blaming, read_file
from foray.league.tables import MAX_TABLE_BYTES

if TYPE_CHECKING:
    from foray.server.folder import ContestFolder

json_option = click.option("--json", "as_json", is_flag=True, help="Print JSON.")


@click.group("admin")
@click.argument("folder", metavar="DIR", type=Path)
@click.pass_context
def command(context: click.Context, folder: Path) -> None:
    """Manage the contest in the folder DIR, whether or not it is being served.

    \b
    Examples:
      foray admin contest invite Ants --json
      foray admin contest marks > marks.csv
    """
    context.obj = folder


@contextmanager
def _opened(folder: Path, *, may_make: bool = False) -> Iterator["ContestFolder"]:
    """The server's models can be imported only inside this block."""
    from foray.server.folder import ContestFolder
    from foray.server.startup import database_errors, migrate, start

    if not ContestFolder(folder).settings_file.exists():
        if not may_make:
            raise ForayError(f"{folder} holds no contest; `foray serve` makes one")
        click.echo("Making a new contest.", err=True)
    contest = start(folder)
    migrate()
    with database_errors():
        yield contest


@command.command()
@click.pass_obj
def init(folder: Path) -> None:
    """Make the folder without serving it, so that you can edit its settings first."""
    from foray.server.folder import ContestFolder

    (contest := ContestFolder(folder)).make()
    say("edit", str(contest.settings_file))


@command.command()
@click.argument("name")
@click.option("--team", metavar="TEAM", help="The public name of a new person's team, new or not.  [default: NAME]")
@json_option
@click.pass_obj
def invite(folder: Path, name: str, team: str | None, as_json: bool) -> None:
    """Print a one-time link and a token for NAME, who is added if they are new."""
    with _opened(folder, may_make=True) as contest:
        from foray.server.teams.joining import invite

        link, token, person = invite(name, team, contest.address)
    _print({"link": link, "token": token, "name": person.username, "team": str(person.team)}, as_json)


@command.command()
@click.argument("name")
@click.option("--organiser", is_flag=True, help="Make NAME an organiser, who is added if they are new.")
@json_option
@click.pass_obj
def link(folder: Path, name: str, organiser: bool, as_json: bool) -> None:
    """Print a one-time link with which NAME chooses a new password."""
    with _opened(folder) as contest:
        from foray.server.teams.joining import appoint, only_link
        from foray.server.teams.models import Person

        person = appoint(name) if organiser else Person.objects.named(name)
        if person is None:
            raise ForayError(f"nobody signs in as {name}")
        _print({"link": only_link(person, contest.address)}, as_json)


@command.command()
@click.argument("file", type=Path)
@click.pass_obj
def roster(folder: Path, file: Path) -> None:
    """Add the people of a CSV file, and print a CSV with a link for each who has no password."""
    with blaming(file):
        data = read_file(file, MAX_TABLE_BYTES)
    with _opened(folder, may_make=True) as contest:
        from foray.server.teams.roster import import_roster, invitations_csv

        with blaming(file):
            click.echo(import_roster(data), err=True)
        _print_sheet(invitations_csv(contest.address))


@command.command()
@click.argument("team")
@click.pass_obj
def revoke(folder: Path, team: str) -> None:
    """Revoke all of a team's tokens."""
    with _opened(folder):
        from foray.server.teams.models import Team

        if (found := Team.objects.named(team)) is None:
            raise ForayError(f"no team is named {team}")
        say("revoked", str(found.tokens.all().delete()[0]))


@command.command()
@click.pass_obj
def marks(folder: Path) -> None:
    """Print the marks as CSV, once the final has been played."""
    with _opened(folder):
        from foray.server.final.marks import marks_csv

        _print_sheet(marks_csv())


@command.command()
@click.argument("out", type=Path)
@click.pass_obj
def export(folder: Path, out: Path) -> None:
    """Write the results into the folder OUT, as a static site."""
    with _opened(folder):
        from foray.server.final.export import export_site

        export_site(out)
    say("site", str(out / "index.html"))


@command.command()
@click.argument("out", type=Path)
@click.pass_obj
def backup(folder: Path, out: Path) -> None:
    """Copy the contest, as it is at one moment, into the new folder OUT."""
    with _opened(folder):
        from foray.server.backup import back_up

        back_up(out)
    say("backup", str(out))


@command.command()
@click.argument("source", metavar="BACKUP", type=Path)
@click.option("--database", metavar="URL", help="Restore into this empty PostgreSQL database.")
@click.pass_obj
def restore(folder: Path, source: Path, database: str | None) -> None:
    """Make the new folder DIR from a backup."""
    from foray.server.backup import restore

    restore(source, folder, database)
    say("contest", str(folder))


@command.command()
@click.pass_obj
def check(folder: Path) -> None:
    """Check the settings, and whether they are safe for the internet."""
    with _opened(folder) as contest:
        from django.core.checks import run_checks

        contest.settings.matches.mazes(contest.path)
        if not contest.settings.server.url.startswith("https://"):
            raise ForayError("the settings are valid, but for the internet [server] url must be an https:// address")
        if found := run_checks(include_deployment_checks=True):
            raise ForayError("\n".join(map(str, found)))
    click.echo("The settings are valid, and Django's deployment check finds nothing.")


def _print_sheet(sheet: bytes) -> None:
    """People choose their own names, which must not act on a terminal."""
    if sys.stdout.isatty():
        click.echo("\n".join(map(printable, sheet.decode("utf-8-sig").splitlines())))
    else:
        click.echo(sheet, nl=False)


def _print(values: dict[str, str], as_json: bool) -> None:
    if as_json:
        click.echo(msgspec.json.encode(values))
    else:
        for label, text in values.items():
            say(label, text)
