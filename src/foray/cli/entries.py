"""The entries that a command is given, as arguments and in a roster."""

from collections.abc import Sequence
from pathlib import Path

import click

from foray.league.entries import Entry, submitted_entries
from foray.league.roster import read_roster
from foray.loading.bot_spec import BotSpec

roster_option = click.option(
    "--roster", type=Path, metavar="FILE", help="Also enter the bots of a CSV file with the columns name and bot."
)


def read_entries(
    bots: Sequence[str], roster: Path | None, compile: bool, jobs: int, opponents: Sequence[BotSpec] = ()
) -> list[Entry]:
    rows = [] if roster is None else read_roster(roster)
    return submitted_entries([BotSpec.parse(bot) for bot in bots], rows, compile, jobs, opponents, roster)
