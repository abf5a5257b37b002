"""Showing what bots printed and drew."""

from collections.abc import Iterator

from foray.cli.terminal import printable
from foray.formats.logs import Logs, Mark, TickLog
from foray.game.basics import Team


def log_lines(logs: Logs) -> Iterator[str]:
    """Both sides' lines in the order of the match, each after its tick and side."""
    entries = [(entry, team) for team in Team for entry in logs.of(team).ticks]
    for entry, team in sorted(entries, key=lambda pair: pair[0].tick):
        yield from tick_lines(entry, team)
    for team in Team:
        if dropped := logs.of(team).bytes_dropped:
            yield f"{'':>7}  {team:<4}  [{dropped:,} more bytes were past the cap]"


def tick_lines(entry: TickLog, team: Team) -> Iterator[str]:
    for line in entry.text.splitlines() + [_drawing(mark) for mark in entry.marks]:
        yield f"{entry.tick:>7}  {team:<4}  {printable(line.expandtabs())}"


def _drawing(mark: Mark) -> str:
    return f"[{' '.join([mark.colour, mark.kind, *map(str, mark.tiles), mark.text]).rstrip()}]"
