"""One running copy of the interpreter."""

import ctypes
import json
from collections.abc import Callable
from typing import TypeVar

import wasmtime
from wasmtime import _ffi as ffi
from wasmtime.component import Linker

from foray.errors import MachineError
from foray.formats.compiled.limits import Limits
from foray.sandbox.addresses import api, context_address
from foray.sandbox.compiled.calls import Handles
from foray.sandbox.compiled.interpreter_calls import SLICE_FUEL, InterpreterCaller
from foray.sandbox.cpython.core import Core
from foray.sandbox.cpython.interpreter import engine, interpreter
from foray.sandbox.engine import check_machine, root_cause
from foray.sandbox.gauge import Gauge
from foray.sandbox.side import LoadError
from foray.sandbox.watchdog import Stopwatch, watched

EXPORTS = ("reserve", "load", "setup", "tick", "explain")
STARTING_FUEL = 2_000_000_000

T = TypeVar("T")


class Instance:
    """A copy of the interpreter in a store of its own."""

    def __init__(self, limits: Limits) -> None:
        component = interpreter()
        self._limits = limits
        self._store = wasmtime.Store(engine())
        # Memory cannot grow past the cap, so the bot gets a MemoryError, which it may catch.
        self._store.set_limits(memory_size=limits.max_memory_bytes)
        self._store.set_fuel(STARTING_FUEL)
        # Python's own work for a reading outweighs the host's, so nothing more is charged.
        self.gauge, linker = Gauge(self._store, charge=0), Linker(engine())
        self.gauge.define(linker, b"fuel-left")
        try:
            instance = linker.instantiate(self._store, component)
        except wasmtime.WasmtimeError as error:
            cap, cause = limits.max_memory_bytes, root_cause(str(error))
            if "exceeds memory limits" in cause:
                raise LoadError(f"Python cannot start with {cap:,} bytes of memory: {cause}") from None
            # None of the bot's code has run yet.
            raise MachineError(f"this machine has too little memory left to start Python: {cause}") from None
        self._exports = {name: instance.get_func(self._store, name) for name in EXPORTS}
        ffi.wasmtime_context_fuel_async_yield_interval(self._store._context(), SLICE_FUEL)
        self._core = Core(self._store, instance._instance.store_id)
        self._last_words = 0
        self.stopwatch = Stopwatch(self._store, limits)
        parts = ctypes.addressof(self.stopwatch.words), self.address("tick"), self.address("setup")
        self.handles = Handles(api(), context_address(self._store), *parts, shallow=[], is_interpreter=True)
        self.caller = InterpreterCaller(self.handles, limits)

    def address(self, export: str) -> int:
        function = self._exports[export]
        assert function is not None
        return ctypes.addressof(function._func)

    def run(self, call: Callable[[], T]) -> T:
        """Use `caller`, under the watchdog. It comes back to Python after every slice, so Ctrl-C needs no thread."""
        return watched(call, [self.stopwatch])

    def ask(self, export: str, text: str, fuel: int) -> str | None:
        """Call an export that is not on the bot's account. It gives None if that fails."""
        if failure := self.run(lambda: self.caller.call(self.address(export), bytearray(text.encode()), fuel)):
            check_machine(failure.detail)
            return None
        return self.caller.reply.decode()

    def give_files(self, files: dict[str, bytes]) -> None:
        """Put a bot's files into the interpreter's memory. No code of the bot has run yet, so the reply is trusted."""
        sizes = json.dumps({name: len(data) for name, data in files.items()})
        if (reply := self.ask("reserve", sizes, STARTING_FUEL)) is None:
            raise LoadError(f"its files, of {sum(map(len, files.values())):,} bytes, do not fit in its memory")
        self._last_words, *addresses = map(int, reply.split())
        for address, data in zip(addresses, files.values(), strict=True):
            if data:
                self._core.fill_bytes(address, data)

    def last_words(self, fuel: int, limit: int) -> bytes:
        """After a call has run out of fuel, ask Python about it. That fails if it was stopped at an awkward moment."""
        # wasmtime runs nothing more in a store that has trapped, so a copy answers.
        copy = Instance(self._limits)
        try:
            copy._core.become(self._core)
        except wasmtime.WasmtimeError as error:
            raise MachineError(
                f"this machine has too little memory left to run a bot: {root_cause(str(error))}"
            ) from None
        address = copy._core.call(self._last_words, fuel)
        return copy._core.read_bytes(address, limit) if address else b""
