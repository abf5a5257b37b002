"""A bot that searches until 5% of its fuel is left, and what asking for the fuel that is left costs the host."""

from collections.abc import Iterator
from functools import partial
from itertools import count, islice
from pathlib import Path

import wasmtime

import foray
from benchmarks.timing import Row, interleaved, seconds
from foray.formats.maps import Map
from foray.game.fairness import unfit_for_a_match
from foray.game.generator import MazeParameters, generate
from foray.loading.opening import open_bot
from foray.sandbox.wasm import WasmBot

EXAMPLE = Path(__file__).parents[2] / "examples" / "deepening.py"
# Each tick burns nearly all of its fuel, so the 200 whole matches are on small mazes, where they are short.
SMALL_MAZE = MazeParameters(12, 6, 3, 0, 1)
WHOLE = {"map": Map("small", SMALL_MAZE), "rules": foray.Rules(stalemate_ticks=40)}
LONG = {"simulation": foray.Simulation(max_ticks=300)}
LOOP = """(module (import "foray" "fuel_left" (func $left (result i64))) (memory (export "memory") 1)
  (func (export "alloc") (param i32) (result i32) (i32.const 0))
  (func (export "tick") (param i32 i32) (result i64) (loop {} (br 0)) (unreachable)))"""
ORDINARY = "(i32.store (i32.const 0) (i32.add (i32.mul (i32.load (i32.const 0)) (i32.const 3)) (i32.const 1)))"


def _burn(body: str) -> float:
    side = WasmBot(bytes(wasmtime.wat2wasm(LOOP.format(body))), "bot", "bot").start(foray.Team.RED, 0, foray.Limits())
    return seconds(partial(side.turn, b"{}"))


def fit_seeds(wanted: int) -> list[int]:
    """The first maze seeds that give a small maze whose nests are not sealed off."""
    fit = (seed for seed in count(1) if unfit_for_a_match(generate(SMALL_MAZE, seed)) is None)
    return list(islice(fit, wanted))


def measure(folder: Path) -> Iterator[Row]:
    opponent, fuel = open_bot("greedy-raider"), foray.Limits().fuel_per_tick
    for way in ("plain", "compiled"):
        bot, forfeits, shares = open_bot(EXAMPLE, compile=way == "compiled"), [], []
        for seed, terms in [*((seed, WHOLE) for seed in fit_seeds(100)), (1, LONG)]:
            for team, bots in zip(foray.Team, [(bot, opponent), (opponent, bot)], strict=True):
                record = foray.play(*bots, seed=seed, **terms).record
                forfeits.append(len(record.forfeits))
                shares += [burned / fuel for burned in record.fuel.of(team).ticks]
        detail = (
            f"of {len(forfeits)}; {len(shares):,} ticks burned {min(shares):.1%} to {max(shares):.1%} of their fuel"
        )
        yield Row(f"the deepening example, {way}: forfeits", sum(forfeits), "matches", 0, detail)
    asking, ordinary = interleaved(partial(_burn, "(drop (call $left))"), partial(_burn, ORDINARY))
    yield Row("a tick of nothing but fuel_left", asking / ordinary, "ordinary ticks", 3, f"{asking * 1e3:.1f} ms")
