"""A bot that searches until 5% of its fuel is left, and what asking for the fuel that is left costs the host."""

from collections.abc import Iterator
from functools import partial
from pathlib import Path

import wasmtime

import foray
from benchmarks.timing import Row, interleaved, seconds
from foray.loading.opening import open_bot
from foray.sandbox.wasm import WasmBot

EXAMPLE = Path(__file__).parents[2] / "examples" / "deepening.py"
# Mazes, ticks and fuel. Each tick burns nearly all of its fuel, so most of the matches are short.
PLAIN_SERIES = [(range(99), 4, 50_000_000), (range(99, 100), 150, 50_000_000)]
COMPILED_SERIES = [(range(99), 20, 10_000_000), (range(99, 100), 150, 50_000_000)]
LOOP = """(module (import "foray" "fuel_left" (func $left (result i64))) (memory (export "memory") 1)
  (func (export "alloc") (param i32) (result i32) (i32.const 0))
  (func (export "tick") (param i32 i32) (result i64) (loop {} (br 0)) (unreachable)))"""
ORDINARY = "(i32.store (i32.const 0) (i32.add (i32.mul (i32.load (i32.const 0)) (i32.const 3)) (i32.const 1)))"


def _burn(body: str) -> float:
    side = WasmBot(bytes(wasmtime.wat2wasm(LOOP.format(body))), "bot", "bot").start(foray.Team.RED, 0, foray.Limits())
    return seconds(partial(side.turn, b"{}"))


def measure(folder: Path) -> Iterator[Row]:
    opponent = open_bot("border-soldier")
    for way, series in (("plain", PLAIN_SERIES), ("compiled", COMPILED_SERIES)):
        bot, forfeits, shares = open_bot(EXAMPLE, compile=way == "compiled"), [], []
        for seeds, ticks, fuel in series:
            terms = {"simulation": foray.Simulation(max_ticks=ticks), "limits": foray.Limits(fuel_per_tick=fuel)}
            for seed in seeds:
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
