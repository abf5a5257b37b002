"""The options that set a match's rules, clock and limits, for every command that plays one."""

from collections.abc import Callable
from dataclasses import fields, replace
from functools import wraps
from pathlib import Path
from typing import Any, TypeAlias

import click

from foray.errors import ForayError
from foray.formats.compiled.judgement import Tiebreak
from foray.formats.compiled.limits import LARGEST_LIMIT, Limits
from foray.formats.maps import DEFAULT_MAP, read_rng_seed, shipped_maps
from foray.game.rules import MAX_TICKS, Rules, Simulation

Command: TypeAlias = Callable[..., None]

RULE_NAMES = [field.name for field in fields(Rules)]

tiebreak_option = click.option(
    "--tiebreak",
    type=click.Choice([tiebreak.value for tiebreak in Tiebreak]),
    default=Tiebreak.FUEL.value,
    show_default=True,
    help="Whether a level match goes to the side that burned less fuel, or is a draw.",
)


def parse_seed_option(context: click.Context, option: click.Parameter, text: str | None) -> int | None:
    try:
        return None if text is None else read_rng_seed(text)
    except ForayError as error:
        raise click.BadParameter(str(error)) from None


def maze_options(command: Command) -> Command:
    """Add the options that choose one maze to a command, which gets them as `map_name` and `rng_seed`."""
    about = "A map file, or a shipped map's name."
    map_option = click.option("--map", "map_name", default=DEFAULT_MAP, show_default=True, metavar="MAP", help=about)
    about = "Picks the maze, unless the map is drawn. Decimal or 0x hex.  [default: the map's]"
    seed_option = click.option("--seed", "rng_seed", metavar="N", callback=parse_seed_option, help=about)
    return map_option(seed_option(command))


def _parse_rules(context: click.Context, option: click.Parameter, settings: tuple[str, ...]) -> Rules:
    changes: dict[str, Any] = {}
    for setting in settings:
        name, equals, value = (part.strip() for part in setting.partition("="))
        if not equals or name not in RULE_NAMES:
            raise click.BadParameter(f"{setting!r} is not NAME=VALUE with a name from: {', '.join(RULE_NAMES)}")
        changes[name] = (click.BOOL if isinstance(getattr(Rules(), name), bool) else click.INT)(value, option, context)
    rules = Rules(**changes)
    if problem := rules.problem():
        raise click.BadParameter(problem)
    return rules


def _limit_option(name: str, most: int, about: str, default: int) -> Callable[[Command], Command]:
    def check(context: click.Context, option: click.Parameter, value: int | None) -> int | None:
        if value is not None and not 1 <= value <= most:
            raise click.BadParameter(f"it must be from 1 to {most}, not {value}")
        return value

    return click.option(name, type=int, metavar="N", callback=check, help=f"{about}  [default: {default}]")


def match_options(command: Command) -> Command:
    """Add the options to a command, which gets them as the arguments `rules`, `simulation` and `limits`."""

    @_limit_option("--max-ticks", MAX_TICKS, "The time limit.", Simulation().max_ticks)
    @click.option(
        "--rule",
        "rules",
        multiple=True,
        metavar="NAME=VALUE",
        callback=_parse_rules,
        help=f"Change a rule, any number of times: {', '.join(RULE_NAMES)}.",
    )
    @click.option("--classic", is_flag=True, help="Play the original's rules, whose tie-breaks favour Red in places.")
    @click.option("--fog", is_flag=True, help="Hide distant enemies, and give noisy distances to them instead.")
    @_limit_option("--fuel-per-tick", LARGEST_LIMIT, "Each side's fuel for one tick.", Limits().fuel_per_tick)
    @_limit_option("--max-memory-bytes", LARGEST_LIMIT, "Each side's memory.", Limits().max_memory_bytes)
    @click.option("--entry", metavar="NAME", help=f"A wasm bot's entry point.  [default: {Limits().entry}]")
    @click.option(
        "--manifest",
        type=Path,
        metavar="FILE",
        help="Take the entry point, the limits and the clock from a test-case.toml. The options above override it.",
    )
    @wraps(command)
    def with_options(rules: Rules, classic: bool, fog: bool, manifest: Path | None, **options: Any) -> None:
        limits, simulation = Limits(), Simulation()
        if manifest is not None:
            from foray.formats.manifest import load_manifest

            limits, simulation = load_manifest(manifest)

        def given(*names: str) -> dict[str, Any]:
            return {name: value for name in names if (value := options.pop(name)) is not None}

        limits = replace(limits, **given("fuel_per_tick", "max_memory_bytes", "entry"))
        simulation = replace(simulation, **given("max_ticks"))
        rules = replace(rules, symmetric=False) if classic else rules
        rules = replace(rules, fog=True) if fog else rules
        command(rules=rules, simulation=simulation, limits=limits, **options)

    return with_options


def named_files(*bots: str, map_name: str | None = None) -> list[Path]:
    """The files and folders that the running command was given as these bots, as its map and as its manifest."""
    from foray.loading.bot_spec import BotSpec

    places = [BotSpec.parse(bot).place for bot in bots]
    if map_name is not None and map_name not in shipped_maps():
        places.append(Path(map_name))
    places.append(click.get_current_context().params.get("manifest") or "")
    return [place for place in places if isinstance(place, Path)]


def match_arguments(rules: Rules, simulation: Simulation, limits: Limits) -> list[str]:
    """The command-line options that give these rules, this clock and these limits."""
    words = []
    for name in RULE_NAMES:
        if (value := getattr(rules, name)) != getattr(Rules(), name):
            words += ["--rule", f"{name}={str(value).lower()}"]
    for settings, names in ((simulation, ["max_ticks"]), (limits, [field.name for field in fields(Limits)])):
        for name in names:
            if (value := getattr(settings, name)) != getattr(type(settings)(), name):
                words += [f"--{name.replace('_', '-')}", str(value)]
    return words
