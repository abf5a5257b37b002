"""The lines in which the commands describe a match."""

from typing import TYPE_CHECKING

import click

from foray.cli.terminal import printable
from foray.formats.compiled.judgement import Ground, Judgement, Verdict
from foray.formats.maps import rng_seed_text
from foray.formats.replay import Replay
from foray.game.basics import Tally, Team
from foray.game.outcome import Result
from foray.game.replay import Participants, RecordedResult

if TYPE_CHECKING:
    from foray.formats.compiled.verification import Verification
    from foray.formats.record import MatchRecord

GROUND_REMARKS = {Ground.EFFICIENCY: " on efficiency", Ground.FORFEIT: " by forfeit", Ground.DRAW: ", a draw"}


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
    stalemate = f", stalemate after {setup.rules.stalemate_ticks:,} ticks" if setup.rules.stalemate_ticks else ""
    say("map", f"{setup.map.id}, seed {rng_seed_text(setup.rng_seed)}, {rules} rules{fog}{stalemate}")


def say_outcome(replay: Replay) -> None:
    """Print the verdict and the result that a replay records."""
    _say_result(replay.result, winner_text(replay.verdict, replay.participants))


def winner_text(verdict: Verdict | None, participants: Participants) -> str:
    if verdict is None:
        return "not known: the score is level, and the moves cannot show who burned less fuel"
    return side(verdict.winner, participants) + GROUND_REMARKS.get(verdict.by, "")


def say_judgement(judgement: Judgement | None, tick: int) -> None:
    """Print the kind of each forfeit and the fuel totals, if they are known."""
    if judgement is not None:
        for forfeit in judgement.forfeits:
            say("forfeit", f"{forfeit.team} at tick {tick}" + (f", {forfeit.reason}" if forfeit.reason else ""))
        if judgement.fuel is not None:
            say("fuel", f"red {judgement.fuel.red:,}, blue {judgement.fuel.blue:,}")


def say_failures(record: "MatchRecord") -> None:
    """Print each forfeit with its private detail."""
    for forfeit in record.forfeits:
        say_lines("forfeit", f"{forfeit.team} at tick {forfeit.tick}, {forfeit.reason}: {forfeit.detail}")


def say_verified(replay: Replay, verification: "Verification") -> None:
    """Print the outcome of a replay as far as its moves bear it out."""
    if verification.result is not None:
        _say_result(verification.result, winner_text(verification.verdict, replay.participants))
        say_judgement(replay.judgement if verification.ok else None, verification.result.ticks)


def _say_result(result: Result | RecordedResult, winner: str) -> None:
    say("winner", winner)
    say("score", tally(result.score))
    if result.kills is not None:
        say("kills", tally(result.kills))
    say("ended", f"{result.ended} after {result.ticks} {'tick' if result.ticks == 1 else 'ticks'}")


def tally(counts: Tally) -> str:
    return f"red {counts.red}, blue {counts.blue}"


def first_line(text: str) -> str:
    return text.partition("\n")[0]
