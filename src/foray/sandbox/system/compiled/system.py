"""One side's system. wasmtime calls `serve`, and whoever calls the side uses the other methods."""

from dataclasses import dataclass

from foray.game.briefs import is_brief, moment_of
from foray.sandbox.system.compiled import assemblyscript, wasi
from foray.sandbox.system.compiled.kinds import Call
from foray.sandbox.system.compiled.process import OutOfFuelError, Process, Store, TrapError
from foray.typed.foreign import call_foreign, store_word, view_at
from foray.typed.json import decode

CALL_FUEL = 200
"""What every call costs, since just reaching the host takes about as long as that much ordinary code."""
LONGEST_TICK_MS = 1_000_000
"""With longer ticks, the clock of the longest match would not fit in 64 bits."""
MOMENT_BYTES = 64

# wasmtime's codes for traps.
UNREACHABLE = 9
OUT_OF_FUEL = 11


@dataclass(frozen=True, slots=True)
class Moment:
    """The first two keys of a world."""

    tick: int
    timestep_ms: int


class System:
    def __init__(self, store: Store, rng_seed: int) -> None:
        self.process = Process(store, rng_seed)
        self.cause = ""

    def use_memory(self, memory: int) -> None:
        self.process.memory = memory

    def serve(self, call: int, values: int) -> int:
        """Answer a call. It returns 0, or the address of a trap that stops the module."""
        process = self.process
        process.begin_call(values)
        try:
            process.charge(CALL_FUEL)
            if call < Call.ABORT:
                store_word(values, wasi.answer(process, call))
            else:
                assemblyscript.answer(process, call)
        except OutOfFuelError:
            # With none left it has not yet burned more than it may, as it would have by going on.
            call_foreign(process.store.take_fuel, process.store.gauge, 1)
            return call_foreign(process.store.wasmtime_trap_new_code, OUT_OF_FUEL)
        except TrapError as error:
            self.cause = str(error)
            return call_foreign(process.store.wasmtime_trap_new_code, UNREACHABLE)
        return 0

    def take_cause(self) -> bytes:
        """Why a system call made the module trap, in one line. It is empty if none did."""
        cause, self.cause = self.cause, ""
        return cause.encode()

    def start_tick(self, world: int, size: int, fuel: int) -> None:
        """Set the clock by the JSON or the brief of a world. The bot may burn `fuel` on it."""
        text = view_at(world, size)
        start = bytes(text[:MOMENT_BYTES])
        moment = Moment(*moment_of(text)) if is_brief(text) else decode(start[: start.find(b',"team"')] + b"}", Moment)
        if moment is not None:
            self.process.clock.start_step(moment.tick, min(moment.timestep_ms, LONGEST_TICK_MS), fuel)

    def end_log(self, own_log: int, size: int) -> int:
        """Add what the module's own `foray_log` gave, and return how many bytes have been dropped in this tick."""
        printed = self.process.printed
        if size > 0:
            # A drawing must start a line.
            printed.end_line()
            printed.add(own_log, size)
        dropped, printed.dropped = printed.dropped, 0
        return dropped

    def take_log(self) -> bytes:
        log = bytes(self.process.printed.text)
        self.process.printed.text.clear()
        return log
