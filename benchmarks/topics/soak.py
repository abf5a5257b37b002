"""Ten thousand short matches in one process, with hostile bots among them. Every replay is verified."""

import json
import os
import random
from collections import Counter
from collections.abc import Iterator
from pathlib import Path

import wasmtime

import foray
from benchmarks.timing import Row
from foray.formats.replay_reader import parse_replay
from foray.loading.opening import bot_of, open_bot
from foray.sandbox.bot import Bot

MATCHES = 10_000
WARM_UP = 2_000
PYTHON_EVERY = 250
"""Starting an interpreter costs as much as dozens of these matches."""
MAZE = foray.Map("soak", foray.MazeParameters(12, 6, seeds_per_half=4, wall_density_tenths=0))
CLOCK = foray.Simulation(max_ticks=20)
LIMITS = foray.Limits(fuel_per_tick=2_000_000)

STOP = json.dumps({"moves": [{"agent": ant, "dir": "Stop"} for ant in range(3)]})
# Each stands still for three ticks, and then does this.
MISDEEDS = {
    "traps": "unreachable",
    "spins": "(loop (drop (i32.const 0)) (br 0))",
    "recurses": "(drop (call $tick (i32.const 0) (i32.const 0)))",
    "hoards": "(drop (memory.grow (i32.const 2000)))",
    "reads outside": "(drop (i32.load (i32.const -4)))",
    "points outside": "(return (i64.const -1))",
    "babbles": "(return (i64.const 7))",
}
HOSTILE = """(module (memory (export "memory") 1) (data (i32.const 0) "{answer}")
    (global $turn (mut i32) (i32.const 0))
    (func (export "alloc") (param i32) (result i32) (i32.const 1024))
    (func (export "foray_log") (result i64) (i64.const 65536))
    (func $tick (export "tick") (param i32 i32) (result i64)
        (global.set $turn (i32.add (global.get $turn) (i32.const 1)))
        (if (i32.gt_u (global.get $turn) (i32.const 3)) (then {misdeed}))
        (i64.const {length})))"""
ENDLESS_PYTHON = "def tick(world):\n    while True:\n        print(world.tick)\n"


def measure(folder: Path) -> Iterator[Row]:
    shipped = [open_bot(name) for name in ("random", "greedy-raider", "border-soldier", "fuel-probe", "queen")]
    hostile = [_hostile(name, misdeed) for name, misdeed in MISDEEDS.items()]
    (folder / "endless.py").write_text(ENDLESS_PYTHON)
    python = open_bot(folder / "endless.py")
    chance, forfeits, unverified, settled = random.Random(0), Counter[str](), 0, 0
    for number in range(MATCHES):
        if number == WARM_UP:
            settled = _resident_bytes()
        red, blue = (chance.choice(hostile if chance.random() < 1 / 3 else shipped) for _ in range(2))
        red = red if number % PYTHON_EVERY else python
        match = foray.play(red, blue, map=MAZE, seed=number, simulation=CLOCK, limits=LIMITS)
        forfeits.update(forfeit.reason for forfeit in match.record.forfeits)
        unverified += bool(foray.verify(parse_replay(b"".join(match.replay.json_parts()))).differences)
    reasons = ", ".join(f"{count:,} {reason}" for reason, count in forfeits.most_common())
    yield Row(f"replays of {MATCHES:,} matches that do not verify", unverified, "replays", 0, f"forfeits: {reasons}")
    growth = _resident_bytes() - settled
    yield Row(f"growth in memory after the first {WARM_UP:,}", growth / 1e6, "MB", 5, f"from {settled / 1e6:.0f} MB")


def _hostile(name: str, misdeed: str) -> Bot:
    text = HOSTILE.format(answer=STOP.replace('"', '\\"'), length=len(STOP), misdeed=misdeed)
    return bot_of(bytes(wasmtime.wat2wasm(text)), name, name)


def _resident_bytes() -> int:
    """Not the peak, which an earlier topic may have set. It needs Linux."""
    return int(Path("/proc/self/statm").read_text().split()[1]) * os.sysconf("SC_PAGE_SIZE")
