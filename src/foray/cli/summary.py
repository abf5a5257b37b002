"""The lines in which the commands describe a match."""

import click

from foray.cli.terminal import printable
from foray.formats.maps import rng_seed_text
from foray.formats.replay import Replay
from foray.game.basics import Tally, Team
from foray.game.outcome import Result
from foray.game.replay import Participants, RecordedResult


def say(label: str, text: str) -> None:
    click.echo(f"{label + ':':<9}{printable(text)}")


def say_lines(label: str, text: str) -> None:
    """As `say`, with any further lines indented under the first."""
    first, *others = text.rstrip("\n").split("\n")
    say(label, first)
    for line in others:
        click.echo(f"{'':<9}{printable(line)}")


def side(team: Team | None, participants: Participants) -> str:
    return "none" if team is None else f"{team} ({participants.of(team)})"


def say_setup(replay: Replay) -> None:
    setup = replay.setup
    say("match", f"{side(Team.RED, replay.participants)} v {side(Team.BLUE, replay.participants)}")
    rules = "symmetric" if setup.rules.symmetric else "classic"
    fog = ", fog" if setup.rules.fog else ""
    say("map", f"{setup.map.id}, seed {rng_seed_text(setup.rng_seed)}, {rules} rules{fog}")


def say_result(result: Result | RecordedResult, winner: str) -> None:
    say("winner", winner)
    say("score", tally(result.score))
    if result.kills is not None:
        say("kills", tally(result.kills))
    say("ended", f"{result.ended} after {result.ticks} {'tick' if result.ticks == 1 else 'ticks'}")


def tally(counts: Tally) -> str:
    return f"red {counts.red}, blue {counts.blue}"


def first_line(text: str) -> str:
    return text.partition("\n")[0]
