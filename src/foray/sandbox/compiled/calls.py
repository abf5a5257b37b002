"""Calling a wasm bot through wasmtime's C API. It is typed Python, and is compiled into the match loop."""

from dataclasses import dataclass

from foray.formats.compiled.failure import Failure, Reason, out_of_time
from foray.formats.compiled.limits import LOADING_FUEL, MAX_ACTION_BYTES, Limits
from foray.sandbox.compiled.stopwatch_words import LOADING_WORD, OVERDUE_WORD, add_to, end_call, read, start_call
from foray.sandbox.system.compiled.link import SystemHandles, SystemLink
from foray.typed import seldom_called, unchecked, unsigned_shift_right
from foray.typed.foreign import address_of, call_foreign, copy_to, load_word, store_word, view_at

PAGE_BYTES = 65_536
LOG_FUEL = 1_000
FREE_LOG_FUEL = 100
"""Enough to hand over a log. Any more is counted, or a bot could do its thinking there."""
LOG_FUEL_AFTER_FAILURE = 1_000_000
FREE_ACTION_BYTES = 1_024
"""Each further byte of an action costs one fuel, because the host has to read it."""
ENDLESS_FUEL = 1 << 59
SURCHARGE = 100
"""The fuel that is added to each dear instruction, such as `memory.grow`, apart from the few that its call costs."""

MAX_STACK_SLOTS = 1 << 23
DEPTH_BITS = 26
"""The low bits of a deep module's meter are the slots in use. The others are the fuel spent on counting them."""
COUNTING_ALLOWANCE = 8
"""Counting costs 14 fuel a call, and a call costs the bot at least 2, so it needs at most this many times its fuel."""
STACK_EXHAUSTED = "wasm trap: call stack exhausted"
INTERRUPTED = "wasm trap: interrupt"
CLEAN_EXIT = "it exited with status 0"

LOW_HALF = 0xFFFFFFFF
RAW_VALUE_BYTES = 16
"""The size and alignment of a wasmtime_val_raw_t."""
TYPED_VALUE_BYTES = 32
"""The size of a wasmtime_val_t, which has its kind in the first word and its value in the second."""
I32_KIND = 0
I64_KIND = 1


@dataclass(frozen=True, slots=True)
class Api:
    """The addresses of the C functions of these names."""

    wasmtime_func_call_unchecked: int
    wasmtime_func_call_async: int
    wasmtime_component_func_call_async: int
    wasmtime_component_val_delete: int
    wasmtime_call_future_poll: int
    wasmtime_call_future_delete: int
    wasmtime_context_set_fuel: int
    wasmtime_context_get_fuel: int
    wasmtime_global_get: int
    wasmtime_global_set: int
    wasmtime_memory_data: int
    wasmtime_memory_data_size: int
    wasmtime_error_message: int
    wasmtime_error_delete: int
    wasm_trap_message: int
    wasm_trap_delete: int
    wasm_byte_vec_delete: int


@dataclass(frozen=True, slots=True)
class Handles:
    """The addresses of an instance's parts, whose types have been checked. A part that it lacks is 0."""

    api: Api
    context: int
    stopwatch: int
    entry: int
    setup: int
    shallow: list[int]
    """The functions of a deep module that do not need the deep stack, which is slower to call on."""
    is_interpreter: bool = False
    """If so, its two functions are a component's, and it has none of the parts below."""
    takes_briefs: bool = False
    memory: int = 0
    alloc: int = 0
    main: int = 0
    log: int = 0
    meter: int = 0
    gauge: int = 0
    """Its first word is how much more fuel the store has been given than the bot may burn."""
    room: int = 0
    system: SystemHandles | None = None


