"""foray simulate"""

from pathlib import Path

import click
import msgspec

from foray.artifacts.bots import SHIPPED_BOTS
from foray.cli.options import match_options, maze_options, named_files, tiebreak_option
from foray.cli.progress import progress_bar
from foray.cli.summary import say, say_failures, say_outcome, say_setup
from foray.first_match import open_bots
from foray.formats.compiled.judgement import Tiebreak
from foray.formats.compiled.limits import Limits
from foray.formats.record import RECORD_FILE
from foray.formats.replay import REPLAY_FILE
from foray.formats.setup import new_setup
from foray.game.basics import Team
from foray.game.rules import Rules, Simulation
from foray.match.play import Match, play_match
from foray.outputs import claim_outputs


@click.command("simulate", epilog=f"\b\nThe shipped bots: {', '.join(SHIPPED_BOTS)}.")
@click.option("--red", required=True, metavar="BOT", help="Red's bot: a .wasm or .py file, or a shipped one's name.")
@click.option("--blue", required=True, metavar="BOT", help="Blue's bot.")
@maze_options
@click.option("--out", type=Path, metavar="FILE", help="Write the replay here, gzipped if it ends in .gz.")
@click.option("--red-id", metavar="NAME", help="Red's name in the replay.  [default: its bot's]")
@click.option("--blue-id", metavar="NAME", help="Blue's name in the replay.")
@click.option("--compile", is_flag=True, help="Compile .py bots first, as `foray build` does.")
@tiebreak_option
@click.option(
    "--record", "record_path", type=Path, metavar="FILE", help="Write the match record here, gzipped if it ends in .gz."
)
@click.option("--logs", is_flag=True, help="Show what the bots printed and drew; with --json, on stderr.")
@click.option("--json", "as_json", is_flag=True, help="Print the match record as JSON.")
@click.option("--view", is_flag=True, help="Then watch it in the browser, if there is a display.")
@match_options
def command(
    red: str,
    blue: str,
    map_name: str,
    rng_seed: int | None,
    out: Path | None,
    red_id: str | None,
    blue_id: str | None,
    compile: bool,
    tiebreak: str,
    record_path: Path | None,
    logs: bool,
    as_json: bool,
    view: bool,
    rules: Rules,
    simulation: Simulation,
    limits: Limits,
) -> None:
    """Play a match between two sandboxed bots.

    The exit status is 0 for any finished match, even one that was forfeited, 1 for an error and 2 for bad usage.

    \b
    Example:
      foray simulate --red bot.wasm --blue border-soldier --seed 7 --out replay.json
    """
    claim_outputs((out, REPLAY_FILE), (record_path, RECORD_FILE), inputs=named_files(red, blue, map_name=map_name))
    setup = new_setup(map_name, rng_seed, rules, simulation)
    first, second = open_bots([red, blue], compile=compile)
    with progress_bar("Playing", simulation.max_ticks) as progress:
        match = play_match(
            setup,
            first,
            second,
            limits,
            red_name=red_id,
            blue_name=blue_id,
            tiebreak=Tiebreak(tiebreak),
            progress=progress,
        )
    # A closed pipe must not cost the replay, nor a full disk the result.
    try:
        if out is not None:
            match.replay.save(out)
        if record_path is not None:
            match.record.save(record_path)
    finally:
        if logs:
            from foray.cli.logs import log_lines

            click.echo("".join(f"{line}\n" for line in log_lines(match.record.logs)), nl=False, err=as_json)
        if as_json:
            click.echo(msgspec.json.encode(match.record))
        else:
            _describe(match)
    if out is not None and not as_json:
        say("replay", str(out))
    if view:
        _watch(match, as_json=as_json)


def _watch(match: Match, as_json: bool) -> None:
    from foray.cli.browser import has_display
    from foray.cli.view import serve
    from foray.viewer.bundle import page

    if has_display():
        serve(page(match.replay, match.record), err=as_json)
    else:
        click.echo("There is no display. `foray export REPLAY -o match.html` makes a page to open elsewhere.", err=True)


def _describe(match: Match) -> None:
    record = match.record
    say_setup(match.replay)
    say_outcome(match.replay)
    say_failures(record)
    for team in Team:
        fuel, ceiling = record.fuel.of(team), record.limits.fuel_per_tick
        say("fuel", f"{team:<4} peak {fuel.peak:,} of {ceiling:,} ({fuel.peak / ceiling:.1%}), total {fuel.total:,}")
