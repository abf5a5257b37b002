"""A running module as its system calls see it. All that they read, write or charge goes through here."""

from dataclasses import dataclass

from foray.formats.compiled.limits import LOADING_FUEL
from foray.game.splitmix import SplitMix64
from foray.sandbox.system.compiled.printed import Printed
from foray.typed.clock import FuelClock
from foray.typed.foreign import call_foreign, load_word, store_word, view_at

LOW_HALF = 0xFFFFFFFF
VALUE_BYTES = 16
"""The size of a wasmtime_val_raw_t."""
LONGEST_SLEEP = 1 << 62
"""In nanoseconds, for all of a side's sleeps together. It is over a century, and leaves the clock room in 64 bits."""


@dataclass(frozen=True, slots=True)
class Store:
    """The addresses of a store's parts, and of the C functions of these names."""

    context: int
    gauge: int
    take_fuel: int
    wasmtime_memory_data: int
    wasmtime_memory_data_size: int
    wasmtime_trap_new_code: int


class OutOfFuelError(Exception):
    """The module cannot pay for a call."""


class TrapError(Exception):
    """The module may not go on. The message says why."""


class Process:
    def __init__(self, store: Store, rng_seed: int) -> None:
        self.store = store
        self.memory = 0
        """The address of the memory's handle. A module calls nothing until it has been set."""
        self.values = 0
        """Where the arguments of the present call lie, and where its result goes."""
        self.printed = Printed()
        self.random = SplitMix64(rng_seed)
        self.clock = FuelClock(LOADING_FUEL)
        self._slept = 0
        self._fuel_left = 0
        self._memory_start = 0
        self._memory_size = -1

    def begin_call(self, values: int) -> None:
        self.values = values
        # The memory may have grown or moved since the last call.
        self._memory_size = -1

    def charge(self, fuel: int) -> None:
        """Take fuel for work that is about to be done."""
        self._fuel_left = call_foreign(self.store.take_fuel, self.store.gauge, fuel)
        if self._fuel_left == 0:
            raise OutOfFuelError

    def argument_address(self, index: int) -> int:
        return self.values + index * VALUE_BYTES

    def argument(self, index: int) -> int:
        """An argument of 32 bits, as an unsigned number."""
        return load_word(self.argument_address(index)) & LOW_HALF

    def region(self, start: int, size: int) -> int:
        """The host's address for a part of the module's memory. It traps unless all of that part is there."""
        if self._memory_size < 0:
            store = self.store
            self._memory_start = call_foreign(store.wasmtime_memory_data, store.context, self.memory)
            self._memory_size = call_foreign(store.wasmtime_memory_data_size, store.context, self.memory)
        if start < 0 or start + size > self._memory_size:
            where = f"{size} bytes at address {start}, outside its memory of {self._memory_size} bytes"
            raise TrapError(f"it gave a system call {where}")
        return self._memory_start + start

    def load_32(self, start: int) -> int:
        view = view_at(self.region(start, 4), 4)
        return view[0] | view[1] << 8 | view[2] << 16 | view[3] << 24

    def store_32(self, start: int, number: int) -> None:
        store_bytes(self.region(start, 4), number, 4)

    def store_64(self, start: int, word: int) -> None:
        store_word(self.region(start, 8), word)

    def nanoseconds(self) -> int:
        """The time at the last charge."""
        return self.clock.nanoseconds(self._fuel_left) + self._slept

    def sleep(self, nanoseconds: int) -> None:
        """Move the clock on. A runtime that found it unmoved after a sleep would spin until its fuel was gone."""
        self._slept += min(nanoseconds, LONGEST_SLEEP - self._slept)


def store_bytes(address: int, word: int, size: int) -> None:
    """Write the lowest `size` bytes of a word."""
    view = view_at(address, size)
    for index in range(size):
        view[index] = word >> 8 * index & 0xFF
