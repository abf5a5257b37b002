"""The submissions that a command is given: as arguments, and in a roster."""

from collections.abc import Sequence
from pathlib import Path

import click

from foray.league.entrants import Entrant, submitted_entrants
from foray.match.programs import NamedBot

roster_option = click.option(
    "--roster", type=Path, metavar="FILE", help="Also enter the bots of a CSV file with the columns name and bot."
)


def read_entries(bots: Sequence[str], roster: Path | None, compile: bool, jobs: int) -> list[Entrant]:
    entries: list[tuple[str | None, NamedBot]] = [(None, NamedBot.parse(bot)) for bot in bots]
    if roster is not None:
        from foray.league.roster import read_roster

        entries += read_roster(roster)
    return submitted_entrants([bot for _, bot in entries], [name for name, _ in entries], compile, jobs)
