"""foray compare"""

from pathlib import Path

import click
import msgspec

from foray.cli.league_options import league_options
from foray.cli.progress import progress_bar
from foray.cli.summary import first_line, say, say_lines
from foray.errors import ForayError
from foray.formats.compiled.judgement import Tiebreak
from foray.formats.replay import REPLAY_FILE
from foray.game.outcome import Ending
from foray.league.comparison import Comparison, Performance
from foray.league.entries import trusted_entries
from foray.league.mazes import Mazes
from foray.league.statistics import Decision, Elo, Sprt
from foray.loading.bot_spec import BotSpec
from foray.outputs import claim_outputs
from foray.pool.runner import Runner

MAX_MATCHES = 20_000
LOSSES_KEPT = 3
ELO = click.FloatRange(-1000, 1000)
ERROR_RATE = click.FloatRange(0, 0.5, min_open=True, max_open=True)
ENDINGS = {Ending.SWEPT: "swept", Ending.TIME_LIMIT: "at the time limit", Ending.FORFEIT: "by forfeit"}
COUNT = click.IntRange(1, 10**9)


@click.command("compare", context_settings={"show_default": True})
@click.argument("new")
@click.argument("old")
@click.option("--games", type=COUNT, metavar="N", help="Play this many matches, in whole pairs, and run no test.")
@click.option("--max-games", type=COUNT, default=MAX_MATCHES, metavar="N", help="Give up after this many matches.")
@click.option("--against", multiple=True, metavar="BOT", help="Measure both against this bot. It can be repeated.")
@click.option("--elo0", type=ELO, default=Sprt().elo0, metavar="ELO", help="The gain that counts as not better.")
@click.option("--elo1", type=ELO, default=Sprt().elo1, metavar="ELO", help="The gain that counts as better.")
@click.option("--alpha", type=ERROR_RATE, default=Sprt().alpha, metavar="P", help="How often elo0 may pass.")
@click.option("--beta", type=ERROR_RATE, default=Sprt().beta, metavar="P", help="How often elo1 may fail.")
@click.option("--out", type=Path, metavar="DIR", help="Save NEW's worst losses here, as loss-1.json and so on.")
@click.option("--losses", type=click.IntRange(0, 1000), default=LOSSES_KEPT, metavar="N", help="How many to save.")
@league_options("Picks the mazes.  [default: the map's public series]")
def command(
    new: str,
    old: str,
    games: int | None,
    max_games: int,
    against: tuple[str, ...],
    out: Path | None,
    losses: int,
    mazes: Mazes,
    runner: Runner,
    tiebreak: Tiebreak,
    compile: bool,
    as_json: bool,
    **hypotheses: float,
) -> None:
    """Play pairs of matches, with sides swapped on each maze, until it is clear whether NEW is better than OLD.

    Write BOT:NAME=VALUE to give a module constant another value. Ctrl-C reports the matches so far.

    \b
    Examples:
      foray compare bot.py:GREED=5 bot.py --compile
      foray compare new.wasm old.wasm --games 400 --against border-soldier --against fuel-probe
    """
    sprt = Sprt(**hypotheses)
    if not sprt.elo0 < sprt.elo1:
        raise click.BadParameter("it must be greater than --elo0", param_hint="--elo1")
    loss_files = [] if out is None else [out / f"loss-{place}.json" for place in range(1, losses + 1)]
    specs = [BotSpec.parse(bot) for bot in (new, old, *against)]
    claim_outputs(*((path, REPLAY_FILE) for path in loss_files), inputs=[spec.place for spec in specs])
    first, second, *opponents = trusted_entries(specs, compile)
    comparison = Comparison(first, second, opponents, tiebreak, len(loss_files))
    test = None if games else sprt
    try:
        with progress_bar("Playing", games) as progress:
            comparison.run(runner, mazes, games or max_games, test, progress or (lambda done: None))
    finally:
        if comparison.games:
            _report(comparison, test, loss_files, as_json)
    if comparison.unfinished:
        raise ForayError(f"some matches did not finish, and were left out: {comparison.cause_of_unfinished}")


def _report(comparison: Comparison, sprt: Sprt | None, loss_files: list[Path], as_json: bool) -> None:
    saved = []
    try:
        for path, replay in zip(loss_files, comparison.worst_losses(), strict=False):
            replay.save(path)
            saved.append(str(path))
    finally:
        if as_json:
            click.echo(msgspec.json.encode(_as_json(comparison, sprt) | {"losses": saved}))
        else:
            _describe(comparison, sprt)
            if saved:
                say_lines("losses", "\n".join(saved))


def _as_json(comparison: Comparison, sprt: Sprt | None) -> dict[str, object]:
    test = None
    if sprt is not None:
        llr = comparison.llr(sprt)
        test = msgspec.to_builtins(sprt) | {"llr": round(llr, 3), "bounds": sprt.bounds, "decision": sprt.decide(llr)}
    return {
        "games": comparison.games,
        "unfinished": comparison.unfinished,
        "elo": comparison.elo(),
        "sprt": test,
        "pairs": comparison.counts,
        "endings": comparison.endings,
        "ticks": comparison.lengths(),
        "new": comparison.new,
        "old": comparison.old,
    }


def _describe(comparison: Comparison, sprt: Sprt | None) -> None:
    new, old, elo = comparison.new, comparison.old, comparison.elo()
    say("matches", f"{comparison.games:,} on {sum(comparison.counts):,} mazes")
    if comparison.unfinished:
        say("left out", f" {comparison.unfinished:,} matches, on mazes where one did not finish")
    _describe_performance("new", new)
    _describe_performance("old", old)
    say("ended", ", ".join(f"{count:,} {ENDINGS[ending]}" for ending, count in comparison.endings.items() if count))
    ticks = comparison.lengths()
    say("ticks", f"median {ticks.median:,}, mean {ticks.mean:,.0f}, from {ticks.shortest:,} to {ticks.longest:,}")
    say("elo", elo_text(elo))
    if sprt is not None:
        llr, (lower, upper) = comparison.llr(sprt), sprt.bounds
        say("test", f"{sprt.elo0:g} against {sprt.elo1:g} Elo: LLR {llr:.2f}, with bounds {lower:.2f} and {upper:.2f}")
        verdicts = {
            Decision.BETTER: f"{new.name} is better than {old.name}",
            Decision.NOT_BETTER: f"{new.name} is not better than {old.name} by {sprt.elo1:g} Elo",
            Decision.UNDECIDED: "undecided",
        }
        say("verdict", verdicts[sprt.decide(llr)])


def elo_text(elo: Elo) -> str:
    low, high = ("no bound" if end is None else f"{end:+.1f}" for end in (elo.low, elo.high))
    return f"{elo.estimate:+.1f} (95%: {low} to {high})"


def _describe_performance(label: str, performance: Performance) -> None:
    lines = [f"{performance.name}: {performance.total} ({performance.total.score:.1%})"]
    lines += [f"as red: {performance.red}", f"as blue: {performance.blue}"]
    if len(performance.against) > 1:
        lines += [f"against {name}: {results}" for name, results in performance.against.items()]
    if performance.efficiency_wins:
        lines.append(f"wins on efficiency: {performance.efficiency_wins:,}")
    if performance.first_forfeit:
        lines.append(f"forfeits: {performance.forfeits:,}, the first by {first_line(performance.first_forfeit)}")
    say_lines(label, "\n".join(lines))
