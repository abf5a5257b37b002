"""The submissions that a command is given: as arguments, and in a roster."""

from collections.abc import Sequence
from pathlib import Path

import click

from foray.league.entries import Entry, submitted_entrants
from foray.loading.bot_code import BotSpec

roster_option = click.option(
    "--roster", type=Path, metavar="FILE", help="Also enter the bots of a CSV file with the columns name and bot."
)


def read_entries(bots: Sequence[str], roster: Path | None, compile: bool, jobs: int) -> list[Entry]:
    entries: list[tuple[str | None, BotSpec]] = [(None, BotSpec.parse(bot)) for bot in bots]
    if roster is not None:
        from foray.league.roster import read_roster

        entries += read_roster(roster)
    return submitted_entrants([bot for _, bot in entries], [name for name, _ in entries], compile, jobs)
