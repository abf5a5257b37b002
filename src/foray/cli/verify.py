"""foray verify"""

from pathlib import Path

import click
import msgspec

from foray.cli.summary import say, say_result, side
from foray.cli.terminal import printable
from foray.errors import ForayError
from foray.formats.replay_reader import load_replay
from foray.game.outcome import Ending
from foray.match.replaying import verify


@click.command("verify")
@click.argument("path", metavar="REPLAY", type=Path)
@click.option("--json", "as_json", is_flag=True, help='Print {"ok": bool, "result": what the moves give, or null}.')
def command(path: Path, as_json: bool) -> None:
    """Play a replay's moves again, and compare the outcome with its recorded result.

    The exit status is 0 if they agree. Otherwise it is 1, and each difference is listed.
    """
    try:
        replay = load_replay(path)
    except ForayError:
        if as_json:
            click.echo(msgspec.json.encode({"ok": False, "result": None}))
        raise
    verification = verify(replay)
    if as_json:
        click.echo(msgspec.json.encode({"ok": verification.ok, "result": verification.result}))
    if verification.result is None or not verification.ok:
        raise ForayError(f"{path}: does not verify: {'; '.join(verification.differences)}")
    if not as_json:
        click.echo(f"{printable(str(path))}: ok, the moves give the recorded result")
        say_result(verification.result, side(verification.result.winner, replay.participants))
        if verification.result.ended is Ending.FORFEIT:
            say("note", "who forfeited cannot be derived from the moves, so the winner is as recorded")
