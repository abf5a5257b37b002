"""One tick of a wasm bot, through wasmtime's C API. It is typed Python, compiled into the match loop."""

from dataclasses import dataclass

from foray.formats.compiled.failure import Failure, Reason
from foray.formats.compiled.limits import Limits
from foray.typed import unsigned_shift_right
from foray.typed.foreign import address_of, call_foreign, copy_to, load_word, store_word, view_at

LOG_FUEL = 1_000
LOG_FUEL_AFTER_FAILURE = 1_000_000
LOW_HALF = 0xFFFFFFFF
VALUE_BYTES = 16
"""The size and alignment of a wasmtime_val_raw_t."""


@dataclass(frozen=True, slots=True)
class Api:
    """The addresses of the C functions of these names."""

    wasmtime_func_call_unchecked: int
    wasmtime_context_set_fuel: int
    wasmtime_context_get_fuel: int
    wasmtime_memory_data: int
    wasmtime_memory_data_size: int
    wasmtime_error_message: int
    wasmtime_error_delete: int
    wasm_trap_message: int
    wasm_trap_delete: int
    wasm_byte_vec_delete: int


@dataclass(frozen=True, slots=True)
class Handles:
    """The addresses that the C API takes for an instance whose exports have the right types. `log` may be 0."""

    api: Api
    context: int
    memory: int
    alloc: int
    entry: int
    log: int


class WasmCaller:
    """Calls one instance. Whoever made the handles must keep the instance alive."""

    def __init__(self, handles: Handles, limits: Limits) -> None:
        self.handles = handles
        self.api = handles.api
        self.limits = limits
        # Room for the two values of a call, and then for the two words that the C API answers in.
        self.scratch = bytearray(4 * VALUE_BYTES)
        self.values = (address_of(self.scratch) + VALUE_BYTES - 1) // VALUE_BYTES * VALUE_BYTES
        self.answer = self.values + 2 * VALUE_BYTES
        self.memory_size = 0
        self.output_start = 0
        self.output_size = 0
        self.fuel_used = 0
        self.trap_message = b""
        """wasmtime's words for the last trap."""

    def tick(self, world: bytearray) -> Failure | None:
        """Show the bot a world. Unless it fails, `output()` is its answer."""
        self._refuel(self.limits.fuel_per_tick)
        failure = self._exchange(world)
        call_foreign(self.api.wasmtime_context_get_fuel, self.handles.context, self.answer)
        self.fuel_used = self.limits.fuel_per_tick - load_word(self.answer)
        return failure

    def read_log(self, has_failed: bool) -> bool:
        """Ask what the bot printed. If there is anything, it is `output()`."""
        if not self.handles.log:
            return False
        self._refuel(LOG_FUEL_AFTER_FAILURE if has_failed else LOG_FUEL)
        return self._call(self.handles.log, 1) and self._take_output() and self.output_size > 0

    def output(self) -> memoryview:
        """The region that the last call returned, which must not be empty. It is valid until the next call."""
        return view_at(self._memory_start() + self.output_start, self.output_size)

    def _exchange(self, world: bytearray) -> Failure | None:
        store_word(self.values, len(world))
        if not self._call(self.handles.alloc, 1):
            return self._failure()
        start = load_word(self.values) & LOW_HALF
        if start + len(world) > self.memory_size:
            return Failure(Reason.TRAP, f"alloc returned {self._outside(start, len(world))}")
        copy_to(self._memory_start() + start, world)
        store_word(self.values, start)
        store_word(self.values + VALUE_BYTES, len(world))
        if not self._call(self.handles.entry, 2):
            return self._failure()
        if not self._take_output():
            return Failure(Reason.INVALID_ACTION, f"the action is {self._outside(self.output_start, self.output_size)}")
        if self.output_size == 0:
            return Failure(Reason.INVALID_ACTION, "the action is empty")
        return None

    def _call(self, function: int, value_count: int) -> bool:
        """Whether the function returned, with its memory within the cap."""
        api, context = self.api, self.handles.context
        store_word(self.answer, 0)
        error = call_foreign(api.wasmtime_func_call_unchecked, context, function, self.values, value_count, self.answer)
        trap = load_word(self.answer)
        if error:
            self._keep_message(error, api.wasmtime_error_message, api.wasmtime_error_delete)
        if trap:
            self._keep_message(trap, api.wasm_trap_message, api.wasm_trap_delete)
        self.memory_size = call_foreign(api.wasmtime_memory_data_size, context, self.handles.memory)
        return not error and not trap and self.memory_size <= self.limits.max_memory_bytes

    def _keep_message(self, fault: int, describe: int, delete: int) -> None:
        call_foreign(describe, fault, self.answer)
        self.trap_message = bytes(view_at(load_word(self.answer + 8), load_word(self.answer)))
        call_foreign(self.api.wasm_byte_vec_delete, self.answer)
        call_foreign(delete, fault)

    def _failure(self) -> Failure:
        """Why `_call` said no. The detail of a trap is the whole of wasmtime's message."""
        cap = self.limits.max_memory_bytes
        if self.memory_size > cap:
            return Failure(Reason.MEMORY, f"its memory grew to {self.memory_size} bytes, past the cap of {cap}")
        return Failure(Reason.TRAP, self.trap_message.decode())

    def _take_output(self) -> bool:
        """Unpack the region that a call returned, and say whether it lies within the memory."""
        packed = load_word(self.values)
        self.output_start, self.output_size = unsigned_shift_right(packed, 32), packed & LOW_HALF
        return self.output_start + self.output_size <= self.memory_size

    def _outside(self, start: int, size: int) -> str:
        return f"{size} bytes at address {start}, outside its memory of {self.memory_size} bytes"

    def _refuel(self, fuel: int) -> None:
        call_foreign(self.api.wasmtime_context_set_fuel, self.handles.context, fuel)

    def _memory_start(self) -> int:
        return call_foreign(self.api.wasmtime_memory_data, self.handles.context, self.handles.memory)
