"""Inputs that nothing was tuned for: each is timed at one size and at a larger, as whole commands."""

import subprocess
import sys
from collections.abc import Iterator
from pathlib import Path

import wasmtime

import foray
from benchmarks.floor import Floor
from benchmarks.timing import FORAY, Row, command_seconds, seconds
from benchmarks.topics.authors import large_bot
from benchmarks.topics.commands import PEAK_OF_CHILD

SLACK = 1.1
STALEMATE = ("--classic", "--red", "border-soldier", "--blue", "border-soldier")
CHATTY = """
from foray.sdk import Action, World

def tick(world: World) -> Action:
    print(world.tick, [ant.tile for ant in world.my_agents])
    return Action()
"""
# The same action in four spellings, 128 bytes apart.
SPELLINGS = (
    '{"moves":[{"agent":0,"dir":"Stop"},{"agent":1,"dir":"Stop"},{"agent":2,"dir":"Stop"}]}',
    '{"moves": [{"agent": 0, "dir": "Stop"}, {"agent": 1, "dir": "Stop"}, {"agent": 2, "dir": "Stop"}]}',
    '{"moves":[{"dir":"Stop","agent":2},{"dir":"Stop","agent":0},{"dir":"Stop","agent":1}]}',
    '{"why":[1,{"a":null}],"moves":[{"agent":0,"dir":"Stop"},{"agent":1,"dir":"Stop"},{"agent":2,"dir":"Stop"}]}',
)


def measure(folder: Path) -> Iterator[Row]:
    short, long = folder / "short.json", folder / "long.json"
    yield from _growth(
        "a match ten times as long",
        10,
        ("simulate", *STALEMATE, "--out", short),
        ("simulate", *STALEMATE, "--max-ticks", 375_000, "--out", long),
    )
    for command, *options in (("verify",), ("inspect",), ("export", "-o", folder / "match.html")):
        yield from _growth(f"{command} of that", 10, (command, short, *options), (command, long, *options))

    def on_board(width: int, height: int) -> tuple[object, ...]:
        path = folder / f"{width}.toml"
        path.write_text(f'id = "scaled"\nwidth = {width}\nheight = {height}\nseeds_per_half = {width}\n')
        return "simulate", "--red", "random", "--blue", "fuel-probe", "--map", path, "--max-ticks", 1000

    yield from _growth("1,000 ticks on 256x256, against 32x16", 128, on_board(32, 16), on_board(256, 256))

    def build(lines: int) -> tuple[object, ...]:
        (folder / f"lines{lines}.py").write_text(large_bot(lines))
        return "build", folder / f"lines{lines}.py"

    yield from _growth("a build of 5,000 lines, against 500", 10, build(500), build(5000), rounds=1)
    yield from _unusual_bots(folder)


def _growth(
    work: str, factor: int, small: tuple[object, ...], large: tuple[object, ...], rounds: int = 3
) -> Iterator[Row]:
    def peak(arguments: tuple[object, ...]) -> int:
        return int(subprocess.check_output([sys.executable, "-c", PEAK_OF_CHILD, FORAY, *map(str, arguments)]))

    # First, so that the cache is warm for the timing.
    less, more = peak(small), peak(large)
    times = [(command_seconds(FORAY, *small), command_seconds(FORAY, *large)) for _ in range(rounds)]
    quick, slow = map(min, zip(*times, strict=True))
    yield Row(work, slow / quick, "times as long", SLACK * factor, f"{quick:.2f} s and {slow:.2f} s")
    yield Row("its memory", more / less, "times as much", SLACK * factor, f"{less / 1e6:.0f} and {more / 1e6:.0f} MB")


def _unusual_bots(folder: Path) -> Iterator[Row]:
    floor, chatty, fickle = Floor(folder), folder / "chatty.py", folder / "fickle.wasm"
    chatty.write_text(CHATTY)
    command_seconds(FORAY, "build", chatty)
    data = "".join(text.ljust(128) for text in SPELLINGS).replace('"', '\\"')
    module = f"""(module (memory (export "memory") 1) (data (i32.const 0) "{data}")
        (global $turn (mut i64) (i64.const 0))
        (func (export "alloc") (param i32) (result i32) (i32.const 1024))
        (func (export "tick") (param i32 i32) (result i64)
            (global.set $turn (i64.and (i64.add (global.get $turn) (i64.const 1)) (i64.const 3)))
            (i64.or (i64.shl (global.get $turn) (i64.const 39)) (i64.const 128))))"""
    fickle.write_bytes(wasmtime.wat2wasm(module))
    for work, bot in (("both spell their JSON anew", fickle), ("both print, compiled", chatty.with_suffix(".wasm"))):
        ticks = foray.play(bot, bot).replay.ticks
        assert ticks == foray.Simulation().max_ticks
        yield floor.row(f"a tick in which {work}", None, lambda b=bot, n=ticks: seconds(lambda: foray.play(b, b)) / n)
