"""foray arcade run, and foray arcade play"""

from pathlib import Path

import click

from foray.arcade.blob import ArcadeLimits, load_blob
from foray.arcade.compiled.config import DEFAULT_TICK_CAP, LAST_SEED, TICK_CAP_BYTES
from foray.arcade.judge import Judge, Mode
from foray.arcade.kit.constants import MAX_SEATS, MIN_SEATS, WHOLE_POT
from foray.arcade.position import Position
from foray.arcade.referee import DrawPolicy, Settlement, channel_cfg, required_signers
from foray.arcade.run import Channel
from foray.arcade.script import read_script, step_text, write_script
from foray.cli.arcade.options import blob_argument, cfg_option, limit_options
from foray.cli.options import named_files, parse_seed_option
from foray.cli.summary import say, say_lines, say_outcome, say_setup
from foray.files import blaming
from foray.formats.replay import REPLAY_FILE
from foray.game.basics import Team
from foray.game.rng_seed import DEFAULT_RNG_SEED
from foray.game.rules import MAX_TICKS
from foray.outputs import FileKind, claim_outputs, starts_like

# Foray's channel starts with Red's commitment, or with Red's silence.
CHANNEL_MOVES_FILE = FileKind("a file of moves", starts_like(rb"[0-9a-f]{64}\r?\n|timeout\s*\Z"))


@click.command("run", short_help="Play a file of moves through a blob and the referee.")
@blob_argument
@click.option("--moves", type=Path, required=True, metavar="FILE", help="One move in hex a line, or `timeout`.")
@click.option("--seats", type=click.IntRange(MIN_SEATS, MAX_SEATS), default=MIN_SEATS, show_default=True, metavar="N")
@cfg_option
@click.option("--mode", type=click.Choice([mode.value for mode in Mode]), default="chain", show_default=True)
@click.option(
    "--draw-policy",
    type=click.Choice([policy.value for policy in DrawPolicy]),
    default="split",
    show_default=True,
    help="Who gets the pot of a draw that has no weights.",
)
@limit_options
def run(
    path: Path, moves: Path, seats: int, cfg: bytes | None, mode: str, draw_policy: str, limits: ArcadeLimits
) -> None:
    """Play a file of moves and timeouts through any blob and the referee.

    The exit status is 1 if the referee refuses a step.
    """
    steps, judge = read_script(moves), Judge(load_blob(path, limits), Mode(mode))
    with blaming(path):
        channel = Channel.open(judge, seats, cfg or b"", DrawPolicy(draw_policy))
    say("start", _standing(channel.position))
    for number, step in enumerate(steps, 1):
        before = channel.position
        with blaming(f"{moves}: step {number}"):
            channel.take(step)
        if step is not None:
            outcome = f"plays {step_text(step)}: {_standing(channel.position)}"
        elif channel.settlement is not None:
            outcome = "times out: the channel closes"
        elif channel.position is before:
            outcome = "times out: the dispute clears, and nothing else changes"
        else:
            outcome = f"times out: reinit, {_standing(channel.position)}"
        say(str(number), f"seat {before.whose_turn} {outcome}")
    say("state", channel.position.state.hex())
    if channel.settlement is None:
        say("pays", "nothing yet, as the game is not finished")
    else:
        _say_settlement(channel.settlement, [f"seat {seat}" for seat in range(seats)])


@click.command("play", short_help="Play two bots through Foray's blob.")
@click.option("--red", required=True, metavar="BOT", help="Seat 0: a .wasm or .py file, or a shipped one's name.")
@click.option("--blue", required=True, metavar="BOT", help="Seat 1.")
@click.option("--seed", metavar="N", callback=parse_seed_option, help="The channel's seed, which picks the maze.")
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
        _say_settlement(match.settlement, list(Team))


def _chosen_cfg(cfg: bytes | None, seed: int | None, max_ticks: int | None) -> bytes:
    if seed is None and max_ticks is None:
        return cfg or b""
    if cfg is not None:
        raise click.UsageError("--cfg sets the seed and the tick cap, so it cannot go with --seed or --max-ticks")
    if seed is not None and seed > LAST_SEED:
        raise click.BadParameter("a channel's seed has 32 bits", param_hint="--seed")
    suffix = b"" if max_ticks is None else max_ticks.to_bytes(TICK_CAP_BYTES, "little")
    return channel_cfg(DEFAULT_RNG_SEED if seed is None else seed, suffix)


def _standing(position: Position) -> str:
    if position.is_finished:
        return f"turn count {position.turn_count}, finished"
    turn = f"seat {position.whose_turn}" if position.has_turn else "nobody"
    signers = f", signers {' '.join(map(str, required_signers(position)))}" if position.ejected_mask else ""
    return f"turn count {position.turn_count}, {turn} on turn{signers}"


def _say_settlement(settlement: Settlement, names: list[str]) -> None:
    shares = [f"{name} {share:,}" for name, share in zip(names, settlement.shares, strict=True)]
    operator = [f"the operator {settlement.operator:,}"] if settlement.operator else []
    say("pays", f"{', '.join(shares + operator)} of {WHOLE_POT:,}, by {settlement.basis}")
