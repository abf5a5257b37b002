"""The golden matches. `python -m tests.golden.matches MODULES OUT` plays them all and saves their records."""

import os
import subprocess
import sys
from dataclasses import dataclass, field
from pathlib import Path

import foray
from tests.wat import ANSWER, bot

BOTS = Path(__file__).parent / "bots"
LONG_DATA = f'(data (i32.const 65536) "{"x" * 60_000}")'
GROW_AND_FILL = "(drop (memory.grow (i32.const 1))) (memory.fill (i32.const 65536) (i32.const 1) (i32.const 50000))"
DESCEND = "(func $descend (param i32) (result i32) (i32.add (call $descend (local.get 0)) (i32.const 1)))"


@dataclass(frozen=True)
class Golden:
    red: str
    blue: str
    ticks: int
    rng_seed: int = 4
    map: str = "mirror-32x16"
    rules: foray.Rules = field(default_factory=foray.Rules)

    def play(self, modules):
        places = {file.name: file for folder in (BOTS, modules) for file in folder.iterdir()}
        red, blue = (places.get(name, name) for name in (self.red, self.blue))
        simulation = foray.Simulation(max_ticks=self.ticks)
        return foray.play(red, blue, map=self.map, seed=self.rng_seed, rules=self.rules, simulation=simulation)


# Only the rules and the metering can change these results, so results.json holds them.
PINNED = {
    "set-order": Golden("set_order.py", "raider.py", 1_000),
    "addresses": Golden("addresses.py", "addresses.py", 100),
    "python-recursion": Golden("recursion.py", "lean.wasm", 100),
    "python-out-of-fuel": Golden("lean.wasm", "spendthrift.py", 100),
    "fog": Golden("soldier.py", "raider.py", 400, rng_seed=5, rules=foray.Rules(fog=True)),
    "classic": Golden("raider.py", "soldier.py", 400, rng_seed=6, rules=foray.Rules(symmetric=False)),
    "drawn-map": Golden("raider.py", "hasher.wasm", 400, map="larder"),
    "data-segment": Golden("data_segment.wasm", "lean.wasm", 1_000),
    "c": Golden("hasher.wasm", "hasher.wasm", 1_000),
    "memory": Golden("growing.wasm", "lean.wasm", 2_000),
    "wasm-recursion": Golden("lean.wasm", "descending.wasm", 10),
}
# A better compiler changes these too, and a compiled bot is keyed by its bytes. They are only compared across machines.
COMPILED = {
    "set-order-against-compiled": Golden("set_order.py", "greedy-raider", 2_000),
    "compiled": Golden("queen", "greedy-raider", 500),
}


def write_modules(folder):
    """Save the wasm bots of the golden matches."""
    modules = {
        "lean": bot("(local.set 0 (i32.const 1))" * 10 + ANSWER, memory="2"),
        "data_segment": bot(extra=LONG_DATA, memory="2"),
        "growing": bot(GROW_AND_FILL + ANSWER),
        "descending": bot("(drop (call $descend (i32.const 0)))" + ANSWER, extra=DESCEND),
    }
    folder.mkdir(parents=True, exist_ok=True)
    for name, module in modules.items():
        (folder / f"{name}.wasm").write_bytes(module)
    # The flags are fixed here, since those of Foray's own compiler may change.
    zig = [sys.executable, "-m", "ziglang", "cc", "--target=wasm32-freestanding", "-mbulk-memory", "-O2", "-nostdlib"]
    caches = {"ZIG_GLOBAL_CACHE_DIR": str(folder / "zig"), "ZIG_LOCAL_CACHE_DIR": str(folder / "zig")}
    subprocess.run(
        [*zig, "-g0", "-c", BOTS / "hasher.c", "-o", folder / "hasher.o"], env=os.environ | caches, check=True
    )
    subprocess.run([*zig[:3], "wasm-ld", "--no-entry", "hasher.o", "-o", "hasher.wasm"], cwd=folder, check=True)
    return folder


if __name__ == "__main__":
    modules, out = map(Path, sys.argv[1:])
    out.mkdir(parents=True)
    for name, golden in (PINNED | COMPILED).items():
        match = golden.play(modules)
        match.record.save(out / f"{name}.record.json")
        match.replay.save(out / f"{name}.replay.json")
