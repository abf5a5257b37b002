"""One running copy of the interpreter, and calls into it."""

import json
from ctypes import POINTER, byref, pointer
from time import thread_time

import wasmtime
from wasmtime import _ffi as ffi
from wasmtime.component import Linker, String

from foray.errors import MachineError
from foray.formats.compiled.limits import Limits
from foray.sandbox.cpython.core import Core
from foray.sandbox.cpython.interpreter import engine, interpreter
from foray.sandbox.engine import check_machine, root_cause
from foray.sandbox.gauge import Gauge
from foray.sandbox.processor_time import TimeAccount
from foray.sandbox.side import LoadError

EXPORTS = ("reserve", "load", "setup", "tick", "explain")
STARTING_FUEL = 2_000_000_000
SLICE_FUEL = 20_000_000
"""A call returns to Python after each slice of this much fuel, so that Ctrl-C or the limit on time can stop it."""


class Stopped(Exception):
    """A call trapped, ran out of fuel, or returned something that is not text."""


class OutOfTime(Exception):
    """The calls so far have taken processor time that is out of all proportion to their fuel."""


class Instance:
    """A copy of the interpreter in a store of its own."""

    def __init__(self, limits: Limits) -> None:
        component = interpreter()
        self.fuel_used = 0
        """The fuel that the last call used."""
        self._limits = limits
        self._time = TimeAccount(limits)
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

    def give_files(self, files: dict[str, bytes]) -> None:
        """Put a bot's files into the interpreter's memory. No code of the bot has run yet, so the reply is trusted."""
        sizes = json.dumps({name: len(data) for name, data in files.items()})
        try:
            self._last_words, *addresses = map(int, self.call("reserve", STARTING_FUEL, sizes).split())
        except Stopped:
            raise LoadError(
                f"its files, of {sum(map(len, files.values())):,} bytes, do not fit in its memory"
            ) from None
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

    def call(self, export: str, fuel: int, text: str | None = None) -> str:
        """Call an export on wasmtime's own large stack, which only its asynchronous C API offers."""
        function = self._exports[export]
        assert function is not None
        argument, result = ffi.wasmtime_component_val_t(), ffi.wasmtime_component_val_t()
        error = POINTER(ffi.wasmtime_error_t)()
        if text is not None:
            String().convert_to_c(self._store, text, pointer(argument))
        self._store.set_fuel(fuel)
        future = ffi.wasmtime_component_func_call_async(
            byref(function._func), self._store._context(), argument, int(text is not None), result, 1, byref(error)
        )
        try:
            slices = self._run(future)
        finally:
            ffi.wasmtime_call_future_delete(future)
            ffi.wasmtime_component_val_delete(argument)
            self.fuel_used = fuel - self._store.get_fuel()
        self._time.earn(max(self.fuel_used - slices * SLICE_FUEL, 0), calls=1)
        if error:
            failure = wasmtime.WasmtimeError._from_ptr(error)
            check_machine(failure)
            raise Stopped(root_cause(str(failure)))
        # wasmtime's binding cannot convert an empty string.
        reply = str(String().convert_from_c(result)) if result.of.string.size else ""
        # Fuel is checked only now and then, so a call can end a little after it has run out.
        if self.fuel_used == fuel:
            raise Stopped("all fuel consumed")
        if self._time.is_overdrawn():
            raise OutOfTime
        return reply

    def _run(self, future: object) -> int:
        """Run a call to its end, and return the number of whole slices, for which time has been earned."""
        slices = 0
        while True:
            started = thread_time()
            is_over = ffi.wasmtime_call_future_poll(future)
            self._time.spend(thread_time() - started)
            if is_over:
                return slices
            slices += 1
            self._time.earn(SLICE_FUEL, calls=0)
            if self._time.is_overdrawn():
                raise OutOfTime
