"""Bots that are wasm modules: checking one against the contract, and starting it."""

import wasmtime

from foray.files import blaming
from foray.formats.compiled.limits import Limits
from foray.game.basics import Team
from foray.sandbox.addresses import handles_of, type_name
from foray.sandbox.compiled.calls import WasmCaller
from foray.sandbox.engine import new_store, root_cause
from foray.sandbox.interrupts import interruptibly
from foray.sandbox.modules import compile_module
from foray.sandbox.side import LoadError, Side, Turn

PAGE_BYTES = 65_536
ALLOC_TYPE = "(i32) -> (i32)"
ENTRY_TYPE = "(i32, i32) -> (i64)"
LOG_TYPE = "() -> (i64)"
INITIALIZE_TYPE = "() -> ()"


class WasmBot:
    """A compiled module, which can play any number of matches. Messages call it `origin`."""

    def __init__(self, wasm: bytes, name: str, origin: str) -> None:
        self.name = name
        self.origin = origin
        with blaming(origin):
            self.module = compile_module(wasm)

    def start(self, team: Team, rng_seed: int, limits: Limits) -> "WasmSide":
        with blaming(self.origin):
            return WasmSide(self.module, limits)


class WasmSide(Side):
    """An instance in a store of its own. The match loop calls it through `handles`, for as long as this lives."""

    def __init__(self, module: wasmtime.Module, limits: Limits) -> None:
        types: dict[str, object] = {export.name: export.type for export in module.exports}
        _check_contract(module, types, limits)
        self._store = new_store(limits)
        try:
            exports = interruptibly(lambda: self._instantiate(module), limits.fuel_per_tick)
        except (wasmtime.Trap, wasmtime.WasmtimeError) as error:
            raise LoadError(f"it does not start: {root_cause(str(error))}") from None
        self.loading_fuel = limits.fuel_per_tick - self._store.get_fuel()

        memory, alloc, entry = exports["memory"], exports["alloc"], exports[limits.entry]
        log = exports["foray_log"] if signature(types.get("foray_log")) == LOG_TYPE else None
        assert isinstance(memory, wasmtime.Memory) and isinstance(log, wasmtime.Func | None)
        assert isinstance(alloc, wasmtime.Func) and isinstance(entry, wasmtime.Func)
        _check_memory(memory.data_len(self._store), limits)
        self._exports = memory, alloc, entry, log
        self.handles = handles = handles_of(self._store, *self._exports)
        self._caller = WasmCaller(handles, limits)

    def turn(self, world: bytes) -> Turn:
        caller = self._caller
        failure = caller.tick(bytearray(world))
        action = b"" if failure else bytes(caller.output())
        log = bytes(caller.output()) if caller.read_log(failure is not None) else b""
        return Turn(action, caller.fuel_used, log, failure)

    def _instantiate(self, module: wasmtime.Module) -> dict[str, object]:
        exports = dict[str, object](wasmtime.Instance(self._store, module, []).exports(self._store))
        initialize = exports.get("_initialize")
        if isinstance(initialize, wasmtime.Func):
            initialize(self._store)
        return exports


def _check_contract(module: wasmtime.Module, types: dict[str, object], limits: Limits) -> None:
    """The calls to come are unchecked, so the host's safety rests on these types."""
    if imports := module.imports:
        raise LoadError(f"it imports {imports[0].module}.{imports[0].name}, and a bot may import nothing")
    memory = types.get("memory")
    if not isinstance(memory, wasmtime.MemoryType):
        raise LoadError("it does not export a memory named `memory`")
    _check_memory(memory.limits.min * PAGE_BYTES, limits)
    required = [("alloc", ALLOC_TYPE), (limits.entry, ENTRY_TYPE)]
    if "_initialize" in types:
        required.append(("_initialize", INITIALIZE_TYPE))
    for name, expected in required:
        found = signature(types.get(name))
        if found is None:
            raise LoadError(f"it does not export a function named `{name}`")
        if found != expected:
            raise LoadError(f"its `{name}` has the type {found}, and must have {expected}")


def _check_memory(size: int, limits: Limits) -> None:
    if size > limits.max_memory_bytes:
        raise LoadError(f"it starts with {size} bytes of memory, past the cap of {limits.max_memory_bytes}")


def signature(export: object) -> str | None:
    """The type of an export as text, if it is a function."""
    if not isinstance(export, wasmtime.FuncType):
        return None
    return f"({', '.join(map(type_name, export.params))}) -> ({', '.join(map(type_name, export.results))})"
