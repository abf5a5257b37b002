"""Bots that are wasm modules: checking one against the contract, and starting it."""

import ctypes
from collections.abc import Callable
from contextlib import suppress
from functools import cached_property, partial
from typing import TYPE_CHECKING, TypeVar

import wasmtime

from foray.files import blaming
from foray.formats.compiled.limits import Limits
from foray.game.basics import Team
from foray.sandbox.addresses import Exports, api, context_address, type_name
from foray.sandbox.compiled.calls import ENDLESS_FUEL, PAGE_BYTES, Handles, WasmCaller
from foray.sandbox.compiled.stopwatch_words import LOADING_WORD
from foray.sandbox.engine import (
    MAX_TABLE_ELEMENTS,
    MAX_TABLES,
    check_machine,
    deep_engine,
    engine,
    hard_memory_limit,
    root_cause,
)
from foray.sandbox.gauge import CHARGE, Gauge
from foray.sandbox.interrupts import run_sides
from foray.sandbox.modules import compile_module
from foray.sandbox.rewriting.exports import MAIN, METER, ROOM, SHALLOW, START
from foray.sandbox.seeding import SEED_WORDS, side_rng_seed
from foray.sandbox.settings import split_settings
from foray.sandbox.side import LoadError, Side, Turn
from foray.sandbox.traps import WASMTIME_TRAP, explain_trap
from foray.sandbox.watchdog import Stopwatch

if TYPE_CHECKING:
    from foray.game.briefs import Briefer
    from foray.sandbox.linking import LinkedSystem

ALLOC_TYPE = "(i32) -> (i32)"
ENTRY_TYPE = "(i32, i32) -> (i64)"
LOG_TYPE = "() -> (i64)"
INITIALIZE_TYPE = "() -> ()"
SEED_TYPE = "(i32, i32) -> ()"
SETUP_TYPE = "(i32, i32) -> ()"

T = TypeVar("T")


class WasmBot:
    """A compiled module, which can play any number of matches. Messages call it `origin`."""

    def __init__(self, wasm: bytes, name: str, origin: str) -> None:
        self.name = name
        self.origin = origin
        wasm, self.settings = split_settings(wasm)
        with blaming(origin):
            self.module, self.engine = compile_module(wasm), engine()
        self.types: dict[str, object] = {export.name: export.type for export in self.module.exports}
        self._signatures: dict[str, str | None] = {}
        self.imports = [(wanted.module, wanted.name or "") for wanted in self.module.imports]
        if METER in self.types:
            self._move_to(deep_engine())

    def signature_of(self, name: str) -> str | None:
        """Reading a type takes many calls into wasmtime, so it is not done again for each match."""
        if name not in self._signatures:
            self._signatures[name] = signature(self.types.get(name))
        return self._signatures[name]

    def recycle_memory(self) -> None:
        """Have its sides take over the wiped memory of earlier ones. Only a few such sides can live at once."""
        from foray.sandbox.recycling import recycling_engine

        if METER not in self.types and (recycling := recycling_engine()) is not None:
            # A module that is too large for the pool stays where it is.
            with suppress(wasmtime.WasmtimeError):
                self._move_to(recycling)

    def _move_to(self, other: wasmtime.Engine) -> None:
        try:
            self.module, self.engine = wasmtime.Module.deserialize(other, self.module.serialize()), other
        except wasmtime.WasmtimeError as error:
            check_machine(error)
            raise

    def start(self, team: Team, rng_seed: int, limits: Limits) -> "WasmSide":
        with blaming(self.origin):
            return WasmSide(self, side_rng_seed(rng_seed, team), limits)


