"""The yardstick for work within a match: one tick of bare wasmtime calls, with no rules and no JSON."""

import ctypes
import subprocess
import sys
from pathlib import Path

import msgspec
import wasmtime

from benchmarks.timing import Row, Timer, interleaved, seconds
from foray import Action, Limits, Team
from foray.sandbox.wasm import WasmBot, WasmSide

FLOOR_TICKS = 200_000
WORLD = bytes(3000)


def idle_bot() -> WasmBot:
    """A module that does nothing but answer Stop."""
    stop = msgspec.json.encode(Action().message())
    text = f"""(module (memory (export "memory") 8) (data (i32.const 0) {msgspec.json.encode(stop.decode()).decode()})
        (func (export "alloc") (param i32) (result i32) (i32.const 1024))
        (func (export "tick") (param i32 i32) (result i64) (i64.const {len(stop)})))"""
    return WasmBot(bytes(wasmtime.wat2wasm(text)), "idle", "idle")


class Floor:
    def __init__(self, folder: Path) -> None:
        library = folder / "floor.so"
        flags = ["-O2", "-shared", "-fPIC", "-nostdlib", "-ffreestanding", "-o", str(library)]
        subprocess.run([sys.executable, "-m", "ziglang", "cc", *flags, Path(__file__).with_suffix(".c")], check=True)
        self._play = ctypes.CDLL(str(library)).play
        self._sides = [idle_bot().start(team, 0, Limits()) for team in Team]

    def tick_seconds(self) -> float:
        red, blue = map(_side, self._sides)

        def play() -> None:
            if self._play(red, blue, WORLD, len(WORLD), FLOOR_TICKS) != FLOOR_TICKS:
                raise RuntimeError("the idle bot failed")

        return seconds(play) / FLOOR_TICKS

    def row(self, work: str, target: float | None, tick_seconds: Timer) -> Row:
        taken, floor = interleaved(tick_seconds, self.tick_seconds)
        return Row(work, taken / floor, "floors", target, f"{taken * 1e6:.2f} µs; a floor is {floor * 1e6:.2f} µs")


def _side(side: WasmSide) -> ctypes.Array[ctypes.c_void_p]:
    """The `Side` of floor.c."""
    handles, api = side.handles, side.handles.api
    fields = [
        api.wasmtime_func_call_unchecked,
        api.wasmtime_context_set_fuel,
        api.wasmtime_context_get_fuel,
        api.wasmtime_memory_data,
        api.wasmtime_memory_data_size,
        ctypes.cast(ctypes.memmove, ctypes.c_void_p),
        handles.context,
        handles.memory,
        handles.alloc,
        handles.entry,
    ]
    return (ctypes.c_void_p * len(fields))(*fields)
