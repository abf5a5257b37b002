"""Empress against queen and the sparring bots, on both sides of mazes that it was not tuned on."""

from collections.abc import Iterator
from pathlib import Path

import foray
from benchmarks.timing import Row
from foray.loading.bot_code import read_code
from foray.loading.bot_spec import BotSpec
from foray.loading.opening import open_bot

SPARRING = Path(__file__).parents[1] / "sparring"
# It was tuned on seeds from 5000 up. Keep these for measuring.
SEEDS = range(1, 101)
# A frozen match would otherwise take a hundred times as long as the others. This leaves time for jelly to grow back.
STALEMATE_TICKS = 1500


def measure(folder: Path) -> Iterator[Row]:
    for fog in (False, True):
        yield from _against("queen", "queen", SEEDS, fog, 3)
    for name in ("rusher", "warden", "camper"):
        module = folder / f"{name}.wasm"
        module.write_bytes(read_code(BotSpec(SPARRING / f"{name}.py", {}), compile=True))
        yield from _against(name, module, SEEDS[:25], False, 35)


def _against(name: str, bot: str | Path, seeds: range, fog: bool, most_lost: int) -> Iterator[Row]:
    empress, opponent = open_bot("empress"), open_bot(bot)
    rules = foray.Rules(fog=fog, stalemate_ticks=STALEMATE_TICKS)
    won = forfeits = fuel = ticks = peak = 0
    for seed in seeds:
        for team, sides in ((foray.Team.RED, (empress, opponent)), (foray.Team.BLUE, (opponent, empress))):
            record = foray.play(*sides, seed=seed, rules=rules).record
            won += record.verdict.winner is team
            forfeits += any(forfeit.team is team for forfeit in record.forfeits)
            use = record.fuel.of(team)
            fuel, ticks, peak = fuel + use.total, ticks + record.result.ticks, max(peak, use.peak)
    title, matches = f"v {name}{' under fog' if fog else ''}", 2 * len(seeds)
    detail = f"won {won} of {matches}; {fuel / ticks / 1e6:.2f}M fuel a tick, and {peak / 1e6:.0f}M in the dearest"
    yield Row(f"{title}: matches not won", 100 * (1 - won / matches), "%", most_lost, detail)
    yield Row(f"{title}: forfeits", forfeits, "matches", 0)