class WasmSide(Side):
    """An instance in a store of its own. Its `handles` are valid for as long as it lives."""

    def __init__(self, bot: WasmBot, rng_seed: int, limits: Limits) -> None:
        types, self._limits = bot.types, limits
        most_pages = _check_contract(bot, limits).limits.max
        store = wasmtime.Store(bot.engine)
        store.set_limits(hard_memory_limit(limits), MAX_TABLE_ELEMENTS, instances=1, tables=MAX_TABLES, memories=1)
        self.stopwatch = self._stopwatch = Stopwatch(store, limits)
        self._system: LinkedSystem | None = None
        exports = self._exports = _instantiate(store, bot.module, self._link(store, bot.imports, rng_seed))
        gauge, system = self.gauge, self._system

        def optional(name: str, expected: str) -> int:
            return exports.address(name) if bot.signature_of(name) == expected else 0

        room = hard_memory_limit(limits) // PAGE_BYTES
        exports.variable(ROOM).set_value(store, wasmtime.Val.i64(room if most_pages is None else min(room, most_pages)))
        self.handles = handles = Handles(
            api=api(),
            context=context_address(store),
            memory=exports.address("memory"),
            alloc=exports.address("alloc"),
            entry=exports.address(limits.entry),
            takes_briefs="foray_briefs" in types and limits.entry == Limits().entry,
            main=optional(MAIN, INITIALIZE_TYPE),
            setup=optional("foray_setup", SETUP_TYPE),
            log=optional("foray_log", LOG_TYPE),
            meter=exports.address(METER) if METER in types else 0,
            gauge=0 if gauge is None else ctypes.addressof(gauge),
            room=exports.address(ROOM),
            stopwatch=ctypes.addressof(self._stopwatch.words),
            shallow=[exports.address(name) for name, alias in SHALLOW.items() if alias in types],
            system=None if system is None else system.handles,
        )
        if gauge is not None:
            gauge.meter = handles.meter
        if system is not None:
            system.use_memory(handles.memory)
        self._caller = WasmCaller(handles, limits)
        initializers = [exports.address(name) for name in (START, "_initialize", MAIN) if name in types]
        seeder = optional("foray_seed", SEED_TYPE)
        words = [rng_seed >> 32 * index & 0xFFFF_FFFF for index in range(SEED_WORDS)] + bot.settings
        initialize = partial(self._caller.initialize, initializers, seeder, words if seeder else [])
        if (initializers or seeder) and (failure := self._run(initialize)):
            if failure.detail.startswith(WASMTIME_TRAP):
                failure, _ = explain_trap(failure.detail, self._run(lambda: self._read_log(True)))
            raise LoadError(f"it does not start: {failure.detail}")

    def _link(self, store: wasmtime.Store, names: list[tuple[str, str]], rng_seed: int) -> list[wasmtime.Func]:
        if not names:
            return []
        # Most bots import nothing, and fewer still make system calls. They start sooner without these modules.
        from foray.sandbox.system.imports import FUEL_LEFT

        gauge = self.gauge = Gauge(store, CHARGE)
        if set(names) == {FUEL_LEFT}:
            return [gauge.function(store)] * len(names)
        from foray.sandbox.linking import LinkedSystem

        self._system = LinkedSystem(store, gauge, names, rng_seed)
        return self._system.functions

    @property
    def loading_fuel(self) -> int:
        fuel: int = self._stopwatch.words[LOADING_WORD]
        return fuel

    def turn(self, world: bytes) -> Turn:
        return self._run(lambda: self._take_turn(world))

    @cached_property
    def _briefer(self) -> "Briefer":
        # The match loop has its own, so a command starts sooner without this.
        from foray.game.briefs import Briefer

        return Briefer(self._caller.handles.takes_briefs)

    def _take_turn(self, world: bytes) -> Turn:
        caller = self._caller
        failure = caller.tick(self._briefer.text_for(world))
        action = b"" if failure else bytes(caller.output())
        log = self._read_log(failure is not None)
        return Turn(action, caller.fuel_used, log, failure, caller.log_bytes_dropped)

    def _read_log(self, has_failed: bool) -> bytes:
        return bytes(self._caller.read_log(has_failed) or b"")

    def _run(self, call: Callable[[], T]) -> T:
        return run_sides(call, [self._stopwatch], self._limits.fuel_per_tick)


def _instantiate(store: wasmtime.Store, module: wasmtime.Module, imports: list[wasmtime.Func]) -> Exports:
    """None of the bot's code runs here. wasmtime burns fuel to fill the memory on some systems, so none is counted."""
    store.set_fuel(ENDLESS_FUEL)
    try:
        return Exports(store, wasmtime.Instance(store, module, imports))
    except (wasmtime.Trap, wasmtime.WasmtimeError) as error:
        error.__traceback__ = None  # wasmtime's frames hold the error, and that cycle would keep the store's memory.
        check_machine(error)
        raise LoadError(f"it does not start: {root_cause(str(error))}") from None


def _check_contract(bot: WasmBot, limits: Limits) -> wasmtime.MemoryType:
    """Check the exports' types, and return the memory's. Calls are unchecked, so the host's safety rests on this."""
    types = bot.types
    memory = types.get("memory")
    if not isinstance(memory, wasmtime.MemoryType):
        raise LoadError("it does not export a memory named `memory`")
    if (size := memory.limits.min * PAGE_BYTES) > limits.max_memory_bytes:
        raise LoadError(f"it starts with {size} bytes of memory, past the cap of {limits.max_memory_bytes}")
    required = [("alloc", ALLOC_TYPE), (limits.entry, ENTRY_TYPE)]
    if "_initialize" in types:
        required.append(("_initialize", INITIALIZE_TYPE))
    if MAIN in types:
        required.append(("_start", INITIALIZE_TYPE))
    for name, expected in required:
        found = bot.signature_of(name)
        if found is None:
            advice = "; a bot is called through `alloc` and its entry point, not run as a program" * ("_start" in types)
            raise LoadError(f"it does not export a function named `{name}`{advice}")
        if found != expected:
            raise LoadError(f"its `{name}` has the type {found}, and must have {expected}")
    return memory


def signature(export: object) -> str | None:
    """The type of an export as text, if it is a function."""
    if not isinstance(export, wasmtime.FuncType):
        return None
    return f"({', '.join(map(type_name, export.params))}) -> ({', '.join(map(type_name, export.results))})"
