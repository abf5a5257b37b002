"""Fuel by function, from a module that was built to report each call."""

from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass, field
from typing import Any

import wasmtime

from foray.formats.compiled.limits import LOADING_FUEL, Limits
from foray.game.briefs import Briefer
from foray.sandbox.engine import engine, hard_memory_limit

OUTSIDE = "(reading the world, writing the action, freeing memory)"
LOW_HALF = 0xFFFFFFFF
# Reporting calls costs fuel and stops inlining, which must not make a tick fail that did not in the match.
FUEL_ALLOWANCE = 20
NEVER = 1 << 62

# A call into Python takes a thousand times as long as a small function, so on most ticks this keeps them back.
GATE = """
(module
  (import "host" "enter" (func $enter (param i32)))
  (import "host" "leave" (func $leave (param i32)))
  (global $open (export "open") (mut i32) (i32.const 0))
  (func (export "enter") (param i32) (if (global.get $open) (then (call $enter (local.get 0)))))
  (func (export "leave") (param i32) (if (global.get $open) (then (call $leave (local.get 0))))))
"""
GATE_FUEL = 7
"""What one report costs: the caller's two instructions, and the gate's."""


@dataclass
class Profile:
    """By function name. `own` leaves out the functions that it calls, and `total` does not."""

    own: Counter[str] = field(default_factory=Counter)
    total: Counter[str] = field(default_factory=Counter)
    calls: Counter[str] = field(default_factory=Counter)


class Profiler:
    """Runs a module from `build_bot(profile=True)` on one side's worlds, in order."""

    def __init__(self, wasm: bytes, limits: Limits) -> None:
        self.profile = Profile()
        self._fuel = min(FUEL_ALLOWANCE * limits.fuel_per_tick, 1 << 62)
        store = self._store = wasmtime.Store(engine())
        store.set_limits(memory_size=hard_memory_limit(limits))
        store.set_fuel(self._fuel)
        store.set_epoch_deadline(NEVER)
        report = wasmtime.FuncType([wasmtime.ValType.i32()], [])
        hooks = [wasmtime.Func(store, report, self._enter), wasmtime.Func(store, report, self._leave)]
        gauge = wasmtime.Func(store, wasmtime.FuncType([], [wasmtime.ValType.i64()]), lambda: next(self._readings, 0))
        self._readings: Iterator[int] = iter(())
        self._is_set_up = False
        self._briefer = Briefer(takes_briefs=True)
        self._gate = _exports(store, wasmtime.Module(engine(), GATE), hooks)
        module = wasmtime.Module(engine(), wasm)
        imports = [gauge if wanted.name == "fuel_left" else self._gate[wanted.name] for wanted in module.imports]
        self._exports = _exports(store, module, imports)
        packed = self._exports["foray_profile_names"](store)
        start = packed >> 32
        self._names = self._exports["memory"].read(store, start, start + (packed & LOW_HALF)).decode().splitlines()
        self._stack: list[tuple[str, int]] = []
        self._weight = self._fuel_left = self._spent = 0

    def tick(self, world: bytes, weight: int, readings: list[int]) -> bool:
        """Play a tick that stands for `weight` ticks, and return False if the module trapped.

        With a weight of 0 the tick is not measured. `readings` are what `fuel_left` gave in the match.
        """
        self._readings = iter(readings)
        if not self._is_set_up:
            self._is_set_up = True
            if not self._call("foray_setup", world, 0, FUEL_ALLOWANCE * LOADING_FUEL):
                return False
        return self._call("tick", bytes(self._briefer.text_for(world)), weight, self._fuel)

    def _call(self, export: str, world: bytes, weight: int, fuel: int) -> bool:
        store, exports = self._store, self._exports
        store.set_fuel(fuel)
        self._gate["open"].set_value(store, int(weight > 0))
        self._weight, self._fuel_left = weight, fuel
        self._stack = [(OUTSIDE, self._spent)]
        try:
            address = exports["alloc"](store, len(world))
            exports["memory"].write(store, world, address)
            exports[export](store, address, len(world))
        except wasmtime.Trap:
            return False
        finally:
            while self._stack:
                self._leave(0)
        return True

    def _enter(self, function: int) -> None:
        self._charge()
        self._stack.append((self._names[function], self._spent))
        self.profile.calls[self._names[function]] += self._weight

    def _leave(self, function: int) -> None:
        self._charge()
        name, spent_before = self._stack.pop()
        # A recursive function's inner calls are in the outermost one's total already.
        if all(name != caller for caller, _ in self._stack):
            self.profile.total[name] += self._spent - spent_before

    def _charge(self) -> None:
        """Put the fuel burned since the last report down to the function that was running."""
        left = self._store.get_fuel()
        burned = max(0, self._fuel_left - left - GATE_FUEL) * self._weight
        self._fuel_left = left
        self._spent += burned
        self.profile.own[self._stack[-1][0]] += burned


def _exports(store: wasmtime.Store, module: wasmtime.Module, imports: list[wasmtime.Func]) -> Any:
    return wasmtime.Instance(store, module, imports).exports(store)
