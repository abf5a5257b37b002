"""Calling a plain bot's interpreter through wasmtime's C API. It is typed Python, and is compiled into the match loop.

The bot can change anything inside its interpreter, so no reply is trusted. `cpython/inside/app.py` writes them.
"""

from foray.formats.compiled.failure import Failure, Reason, out_of_time
from foray.formats.compiled.limits import LOADING_FUEL, MAX_LOG_BYTES_PER_TICK, Limits
from foray.sandbox.compiled.calls import Handles
from foray.sandbox.compiled.stopwatch_words import (
    LOADING_WORD,
    OVERDUE_WORD,
    STOPPED_WORD,
    add_to,
    end_call,
    read,
    start_call,
)
from foray.sandbox.compiled.world_changes import WorldChanges
from foray.typed.foreign import address_of, call_foreign, load_word, store_word, view_at

SLICE_FUEL = 20_000_000
"""A call pauses after each slice of this much fuel, so that Ctrl-C or the limit on time can stop it."""
VALUE_BYTES = 32
"""The size of a wasmtime_component_val_t. A string has its kind, its size and its address in the first three words."""
STRING_KIND = 12
NEW_LINE, ZERO, OPEN_OBJECT = 0x0A, 0x30, 0x7B
MAX_LINE_BYTES = 128
MAX_COUNT_DIGITS = 10

# A failure's detail is one of these until `PythonSide.explain` has looked into it.
REFUSED = "the interpreter answered: "
STOPPED = "wasmtime said: "


class InterpreterCaller:
    """Calls one interpreter, which whoever made the handles must keep alive. A seat uses it as it does a WasmCaller."""

    def __init__(self, handles: Handles, limits: Limits) -> None:
        self.handles = handles
        self.limits = limits
        self.changes = WorldChanges()
        # Room for an argument, a result, and three words that the C API answers in.
        self.scratch = bytearray(3 * VALUE_BYTES)
        self.needs_setup = True
        self.reply = b""
        self.fuel_used = 0
        self.output_size = 0
        self.log = bytearray()
        self.log_bytes_dropped = 0

    def tick(self, world: bytearray) -> Failure | None:
        """Show the bot a world. Unless it fails, `output()` is its answer."""
        if self.needs_setup:
            self.needs_setup = False
            if (failure := self.prepare(self.handles.setup, self.changes.message(world))) is not None:
                return failure
        limit = self.limits.fuel_per_tick
        failure = self._ask(self.handles.entry, self.changes.message(world), limit)
        if self.fuel_used == limit:
            return Failure(Reason.FUEL, f"it used up the {limit:,} fuel of one tick")
        if failure is None and (self.output_size == 0 or self.reply[0] != OPEN_OBJECT):
            return self._refusal()
        return failure

    def prepare(self, function: int, text: bytearray) -> Failure | None:
        """Make a call that is paid for from the fuel for loading."""
        allowed = LOADING_FUEL - read(self.handles.stopwatch, LOADING_WORD)
        failure = self._ask(function, text, allowed)
        fuel, self.fuel_used = self.fuel_used, 0
        add_to(self.handles.stopwatch, LOADING_WORD, fuel)
        if fuel == allowed:
            return Failure(Reason.FUEL, f"it used up the {LOADING_FUEL:,} fuel for loading")
        return self._refusal() if failure is None and self.output_size > 0 else failure

    def output(self) -> memoryview:
        return memoryview(self.reply)[: self.output_size]

    def read_log(self, has_failed: bool) -> memoryview | None:
        """What the bot printed, which came with the last reply."""
        return memoryview(self.log) if self.log else None

    def call(self, function: int, text: bytearray, fuel: int) -> Failure | None:
        """Call an export, with the text as its argument unless that is empty. Unless it fails, it sets `reply`."""
        api, context, stopwatch = self.handles.api, self.handles.context, self.handles.stopwatch
        argument = address_of(self.scratch)
        result, error = argument + VALUE_BYTES, argument + 2 * VALUE_BYTES
        answer = error + 8
        store_word(argument, STRING_KIND)
        store_word(argument + 8, len(text))
        store_word(argument + 16, address_of(text) if text else 0)
        store_word(result, 0)
        store_word(error, 0)
        call_foreign(api.wasmtime_context_set_fuel, context, fuel)
        # Only an asynchronous call has a stack that is large enough.
        future = call_foreign(
            api.wasmtime_component_func_call_async, function, context, argument, min(len(text), 1), result, 1, error
        )
        sliced, is_over = 0, False
        try:
            while not is_over and not read(stopwatch, STOPPED_WORD):
                start_call(stopwatch, SLICE_FUEL)
                is_over = call_foreign(api.wasmtime_call_future_poll, future) & 0xFF != 0
                if not is_over:
                    sliced += SLICE_FUEL
                    end_call(stopwatch, SLICE_FUEL)
        finally:
            call_foreign(api.wasmtime_call_future_delete, future)
        call_foreign(api.wasmtime_context_get_fuel, context, answer)
        self.fuel_used = fuel - load_word(answer)
        if not is_over:
            if not read(stopwatch, OVERDUE_WORD):
                raise RuntimeError("the bot was interrupted, and cannot go on")
            return out_of_time()
        end_call(stopwatch, max(self.fuel_used - sliced, 0))
        if load_word(error):
            call_foreign(api.wasmtime_error_message, load_word(error), answer)
            message = bytes(view_at(load_word(answer + 8), load_word(answer))).decode()
            call_foreign(api.wasm_byte_vec_delete, answer)
            call_foreign(api.wasmtime_error_delete, load_word(error))
            return Failure(Reason.TRAP, STOPPED + message)
        size = load_word(result + 8)
        self.reply = bytes(view_at(load_word(result + 16), size)) if size else b""
        call_foreign(api.wasmtime_component_val_delete, result)
        return None

    def _ask(self, function: int, text: bytearray, fuel: int) -> Failure | None:
        self.output_size = self.log_bytes_dropped = 0
        self.log.clear()
        failure = self.call(function, text, fuel)
        # Fuel is checked only now and then, so a call can end a little after it has run out.
        if failure is None and self.fuel_used < fuel and not self._read_reply():
            self.log.clear()
            return Failure(Reason.INVALID_ACTION, "it changed the code that sends its answer, which cannot be read")
        return failure

    def _read_reply(self) -> bool:
        """Take the reply apart, within bounds that keep a bot from making the host read much for little fuel."""
        reply, at, end = self.reply, 0, len(self.reply)
        while at < min(end, MAX_LINE_BYTES) and NEW_LINE < reply[at] < 0x80:
            at += 1
        self.output_size = at
        if at == end or reply[at] != NEW_LINE:
            return at == end
        at += 1
        while at < min(end, self.output_size + 1 + MAX_COUNT_DIGITS) and 0 <= reply[at] - ZERO < 10:
            self.log_bytes_dropped, at = 10 * self.log_bytes_dropped + reply[at] - ZERO, at + 1
        if at == end or reply[at] != NEW_LINE:
            return False
        at += 1
        # wasmtime has checked that it is UTF-8, in which no character of Latin-1 starts above 0xC3.
        while at < end and reply[at] <= 0xC3 and len(self.log) < MAX_LOG_BYTES_PER_TICK:
            is_wide = reply[at] >= 0x80
            self.log.append((reply[at] & 3) << 6 | reply[at + 1] & 0x3F if is_wide else reply[at])
            at += 1 + is_wide
        return at == end

    def _refusal(self) -> Failure:
        return Failure(Reason.INVALID_ACTION, REFUSED + bytes(self.output()).decode())
