"""foray arcade run, and foray arcade agree"""

from pathlib import Path

import click

from foray.arcade.blob import ArcadeLimits, load_blob
from foray.arcade.judge import Judge, Mode
from foray.arcade.kit.constants import MAX_SEATS, MIN_SEATS, WHOLE_POT
from foray.arcade.position import Position
from foray.arcade.referee import DrawPolicy, Settlement, required_signers
from foray.arcade.registration import require_gate
from foray.arcade.run import Channel
from foray.arcade.script import Step, read_script, step_text
from foray.arcade.trace import Trace, read_trace, write_trace
from foray.arcade.twin import find_twin
from foray.arcade.v8 import require_agreement
from foray.cli.arcade.options import blob_argument, cfg_options, limit_options, source_option
from foray.cli.summary import say
from foray.cli.terminal import printable
from foray.files import blaming
from foray.outputs import FileKind, claim_outputs, starts_like

TRACE_FILE = FileKind("a trace", starts_like(rb'\{\s*"trace_version"'))


@click.command("run", short_help="Play a file of moves, or a trace, through a blob and the referee.")
@blob_argument
@click.option("--moves", type=Path, metavar="FILE", help="One move in hex a line, or `timeout`.")
@click.option("--trace", type=Path, metavar="FILE", help="Play a golden trace, and fail if any state differs.")
@click.option("--trace-out", type=Path, metavar="FILE", help="Write the steps and their states as a golden trace.")
@click.option("--states", is_flag=True, help="Print each state, and decode it if the game is in typed Python.")
@click.option("--seats", type=click.IntRange(MIN_SEATS, MAX_SEATS), metavar="N", help=f"[default: {MIN_SEATS}]")
@cfg_options
@source_option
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
    path: Path,
    moves: Path | None,
    trace: Path | None,
    trace_out: Path | None,
    states: bool,
    seats: int | None,
    cfg: bytes | None,
    cfg_suffix: bytes | None,
    source: Path | None,
    mode: str,
    draw_policy: str,
    limits: ArcadeLimits,
) -> None:
    """Play a file of moves and timeouts through any blob and the referee.

    The exit status is 1 if the referee refuses a step, or if a state differs from the trace's.

    \b
    Example:
      foray arcade run rules.wasm --moves moves.txt --trace-out game.trace
      foray arcade run rules.wasm --trace game.trace --states
    """
    golden = None
    if moves is not None and trace is None:
        seats, cfg, steps = seats or MIN_SEATS, cfg or b"", read_script(moves)
    elif moves is None and trace is not None:
        if seats is not None or cfg is not None:
            raise click.UsageError("a trace has its own seats and cfg, so --trace takes neither")
        golden = read_trace(trace)
        seats, cfg, steps = golden.seats, golden.cfg, golden.steps
    else:
        raise click.UsageError("give either --moves or --trace")
    claim_outputs((trace_out, TRACE_FILE), inputs=[path, moves, trace, source])
    blob = load_blob(path, limits)
    twin = find_twin(blob, path, source)
    with blaming(path):
        channel = Channel.open(
            Judge(blob, Mode(mode), twin.explain if twin else None), seats, cfg, DrawPolicy(draw_policy)
        )
    reached: list[bytes] = []
    for number in range(len(steps) + 1):
        with blaming(f"{moves or trace}: {f'step {number}' if number else 'the start'}"):
            say(str(number or "start"), _taken(channel, steps[number - 1]) if number else _standing(channel.position))
            reached.append(state := channel.position.state)
            if states:
                for text in filter(None, (state.hex(), twin.describe(seats, state) if twin else None)):
                    click.echo(f"{'':<9}{printable(text)}")
            if golden is not None:
                golden.require_state(number, state)
    say("state", channel.position.state.hex())
    if channel.settlement is None:
        say("pays", "nothing yet, as the game is not finished")
    else:
        say_settlement(channel.settlement, [f"seat {seat}" for seat in range(seats)])
    if golden is not None:
        say("trace", f"all {len(reached):,} states match")
    if trace_out is not None:
        write_trace(trace_out, Trace(seats, cfg, steps, reached))


@click.command("agree", short_help="Show that wasmtime and V8 give the same bytes.")
@blob_argument
@click.argument("traces", metavar="TRACE...", type=Path, nargs=-1, required=True)
@limit_options
def agree(path: Path, traces: tuple[Path, ...], limits: ArcadeLimits) -> None:
    """Play golden traces on wasmtime and on V8, and compare every state and every answer. It needs Node.

    The exit status is 1 if the engines differ from each other or from a trace.
    """
    blob, golden = load_blob(path, limits), {each: read_trace(each) for each in traces}
    with blaming(path):
        require_gate(blob)
    twin = find_twin(blob, path)
    for name, trace in golden.items():
        with blaming(name):
            trace.replay(Judge(blob, Mode.CHAIN, twin.explain if twin else None))
            version = require_agreement(blob, trace)
        click.echo(printable(f"{name}: wasmtime and V8 {version} agree on every byte of {len(trace.states):,} states"))


def say_settlement(settlement: Settlement, names: list[str]) -> None:
    shares = [f"{name} {share:,}" for name, share in zip(names, settlement.shares, strict=True)]
    operator = [f"the operator {settlement.operator:,}"] if settlement.operator else []
    say("pays", f"{', '.join(shares + operator)} of {WHOLE_POT:,}, by {settlement.basis}")


def _taken(channel: Channel, step: Step) -> str:
    """Take a step, and say what came of it."""
    before = channel.position
    channel.take(step)
    if step is not None:
        outcome = f"plays {step_text(step)}: {_standing(channel.position)}"
    elif channel.settlement is not None:
        outcome = "times out: the channel closes"
    elif channel.position is before:
        outcome = "times out: the dispute clears, and nothing else changes"
    else:
        outcome = f"times out: reinit, {_standing(channel.position)}"
    return f"seat {before.whose_turn} {outcome}"


def _standing(position: Position) -> str:
    if position.is_finished:
        return f"turn count {position.turn_count}, finished"
    turn = f"seat {position.whose_turn}" if position.has_turn else "nobody"
    signers = f", signers {' '.join(map(str, required_signers(position)))}" if position.ejected_mask else ""
    return f"turn count {position.turn_count}, {turn} on turn{signers}"
