"""foray verify"""

from dataclasses import replace
from itertools import product
from pathlib import Path

import click
import msgspec

from foray.cli.options import match_arguments, named_files, tiebreak_option
from foray.cli.summary import say, say_setup, say_verified
from foray.cli.terminal import printable
from foray.errors import ForayError
from foray.formats.compiled.failure import Reason
from foray.formats.compiled.judgement import Judgement, PublicForfeit, Tiebreak, forfeiting_teams
from foray.formats.compiled.limits import Limits
from foray.formats.compiled.verification import Verification, unproved_text
from foray.formats.replay import Replay
from foray.formats.replay_reader import load_replay
from foray.game.basics import Team
from foray.match.replaying import verify
from foray.shell import command_line
from foray.versions import RESULTS_VERSION


@click.command("verify")
@click.argument("path", metavar="REPLAY", type=Path)
@click.option("--red", metavar="BOT", help="Red's bot. Give both bots to play the match again, which proves it all.")
@click.option("--blue", metavar="BOT", help="Blue's bot.")
@click.option("--compile", is_flag=True, help="Compile .py bots first. Give this if the match was played with it.")
@tiebreak_option
@click.option("--record", "record_path", type=Path, metavar="FILE", help="Check that this is the replay's record too.")
@click.option("--json", "as_json", is_flag=True, help="Print {ok, result, verdict, judgement, unproved, differences}.")
def command(
    path: Path, red: str | None, blue: str | None, compile: bool, tiebreak: str, record_path: Path | None, as_json: bool
) -> None:
    """Play a replay's moves again, and compare the outcome with what the replay records.

    Moves cannot prove a forfeit or the fuel that was burned. With --red and --blue, the bots play the match again,
    which proves those too. The exit status is 0 if everything agrees. Otherwise it is 1, and each difference is listed.

    \b
    Example:
      foray verify replay.json --red bot.py --blue border-soldier
    """
    if (red is None) != (blue is None) or (red is None and (compile or tiebreak != Tiebreak.FUEL)):
        raise click.UsageError("to play the match again, give both --red and --blue")
    bots = None if red is None or blue is None else {Team.RED: red, Team.BLUE: blue}
    try:
        replay = _load(path, record_path)
        verification = verify(replay) if bots is None else _prove(replay, bots, compile, Tiebreak(tiebreak))
    except ForayError as error:
        if as_json:
            _print_json(Verification(None, [printable(str(error))]), None)
        raise
    if as_json:
        _print_json(verification, replay.judgement)
    if not verification.ok:
        hints = [] if bots is None else _hints(replay.judgement, bots, compile, Tiebreak(tiebreak))
        raise ForayError("\n".join([f"{path}: does not verify: {'; '.join(verification.differences)}", *hints]))
    if not as_json:
        agreement = "the moves give the recorded result" if bots is None else "the bots play this very match"
        click.echo(f"{printable(str(path))}: ok, {agreement}")
        _describe(replay, verification)


def _load(path: Path, record_path: Path | None) -> Replay:
    if record_path is None:
        return load_replay(path)
    from foray.formats.record_reader import load_match

    return load_match(path, record_path)[0]


def _prove(replay: Replay, bots: dict[Team, str], compile: bool, tiebreak: Tiebreak) -> Verification:
    # The sandbox is slow to import, and checking moves does not need it.
    from foray.cli.progress import progress_bar
    from foray.loading.opening import depends_on_folder, open_bot
    from foray.match.proving import prove
    from foray.sandbox.bot import Bot
    from foray.sandbox.forfeiting import ForfeitingBot
    from foray.sandbox.side import LoadError

    def opened(team: Team, owns_folder: bool) -> Bot:
        if not _may_not_load(replay, team):
            return open_bot(bots[team], compile=compile, owns_folder=owns_folder)
        # A mistyped name does not load either, and must not pass for proof.
        for place in named_files(bots[team]):
            if not place.exists():
                raise ForayError(f"{place}: no such file")
        try:
            return ForfeitingBot(open_bot(bots[team], compile=compile, owns_folder=owns_folder), bots[team])
        except LoadError as error:
            return ForfeitingBot(error, bots[team])

    # A replay does not say whether a file played as a loose entry, without the data beside it, so both ways are tried.
    for red, blue in product(*([False, True] if depends_on_folder(bots[team]) else [True] for team in Team)):
        try:
            with progress_bar("Playing", replay.ticks) as progress:
                verification = prove(replay, opened(Team.RED, red), opened(Team.BLUE, blue), progress, tiebreak)
        except LoadError:
            if red and blue:
                raise
            continue
        if verification.ok:
            break
    return verification


def _may_not_load(replay: Replay, team: Team) -> bool:
    """Whether the replay can be of a match that this team's bot forfeited by not loading."""
    if replay.judgement is not None:
        return PublicForfeit(team, Reason.LOAD) in replay.judgement.forfeits
    return replay.ticks == 0 and team in forfeiting_teams(replay.result.winner, replay.result.ended)


def _hints(judgement: Judgement | None, bots: dict[Team, str], compile: bool, tiebreak: Tiebreak) -> list[str]:
    """The innocent reasons that the right bots might not play the recorded match."""
    hints = []
    if judgement is not None and judgement.tiebreak is not tiebreak:
        hints.append(f"The replay claims --tiebreak {judgement.tiebreak}. If that was the rule, give it here too.")
    if not compile and any(place.suffix.lower() != ".wasm" for place in named_files(*bots.values())):
        hints.append("If the match was played with --compile, give that here too.")
    if judgement is None:
        hints.append(
            "The replay states no limits, so the bots had the default ones. Give --record to use its record's."
        )
    elif judgement.fuel is not None and judgement.results_version != RESULTS_VERSION:
        hints.append(
            "The match was played by another version of Foray, whose count of fuel may differ from this one's."
        )
    return hints


def _print_json(verification: Verification, judgement: Judgement | None) -> None:
    shown = verification if verification.ok else replace(verification, verdict=None)
    click.echo(msgspec.json.encode({"ok": shown.ok, **msgspec.to_builtins(shown), "judgement": judgement}))


def _describe(replay: Replay, verification: Verification) -> None:
    say_setup(replay)
    say_verified(replay, verification)
    # A match is proved only on the terms that its replay states, so the reader has to see them.
    if (judgement := replay.judgement) is not None:
        limits = judgement.limits or Limits()
        terms = match_arguments(replay.setup.rules, replay.setup.simulation, limits)
        say("terms", command_line([*terms, "--tiebreak", judgement.tiebreak]))
    if verification.unproved:
        say("note", f"the moves cannot prove {unproved_text(verification.unproved)}; --red and --blue can")