class WasmCaller:
    """Calls one instance, which whoever made the handles must keep alive. A fault of the machine is a MemoryError."""

    def __init__(self, handles: Handles, limits: Limits) -> None:
        self.handles = handles
        self.api = handles.api
        self.limits = limits
        # Room for two raw values, two words that the C API answers in, and three typed values.
        self.scratch = bytearray(4 * RAW_VALUE_BYTES + 3 * TYPED_VALUE_BYTES)
        self.values = (address_of(self.scratch) + RAW_VALUE_BYTES - 1) // RAW_VALUE_BYTES * RAW_VALUE_BYTES
        self.answer = self.values + 2 * RAW_VALUE_BYTES
        self.typed_values = self.answer + RAW_VALUE_BYTES
        self.memory_start = 0
        self.memory_size = 0
        self.refused_size = 0
        self.output_start = 0
        self.output_size = 0
        self.fuel_given = 0
        self.fuel_left = 0
        self.fuel_used = 0
        self.has_log = handles.log != 0
        self.needs_setup = handles.setup != 0
        self.trap_message = ""
        self.system = None if handles.system is None else SystemLink(handles.system)
        self.system_cause = ""
        """Why a system call made the last trap, if one did."""
        self.log_bytes_dropped = 0
        """How many bytes were left out of the log that was last read."""

    def initialize(self, functions: list[int], seeder: int, seed_words: list[int]) -> Failure | None:
        """Call functions that take and give nothing, then `seeder` with each word.

        They share one tick's fuel. A module that makes system calls has a runtime to start, and gets that for loading.
        """
        self._begin(self.limits.fuel_per_tick if self.system is None else LOADING_FUEL)
        has_returned = all(self._call(function, 0, 0) or self._has_left_main(function) for function in functions)
        for index, word in enumerate(seed_words):
            store_word(self.values, index)
            store_word(self.values + RAW_VALUE_BYTES, word)
            has_returned = has_returned and self._call(seeder, 2, 0)
        failure = None if has_returned else self._failure()
        if self.system is not None:
            return self._within_loading_fuel(failure, LOADING_FUEL)
        failure = self._within_fuel(failure, self._end())
        add_to(self.handles.stopwatch, LOADING_WORD, self.fuel_used)
        return failure

    @unchecked
    def tick(self, world: bytearray) -> Failure | None:
        """Show the bot a world. Unless it fails, `output()` is its answer."""
        if self.needs_setup:
            self.needs_setup = False
            if (early_failure := self._set_up(world)) is not None:
                return early_failure
        if (system := self.system) is not None:
            system.start_tick(world, min(self.limits.fuel_per_tick, ENDLESS_FUEL))
        self._begin(self.limits.fuel_per_tick)
        failure = self._exchange(world)
        fuel = self._end()
        if failure is None and FREE_ACTION_BYTES < self.output_size <= MAX_ACTION_BYTES:
            fuel += self.output_size - FREE_ACTION_BYTES
        return self._within_fuel(failure, fuel)

    def read_log(self, has_failed: bool) -> memoryview | None:
        """Ask what the bot printed, which may add to `fuel_used`. The answer is valid until the next call."""
        has_own = self._call_own_log(has_failed)
        if (system := self.system) is None:
            return self.output() if has_own else None
        start, size = (self.memory_start + self.output_start, self.output_size) if has_own else (0, 0)
        self.log_bytes_dropped = system.end_log(start, size)
        return system.take_log()

    def _call_own_log(self, has_failed: bool) -> bool:
        """Call `foray_log`. If it gives anything, that is `output()`."""
        if not (self.has_log or (has_failed and self.handles.log != 0)):
            return False
        limit = LOG_FUEL_AFTER_FAILURE if has_failed else LOG_FUEL
        self._begin(limit)
        has_returned = self._call(self.handles.log, 0, 1)
        fuel = self._end()
        if not has_returned or fuel > limit:
            # wasmtime does not say how much a call burned past its fuel, or just before a trap, so assume the worst.
            self.has_log = False
            if not has_failed:
                self.fuel_used = self.limits.fuel_per_tick
            return False
        if fuel > FREE_LOG_FUEL and not has_failed:
            self.fuel_used = min(self.fuel_used + fuel - FREE_LOG_FUEL, self.limits.fuel_per_tick)
        return self._take_output() and self.output_size > 0

    @unchecked
    def output(self) -> memoryview:
        """The region that the last call returned, which must not be empty. It is valid until the next call."""
        return view_at(self.memory_start + self.output_start, self.output_size)

    @seldom_called
    def _set_up(self, world: bytearray) -> Failure | None:
        allowed = LOADING_FUEL
        if self.system is not None:
            allowed -= read(self.handles.stopwatch, LOADING_WORD)
        self._begin(allowed)
        return self._within_loading_fuel(self._show(world, self.handles.setup, 0), allowed)

    def _within_loading_fuel(self, failure: Failure | None, allowed: int) -> Failure | None:
        fuel = self._end()
        add_to(self.handles.stopwatch, LOADING_WORD, min(fuel, allowed))
        self.fuel_used = 0
        if fuel > allowed and self.memory_size <= self.limits.max_memory_bytes:
            return Failure(Reason.FUEL, f"it used up the {LOADING_FUEL:,} fuel for loading")
        return failure

    def _has_left_main(self, function: int) -> bool:
        """Whether the call that trapped was a command's `main`, which some runtimes end by exiting."""
        is_clean = function == self.handles.main and self.system_cause == CLEAN_EXIT
        return is_clean and self.memory_size <= self.limits.max_memory_bytes

    @unchecked
    def _show(self, world: bytearray, function: int, results: int) -> Failure | None:
        store_word(self.values, len(world))
        if not self._call(self.handles.alloc, 1, 1):
            return self._failure()
        start = load_word(self.values) & LOW_HALF
        if start + len(world) > self.memory_size:
            return Failure(Reason.TRAP, f"alloc returned {self._outside(start, len(world))}")
        copy_to(self.memory_start + start, world)
        store_word(self.values, start)
        store_word(self.values + RAW_VALUE_BYTES, len(world))
        return None if self._call(function, 2, results) else self._failure()

    def _exchange(self, world: bytearray) -> Failure | None:
        if (failure := self._show(world, self.handles.entry, 1)) is not None:
            return failure
        if not self._take_output():
            return Failure(Reason.INVALID_ACTION, f"the action is {self._outside(self.output_start, self.output_size)}")
        if self.output_size == 0:
            return Failure(Reason.INVALID_ACTION, "the action is empty")
        return None

    @unchecked
    def _begin(self, fuel: int) -> None:
        handles = self.handles
        allowed = min(fuel, ENDLESS_FUEL)
        self.fuel_given = allowed + 1
        if handles.meter:
            self.fuel_given *= COUNTING_ALLOWANCE
            store_word(self.typed_values, I64_KIND)
            store_word(self.typed_values + 8, 0)
            call_foreign(self.api.wasmtime_global_set, handles.context, handles.meter, self.typed_values)
        call_foreign(self.api.wasmtime_context_set_fuel, handles.context, self.fuel_given)
        self.fuel_left = self.fuel_given
        if handles.gauge:
            store_word(handles.gauge, self.fuel_given - allowed)
        start_call(handles.stopwatch, allowed)

    @unchecked
    def _end(self) -> int:
        """The fuel that the bot has burned since `_begin`. If it ran out, that is more than it was allowed."""
        fuel = self.fuel_given - self.fuel_left
        if self.handles.meter and self.fuel_left > 0:
            fuel = max(0, fuel - unsigned_shift_right(self._global(self.handles.meter), DEPTH_BITS))
        end_call(self.handles.stopwatch, fuel)
        return fuel

    def _within_fuel(self, failure: Failure | None, fuel: int) -> Failure | None:
        """wasmtime looks at the fuel only as a loop or a function starts, so a call can run out and still return."""
        limit = self.limits.fuel_per_tick
        self.fuel_used = min(fuel, limit)
        if fuel > limit and self.memory_size <= self.limits.max_memory_bytes:
            return Failure(Reason.FUEL, f"it used up the {limit:,} fuel of one tick")
        return failure

    @unchecked
    def _call(self, function: int, parameters: int, results: int) -> bool:
        """Call a function of `values`, and say whether it returned with its memory within the cap."""
        api, context = self.api, self.handles.context
        store_word(self.answer, 0)
        if self.handles.meter and function not in self.handles.shallow:
            error = self._call_on_deep_stack(function, parameters, results)
        else:
            count = max(parameters, results)
            error = call_foreign(api.wasmtime_func_call_unchecked, context, function, self.values, count, self.answer)
        trap = load_word(self.answer)
        if error or trap:
            self._take_fault(error, trap)
        call_foreign(api.wasmtime_context_get_fuel, context, self.answer)
        had, self.fuel_left = self.fuel_left, load_word(self.answer)
        # Measuring is slow, and a call that burned little, as most of `alloc` do, cannot have grown the memory.
        # The fuel tells nothing after a trap, or once it has run out.
        if trap or self.fuel_left <= max(0, had - SURCHARGE) or self.memory_size == 0:
            self._measure_memory()
        return not trap and self.memory_size <= self.limits.max_memory_bytes

    @seldom_called
    def _measure_memory(self) -> None:
        api, context = self.api, self.handles.context
        size = call_foreign(api.wasmtime_memory_data_size, context, self.handles.memory)
        if size != self.memory_size:  # A memory can move only as it grows.
            self.memory_start = call_foreign(api.wasmtime_memory_data, context, self.handles.memory)
        self.memory_size = max(size, self.refused_size)

    @seldom_called
    def _call_on_deep_stack(self, function: int, parameters: int, results: int) -> int:
        """wasmtime runs an asynchronous call on a stack of its own, which can be far larger than a thread's."""
        api, context, given = self.api, self.handles.context, self.typed_values
        taken, trap, error = given + 2 * TYPED_VALUE_BYTES, self.answer, self.answer + 8
        for index in range(parameters):
            store_word(given + index * TYPED_VALUE_BYTES, I32_KIND)
            store_word(given + index * TYPED_VALUE_BYTES + 8, load_word(self.values + index * RAW_VALUE_BYTES))
        store_word(error, 0)
        future = call_foreign(
            api.wasmtime_func_call_async, context, function, given, parameters, taken, results, trap, error
        )
        # Nothing makes the call wait, so one poll runs it to its end.
        call_foreign(api.wasmtime_call_future_poll, future)
        call_foreign(api.wasmtime_call_future_delete, future)
        store_word(self.values, load_word(taken + 8))
        return load_word(error)

    @seldom_called
    def _take_fault(self, error: int, trap: int) -> None:
        """Whatever the bot does wrong is a trap. An error means that wasmtime could not get what it needs."""
        api = self.api
        if error:
            call_foreign(api.wasmtime_error_delete, error)
            raise MemoryError("wasmtime could not make the call")
        call_foreign(api.wasm_trap_message, trap, self.answer)
        self.trap_message = bytes(view_at(load_word(self.answer + 8), load_word(self.answer))).decode()
        call_foreign(api.wasm_byte_vec_delete, self.answer)
        call_foreign(api.wasm_trap_delete, trap)
        if (system := self.system) is not None:
            self.system_cause = system.take_cause()
        # A size past the cap forfeits whether or not the machine had it, so a bot cannot undo a loss by asking for one.
        self.refused_size = max(0, -self._global(self.handles.room)) * PAGE_BYTES
        if 0 < self.refused_size <= self.limits.max_memory_bytes:
            raise MemoryError("the machine refused memory that the bot may have")
        # The backtrace comes before the cause, and a bot chooses the names in it.
        if INTERRUPTED in self.trap_message.rpartition("Caused by:")[2] and not self._is_overdue():
            raise RuntimeError("the bot was interrupted, and cannot go on")

    def _is_overdue(self) -> bool:
        return read(self.handles.stopwatch, OVERDUE_WORD) != 0

    @seldom_called
    def _failure(self) -> Failure:
        """Why `_call` said no. The detail of a trap is wasmtime's message, and then any better cause."""
        cap, meter = self.limits.max_memory_bytes, self.handles.meter
        if self.memory_size > cap:
            return Failure(Reason.MEMORY, f"its memory grew to {self.memory_size} bytes, past the cap of {cap}")
        if self._is_overdue():
            return out_of_time()
        if meter and self._global(meter) & ((1 << DEPTH_BITS) - 1) > MAX_STACK_SLOTS:
            return Failure(Reason.TRAP, f"{self.trap_message}\n{STACK_EXHAUSTED}")
        return Failure(Reason.TRAP, f"{self.trap_message}\n{self.system_cause}")

    @unchecked
    def _take_output(self) -> bool:
        """Unpack the region that a call returned, and say whether it lies within the memory."""
        packed = load_word(self.values)
        self.output_start, self.output_size = unsigned_shift_right(packed, 32), packed & LOW_HALF
        return self.output_start + self.output_size <= self.memory_size

    @seldom_called
    def _outside(self, start: int, size: int) -> str:
        return f"{size} bytes at address {start}, outside its memory of {self.memory_size} bytes"

    def _global(self, address: int) -> int:
        call_foreign(self.api.wasmtime_global_get, self.handles.context, address, self.typed_values)
        return load_word(self.typed_values + 8)
