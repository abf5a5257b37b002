"""The options of the commands that play many games."""

import os
from collections.abc import Callable
from functools import wraps
from typing import Any

import click

from foray.cli.options import Command, match_options, parse_seed_option
from foray.formats.compiled.judgement import Tiebreak
from foray.formats.compiled.limits import Limits
from foray.formats.maps import DEFAULT_MAP, load_map
from foray.game.rules import Rules, Simulation
from foray.league.mazes import Mazes
from foray.league.runner import Runner

GAME_SECONDS = 3600
MAX_GAME_SECONDS = 1_000_000
MAX_JOBS = 1024
MAZE_COUNT = click.IntRange(1, 1_000_000)


def _cores() -> int:
    return len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1


def league_options(seed_help: str) -> Callable[[Command], Command]:
    """Add the options to a command, which gets `mazes`, `runner`, `tiebreak`, `compile` and `as_json`."""

    def add(command: Command) -> Command:
        @click.option(
            "--map",
            "maps",
            multiple=True,
            metavar="MAP",
            help=f"A file or a name, any number of times.  [default: {DEFAULT_MAP}]",
        )
        @click.option("--seed", metavar="N", callback=parse_seed_option, help=seed_help)
        @click.option(
            "--tiebreak",
            type=click.Choice([tiebreak.value for tiebreak in Tiebreak]),
            default=Tiebreak.FUEL.value,
            show_default=True,
            help="A level game goes to the side that burned less fuel, or is a draw.",
        )
        @click.option("--compile", is_flag=True, help="Compile .py bots first, as `foray build` does.")
        @click.option(
            "-j", "--jobs", type=click.IntRange(1, MAX_JOBS), metavar="N", help="Games at once.  [default: the cores]"
        )
        @click.option("--scheduler", metavar="ADDRESS", help="Play on the Dask cluster of this scheduler.")
        @click.option(
            "--game-seconds",
            type=click.FloatRange(0, MAX_GAME_SECONDS, min_open=True),
            default=GAME_SECONDS,
            show_default=True,
            metavar="S",
            help="Give up a game that takes longer.",
        )
        @click.option("--json", "as_json", is_flag=True, help="Print the results as JSON.")
        @match_options
        @wraps(command)
        def with_options(
            maps: tuple[str, ...],
            seed: int | None,
            tiebreak: str,
            jobs: int | None,
            scheduler: str | None,
            game_seconds: float,
            rules: Rules,
            simulation: Simulation,
            limits: Limits,
            **options: Any,
        ) -> None:
            mazes = Mazes([load_map(name) for name in dict.fromkeys(maps or [DEFAULT_MAP])], seed, rules, simulation)
            runner = Runner(limits, jobs or _cores(), game_seconds, scheduler)
            command(mazes=mazes, runner=runner, tiebreak=Tiebreak(tiebreak), **options)

        return with_options

    return add
