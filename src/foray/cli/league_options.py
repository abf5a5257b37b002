"""The options of the commands that play many matches."""

from collections.abc import Callable
from contextlib import nullcontext
from functools import wraps
from typing import Any

import click

from foray.cli.options import Command, match_options, parse_seed_option, tiebreak_option
from foray.first_match import Builds, building_ahead
from foray.formats.compiled.judgement import Tiebreak
from foray.formats.compiled.limits import Limits
from foray.formats.maps import DEFAULT_MAP, load_map
from foray.game.rules import Rules, Simulation
from foray.league.mazes import Mazes
from foray.pool.choosing import MAX_MATCH_SECONDS, cores, default_seconds, new_runner

MAX_JOBS = 1024
MAZE_COUNT = click.IntRange(1, 1_000_000)


def league_options(seed_help: str, needed_later: Builds | None = None) -> Callable[[Command], Command]:
    """Add the options to a command, which gets `mazes`, `runner`, `tiebreak`, `compile` and `as_json`.

    `needed_later` is what the command uses once matches have been played.
    """

    def add(command: Command) -> Command:
        @click.option(
            "--map",
            "maps",
            multiple=True,
            metavar="MAP",
            help=f"A file or a name, any number of times.  [default: {DEFAULT_MAP}]",
        )
        @click.option("--seed", metavar="N", callback=parse_seed_option, help=seed_help)
        @tiebreak_option
        @click.option("--compile", is_flag=True, help="Compile .py bots first, as `foray build` does.")
        @click.option(
            "-j", "--jobs", type=click.IntRange(1, MAX_JOBS), metavar="N", help="Matches at once.  [default: the cores]"
        )
        @click.option("--scheduler", metavar="ADDRESS", help="Play on the Dask cluster of this scheduler.")
        @click.option(
            "--game-seconds",
            "match_seconds",
            type=click.FloatRange(0, MAX_MATCH_SECONDS, min_open=True),
            metavar="S",
            help="Give up a match that takes longer.  [default: longer than bots can make it last]",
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
            match_seconds: float | None,
            rules: Rules,
            simulation: Simulation,
            limits: Limits,
            **options: Any,
        ) -> None:
            mazes = Mazes([load_map(name) for name in dict.fromkeys(maps or [DEFAULT_MAP])], seed, rules, simulation)
            match_seconds = match_seconds or default_seconds(limits, simulation)
            runner = new_runner(limits, jobs or cores(), match_seconds, scheduler)
            with nullcontext() if scheduler else building_ahead(needed_later or {}):
                command(mazes=mazes, runner=runner, tiebreak=Tiebreak(tiebreak), **options)

        return with_options

    return add
