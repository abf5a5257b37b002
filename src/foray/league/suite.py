"""The suite: one number from 0 to 100 for an entry, from fresh mazes against every shipped bot."""

import secrets
from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace

from foray.formats.compiled.judgement import Tiebreak
from foray.formats.maps import load_map, rng_seed_text
from foray.game.rules import Rules, Simulation
from foray.league.entries import Entry, trusted_entries
from foray.league.mazes import Mazes
from foray.league.validation import Validation
from foray.league.validation_report import SuiteReport
from foray.loading.bot_spec import BotSpec
from foray.loading.compiling import compile_sources
from foray.pool.runner import Runner
from foray.sandbox.cpython.inside.barring import REFUSAL
from foray.sandbox.cpython.sources import Sources
from foray.sandbox.side import LoadError

NAME = "ladder"
VERSION = 1
"""Raise it with any change to what follows, or to how an opponent plays. Scores compare only within a version."""
OPPONENTS = ("random", "greedy-raider", "border-soldier", "fuel-probe", "queen", "empress")
MAP = "mirror-32x16"
MAZES = 32
RULES = Rules(stalemate_ticks=300)
CLOCK = Simulation(max_ticks=2500)


class Suite:
    """`secret` picks the mazes, and is drawn at random if it is None. Every entry of a run gets the same mazes."""

    def __init__(self, secret: int | None, runner: Runner) -> None:
        drawn = secrets.randbits(64) if secret is None else secret
        self._shown_secret = rng_seed_text(drawn) if secret is None else None
        opponents = trusted_entries([BotSpec.parse(name) for name in OPPONENTS], compile=False)
        mazes = Mazes([load_map(MAP)], drawn, RULES, CLOCK, purpose=f"{NAME}/{VERSION}")
        self._validation = Validation(opponents, mazes, MAZES, runner, Tiebreak.FUEL)
        self.matches_each = 2 * MAZES * len(OPPONENTS)

    def run(self, entries: Sequence[Entry], compile: bool, progress: Callable[[int], None]) -> Iterator[SuiteReport]:
        """Each entry's report. The entries must not be compiled yet, since their imports can then not be seen."""
        barred = [_barred(entry, compile) for entry in entries]
        for private, failures in self._validation.run_private(barred, progress):
            report = SuiteReport(NAME, VERSION, self._shown_secret)
            if any(REFUSAL in failure for failure in failures):
                yield replace(report, refused=REFUSAL)
                continue
            score, low, high = (
                None if x is None else round(100 * x, 1) for x in (private.score, private.low, private.high)
            )
            counts = private.mazes, private.forfeits, private.unfinished, private.against
            yield SuiteReport(NAME, VERSION, self._shown_secret, None, score, low, high, *counts)


def _barred(entry: Entry, compile: bool) -> Entry:
    """The same entry, to which `foray.bots` is closed. A wasm module has no imports of Python to close."""
    if not isinstance(entry.code, Sources):
        return entry
    sources = replace(entry.code, is_barred_from_shipped_bots=True)
    key = f"{sources.digest()}-suite"
    try:
        return replace(entry, key=key, code=compile_sources(sources) if compile else sources)
    except LoadError as error:
        return replace(entry, key=key, code=error)
