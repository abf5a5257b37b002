"""foray tune"""

from typing import TYPE_CHECKING

import click
import msgspec

from foray.cli.compare import COUNT, elo_text
from foray.cli.league_options import MAZE_COUNT, league_options
from foray.cli.progress import progress_bar
from foray.cli.summary import say, say_lines
from foray.cli.terminal import printable
from foray.formats.compiled.judgement import Tiebreak
from foray.game.layout import Layout
from foray.league.entries import trusted_entries
from foray.league.mazes import Mazes
from foray.loading.bot_files import main_path
from foray.loading.bot_spec import BotSpec
from foray.loading.ranges import present_value
from foray.loading.variants import Variants
from foray.pool.runner import Runner

if TYPE_CHECKING:
    from foray.league.tuning import Confirmation, Trial


@click.command("tune", context_settings={"show_default": True})
@click.argument("bot")
@click.argument("ranges", metavar="NAME=RANGE...", nargs=-1, required=True)
@click.option(
    "--against", multiple=True, metavar="BOT", help="An opponent. It can be repeated.  [default: BOT as it is]"
)
@click.option(
    "--games", "matches", type=COUNT, default=2000, metavar="N", help="Play at most this many matches in all."
)
@click.option(
    "--mazes", "maze_count", type=MAZE_COUNT, default=10, metavar="N", help="The mazes that each trial plays."
)
@click.option("--write", is_flag=True, help="Write the winner's values into the bot's files, if it did better.")
@league_options("Picks the mazes.  [default: 0]")
def command(
    bot: str,
    ranges: tuple[str, ...],
    against: tuple[str, ...],
    matches: int,
    maze_count: int,
    write: bool,
    mazes: Mazes,
    runner: Runner,
    tiebreak: Tiebreak,
    compile: bool,
    as_json: bool,
) -> None:
    """Search for better values of a Python bot's constants, and check the winner on fresh mazes.

    A RANGE is LOW..HIGH, or a list of values with commas between them. After Ctrl-C, the same command resumes.

    \b
    Example:
      foray tune bot.py WEIGHT=0..1 GUARDS=0,1,2 --against queen --compile
    """
    # Without Optuna this import fails, but --help should not.
    from foray.league.tuning import Tuning

    if all(isinstance(map.plan, Layout) for map in mazes.maps):
        raise click.UsageError("tuning needs a recipe, because a drawn map has only one maze")
    variants = Variants(BotSpec.parse(bot), ranges, compile)
    if write and main_path(variants.spec) is None:
        raise click.UsageError("--write needs a .py file or a folder, and cannot change an archive or a shipped bot")
    opponents = trusted_entries([BotSpec.parse(each) for each in against], compile)
    tuning = Tuning(variants, opponents, mazes, runner, tiebreak, matches, maze_count)
    if tuning.trials:
        click.echo(f"Resuming after {len(tuning.trials):,} of {tuning.trial_count:,} trials.", err=True)

    def on_leader(number: int, trial: "Trial") -> None:
        values = " ".join(map("=".join, variants.values(trial.point).items()))
        click.echo(printable(f"trial {number:,} of {tuning.trial_count:,}: {trial.score:.0%} with {values}"), err=True)

    try:
        with progress_bar("Playing", matches) as progress:
            winner, confirmation = tuning.run(progress or (lambda done: None), on_leader)
    except KeyboardInterrupt:
        click.echo("The finished trials are kept, and the same command resumes.", err=True)
        raise
    spec, is_gain = variants.spec_at(winner), confirmation.elo.estimate > 0
    written = []
    try:
        written = [str(path) for path in variants.write(winner)] if write and is_gain else []
    finally:
        if as_json:
            values = {each.name: each.value(index) for each, index in zip(variants.ranges, winner, strict=True)}
            result = {"bot": f"{spec.place}{spec.settings}", "values": values, "trials": len(tuning.trials)}
            click.echo(msgspec.json.encode(result | {"confirmation": confirmation, "written": written}))
        else:
            _describe(variants, winner, confirmation)
    if write and not as_json:
        say_lines("written", "\n".join(written) or "nothing, because the winner did no better")


def _describe(variants: Variants, winner: tuple[int, ...], confirmation: "Confirmation") -> None:
    spec, elo = variants.spec_at(winner), confirmation.elo
    was = {name: present_value(variants.sources, name) for name in variants.values(winner)}
    lines = [
        f"{name} = {text}" + ("" if was[name] is None else f" (was {was[name]!r})")
        for name, text in variants.values(winner).items()
    ]
    say_lines("values", "\n".join(lines))
    say("bot", f"{spec.place}{spec.settings}")
    scores = f"{confirmation.tuned_score:.1%} of the points tuned, and {confirmation.untuned_score:.1%} untuned"
    say("fresh", f"{confirmation.matches:,} matches on new mazes: {scores}")
    if confirmation.forfeits:
        say("forfeit", f"the tuned bot forfeited {confirmation.forfeits:,} of its matches")
    say("elo", elo_text(elo))
    is_clear = elo.low is not None and elo.low > 0
    say("verdict", "the tuned bot is better" if is_clear else "the tuned bot is not clearly better")
