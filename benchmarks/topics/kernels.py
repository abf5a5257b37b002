"""The fuel of compiled Python, as a multiple of what the same search burns when it is written in C."""

import subprocess
import sys
from collections.abc import Iterator
from pathlib import Path
from statistics import geometric_mean

import wasmtime

from benchmarks.timing import Row
from foray.compiler import WASM, Loader, Options, Source, compile_c, translate

KERNELS = Path(__file__).parents[1] / "kernels"
NAMES = sorted(path.stem for path in KERNELS.glob("*.c"))
SEEDS = (1, 2, 3)
AMPLE_FUEL = 1 << 40
ENTRY = """
import {name}
from foray.typed import export

@export
def run(seed: int) -> int:
    return {name}.run(seed)
"""


def measure(folder: Path) -> Iterator[Row]:
    ratios = []
    for name in NAMES:
        answers, fuel = burn(compile_c(as_c(name), WASM))
        twins_answers, twins_fuel = burn(twin(name, folder))
        assert answers == twins_answers == on_cpython(name), name
        ratios.append(fuel / twins_fuel)
        yield Row(name, ratios[-1], "times C's fuel", None, f"{fuel:,} against {twins_fuel:,}")
    yield Row("their geometric mean", geometric_mean(ratios), "times C's fuel", 2)


def as_c(name: str) -> str:
    loader = Loader(KERNELS, {"entry": Source("entry.py", ENTRY.format(name=name))})
    return translate(loader.require("entry"), Options(is_wasm=True), hide_own_modules=True)


def twin(name: str, folder: Path) -> bytes:
    """Built with plain -O2, and none of the flags that Foray gives the C compiler."""
    flags = ["-target", WASM, "-std=gnu23", "-O2", "-nostdlib", "-fno-sanitize=all", "-Wl,--no-entry"]
    output = folder / f"{name}.wasm"
    subprocess.run([sys.executable, "-m", "ziglang", "cc", *flags, KERNELS / f"{name}.c", "-o", output], check=True)
    return output.read_bytes()


def on_cpython(name: str) -> list[int]:
    command = [sys.executable, "-B", "-c", f"import {name}; print(*map({name}.run, {SEEDS}))"]
    return [int(word) for word in subprocess.check_output(command, cwd=KERNELS).split()]


def burn(module: bytes) -> tuple[list[int], int]:
    """The answer for each seed, and the fuel for them all."""
    config = wasmtime.Config()
    config.consume_fuel = True
    store = wasmtime.Store(wasmtime.Engine(config))
    store.set_fuel(AMPLE_FUEL)
    run = wasmtime.Instance(store, wasmtime.Module(store.engine, module), []).exports(store)["run"]
    assert isinstance(run, wasmtime.Func)
    return [run(store, seed) for seed in SEEDS], AMPLE_FUEL - store.get_fuel()
