"""foray arcade play"""

from pathlib import Path

import click

from foray.arcade.compiled.config import DEFAULT_TICK_CAP, TICK_CAP_BYTES
from foray.arcade.referee import channel_cfg
from foray.arcade.script import write_script
from foray.cli.arcade.options import cfg_option, parse_channel_seed
from foray.cli.arcade.running import say_settlement
from foray.cli.options import named_files
from foray.cli.summary import say, say_lines, say_outcome, say_setup
from foray.formats.replay import REPLAY_FILE
from foray.game.basics import Team
from foray.game.rng_seed import DEFAULT_RNG_SEED
from foray.game.rules import MAX_TICKS
from foray.outputs import FileKind, claim_outputs, starts_like

# Foray's channel starts with Red's commitment, or with Red's silence.
CHANNEL_MOVES_FILE = FileKind("a file of moves", starts_like(rb"[0-9a-f]{64}\r?\n|timeout\s*\Z"))


@click.command("play", short_help="Play two bots through Foray's blob.")
@click.option("--red", required=True, metavar="BOT", help="Seat 0: a .wasm or .py file, or a shipped one's name.")
@click.option("--blue", required=True, metavar="BOT", help="Seat 1.")
@click.option("--seed", metavar="N", callback=parse_channel_seed, help="The channel's seed, which picks the maze.")
@click.option(
    "--max-ticks", type=click.IntRange(1, MAX_TICKS), metavar="N", help=f"The tick cap.  [default: {DEFAULT_TICK_CAP}]"
)
@cfg_option
@click.option("--silent", type=click.Choice([team.value for team in Team]), help="Make this side go silent.")
@click.option("--silent-at", type=click.IntRange(0), metavar="TICK", help="After how many ticks.  [default: 0]")
@click.option("--out", type=Path, metavar="FILE", help="Write the replay here.")
@click.option("--moves-out", type=Path, metavar="FILE", help="Write the channel's moves here, for `run` and `check`.")
def play(
    red: str,
    blue: str,
    seed: int | None,
    max_ticks: int | None,
    cfg: bytes | None,
    silent: str | None,
    silent_at: int | None,
    out: Path | None,
    moves_out: Path | None,
) -> None:
    """Play two bots through Foray's blob and the referee, by commit and reveal.

    \b
    Example:
      foray arcade play --red greedy-raider --blue random --silent red --silent-at 100
    """
    from foray.arcade.play import Silence, play_channel

    if silent is None and silent_at is not None:
        raise click.UsageError("--silent-at needs --silent, to say which side")
    cfg = _chosen_cfg(cfg, seed, max_ticks)
    claim_outputs((out, REPLAY_FILE), (moves_out, CHANNEL_MOVES_FILE), inputs=named_files(red, blue))
    match = play_channel(red, blue, cfg, None if silent is None else Silence(Team(silent), silent_at or 0))
    replay = match.replay
    try:
        if out is not None:
            replay.save(out)
        if moves_out is not None:
            write_script(moves_out, match.steps)
    finally:
        say_setup(replay)
        say("channel", f"cfg {cfg.hex() or 'empty'}, {len(match.steps):,} steps")
        say_outcome(replay)
        for forfeit in match.forfeits:
            say_lines("forfeit", f"{forfeit.team} at tick {forfeit.tick}, {forfeit.reason}: {forfeit.detail}")
        say_settlement(match.settlement, list(Team))


def _chosen_cfg(cfg: bytes | None, seed: int | None, max_ticks: int | None) -> bytes:
    if seed is None and max_ticks is None:
        return cfg or b""
    if cfg is not None:
        raise click.UsageError("--cfg sets the seed and the tick cap, so it cannot go with --seed or --max-ticks")
    suffix = b"" if max_ticks is None else max_ticks.to_bytes(TICK_CAP_BYTES, "little")
    return channel_cfg(DEFAULT_RNG_SEED if seed is None else seed, suffix)
