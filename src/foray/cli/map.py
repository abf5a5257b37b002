"""foray map"""

import sys
import warnings
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path

import click
import msgspec

from foray.cli.options import Command, named_files, parse_seed_option
from foray.cli.summary import say
from foray.cli.terminal import printable
from foray.errors import ForayError
from foray.files import is_stream
from foray.formats.map_writer import save_layout
from foray.formats.maps import DEFAULT_MAP, Map, load_map, rng_seed_text, shipped_maps
from foray.game.basics import Team
from foray.game.fairness import asymmetry, unfit_for_a_match
from foray.game.generator import MazeParameters
from foray.game.layout import Layout
from foray.game.picture import MAP_LEGEND, draw_layout
from foray.game.rng_seed import DEFAULT_RNG_SEED
from foray.game.sealing import sealing_tiles
from foray.outputs import FileKind, claim_outputs

seed_option = click.option(
    "--seed", "rng_seed", metavar="N", callback=parse_seed_option, help="Picks a generated maze. Decimal or 0x hex."
)
mirror_option = click.option("--mirror", is_flag=True, help="The picture is Red's half; Blue's is its mirror image.")
out_option = click.option(
    "--out", type=Path, metavar="FILE", help="Write the maze here: lists of tiles for .toml, and otherwise a picture."
)
force_option = click.option("--force", is_flag=True, help="Let --out replace a file that exists.")


def _parameter(flag: str, name: str, about: str) -> Callable[[Command], Command]:
    return click.option(flag, name, default=getattr(MazeParameters(), name), show_default=True, metavar="N", help=about)


@click.group("map", epilog=f"The shipped maps: {', '.join(shipped_maps())}.")
def command() -> None:
    """Make, show and check maps.

    \b
    Example:
      foray map new --width 24 --height 12 --seed 7 --out maze.txt
      foray map check maze.txt
      foray simulate --red greedy-raider --blue random --map maze.txt
    """


@command.command()
@_parameter("--width", "width", "Even, from 8 to 256.")
@_parameter("--height", "height", "From 4 to 256.")
@_parameter("--density", "wall_density_tenths", "How many tiles in ten are walls.")
@_parameter("--seeds", "seeds_per_half", "Ordinary seeds on each half.")
@_parameter("--large-seeds", "large_seeds_per_half", "Large seeds on each half.")
@_parameter("--jelly", "jelly_per_half", "Jelly nodes on each half.")
@seed_option
@out_option
@force_option
def new(rng_seed: int | None, out: Path | None, force: bool, **parameters: int) -> None:
    """Generate a maze, and print its picture or write it."""
    recipe = MazeParameters(**parameters)
    if problem := recipe.problem():
        raise click.UsageError(problem)
    rng_seed = DEFAULT_RNG_SEED if rng_seed is None else rng_seed
    layout = Map("new", recipe).layout(rng_seed)
    if problem := unfit_for_a_match(layout):
        raise ForayError(f"with seed {rng_seed_text(rng_seed)}, {problem}; try another --seed or a lower --density")
    asked = recipe.seeds_per_half + recipe.large_seeds_per_half + recipe.jelly_per_half
    if len(layout.red_seeds + layout.red_large_seeds + layout.red_jelly) < asked:
        warnings.warn(f"a half has room for only {_contents(layout, Team.RED)}", stacklevel=1)
    if out is None:
        click.echo(draw_layout(layout))
    else:
        _save(layout, out, force, [])


@command.command()
@click.argument("source", metavar="[MAP]", default=DEFAULT_MAP)
@seed_option
@mirror_option
@out_option
@force_option
def show(source: str, rng_seed: int | None, mirror: bool, out: Path | None, force: bool) -> None:
    """Draw a map, which is a file or the name of a shipped one. With --out, convert it."""
    layout, title = _open(source, rng_seed, mirror)
    problem = unfit_for_a_match(layout)
    if problem and out is not None:
        raise ForayError(f"{source}: {problem}")
    click.echo(f"{draw_layout(layout)}\n\n{MAP_LEGEND}\n")
    say("map", f"{title}, {layout.width} x {layout.height}")
    for team in Team:
        say(team, _contents(layout, team))
    if flaw := problem or _flaws(layout):
        warnings.warn(flaw, stacklevel=1)
    if out is not None:
        _save(layout, out, force, named_files(map_name=source))


@dataclass(frozen=True)
class MapCheck:
    """What `check` says of one map."""

    map: str
    ok: bool
    error: str | None = None
    warning: str | None = None


@command.command()
@click.argument("sources", metavar="MAP...", nargs=-1, required=True)
@seed_option
@mirror_option
@click.option("--strict", is_flag=True, help="Exit with 1 if a map is lopsided or can be sealed, too.")
@click.option("--json", "as_json", is_flag=True, help="Print a list of {map, ok, error, warning}.")
def check(sources: tuple[str, ...], rng_seed: int | None, mirror: bool, strict: bool, as_json: bool) -> None:
    """Say whether a match can be played on each map. The exit status is 1 if any is refused.

    It also reports a map that is not mirror-symmetric, and one that three standing ants can seal.
    """
    checks = [_examine(source, rng_seed, mirror) for source in sources]
    if as_json:
        click.echo(msgspec.json.encode(checks))
    else:
        for checked in checks:
            passed = f"{checked.map}: ok" + (f", but {checked.warning}" if checked.warning else "")
            click.echo(checked.error or passed)
    sys.exit(0 if all(checked.ok and not (strict and checked.warning) for checked in checks) else 1)


def _examine(source: str, rng_seed: int | None, mirror: bool) -> MapCheck:
    name = printable(source)
    try:
        layout, _ = _open(source, rng_seed, mirror)
    except ForayError as error:
        return MapCheck(name, False, printable(str(error)))
    if problem := unfit_for_a_match(layout):
        return MapCheck(name, False, f"{name}: {problem}")
    return MapCheck(name, True, warning=_flaws(layout))


def _open(source: str, rng_seed: int | None, mirror: bool) -> tuple[Layout, str]:
    """A map's maze, and what to call it."""
    chosen = load_map(source, mirror=mirror)
    rng_seed = chosen.seed if rng_seed is None else rng_seed
    title = chosen.id if isinstance(chosen.plan, Layout) else f"{chosen.id}, seed {rng_seed_text(rng_seed)}"
    return chosen.layout(rng_seed), title


def _flaws(layout: Layout) -> str | None:
    """What makes a playable maze a poor one for a contest."""
    flaws = [f"it is not mirror-symmetric: {difference}"] if (difference := asymmetry(layout)) else []
    for half in Team:
        if tiles := sealing_tiles(layout, half):
            flaws.append(f"ants that stand on {', '.join(map(str, tiles))} seal {half.title()}'s half")
            break
    return "; ".join(flaws) or None


def _contents(layout: Layout, half: Team) -> str:
    tiles = dict(layout.named_tiles())
    seeds, large_seeds, jelly = (len(tiles[f"{half}_{kind}"]) for kind in ("seeds", "large_seeds", "jelly"))
    return f"{seeds} ordinary and {large_seeds} large seeds, {jelly} jelly"


def _save(layout: Layout, path: Path, force: bool, inputs: list[Path]) -> None:
    claim_outputs((path, FileKind("a map", lambda existing: True)), inputs=inputs)
    # A map is often edited by hand after it is made, so even one that Foray wrote is not replaced unasked.
    if not force and not is_stream(path) and path.is_file() and path.stat().st_size:
        raise ForayError(f"{path}: it exists already; --force replaces it")
    save_layout(layout, path)
    say("wrote", str(path))
