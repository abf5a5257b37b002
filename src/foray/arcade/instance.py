"""One running copy of a blob: metered calls, and buffers in its memory."""

import ctypes
from dataclasses import dataclass, field
from enum import StrEnum

import wasmtime

from foray.arcade.blob import FEATURES_OFF, FUNCTIONS, Blob
from foray.sandbox.addresses import Exports
from foray.sandbox.engine import engine, root_cause


class Cause(StrEnum):
    """Why a call came to its reject value."""

    REJECTED = "rejected"
    """The blob said no, as the contract lets it."""
    GATE = "gate"
    EXPORT = "export"
    TRAP = "trap"
    FUEL = "fuel"
    MEMORY = "memory"
    ANSWER = "answer"
    """The blob answered with something that the contract does not allow."""
    WEIGHTS = "weights"
    """The weights have the wrong length."""


class CallFailed(Exception):
    """The reason behind a reject value. The judge hands it over, and never raises it."""

    def __init__(self, cause: Cause, detail: str) -> None:
        super().__init__(detail)
        self.cause = cause

    def detached(self) -> "CallFailed":
        """A copy with no traceback, which would keep the instance and its memory alive."""
        return CallFailed(self.cause, str(self))


@dataclass(slots=True)
class Meter:
    """What some calls have used."""

    calls: int = 0
    fuel: int = 0
    peaks: dict[str, int] = field(default_factory=dict)
    """The most fuel that one call of each export burned."""


class Instance:
    """Every method raises CallFailed when the blob lets it down."""

    def __init__(self, blob: Blob, meter: Meter) -> None:
        if blob.module is None or blob.problems:
            raise CallFailed(Cause.GATE, "; ".join(blob.problems))
        self.blob = blob
        self.meter = meter
        self.highest_address = 0
        limits = blob.limits
        self._store = wasmtime.Store(engine(FEATURES_OFF))
        self._store.set_limits(limits.memory_bytes, limits.table_elements, instances=1, tables=1, memories=1)
        self._store.set_fuel(limits.fuel)
        try:
            self._exports = Exports(self._store, wasmtime.Instance(self._store, blob.module, []))
        except (wasmtime.Trap, wasmtime.WasmtimeError) as error:
            raise CallFailed(Cause.GATE, f"it does not start: {root_cause(str(error))}") from None
        self._memory = self._exports.memory("memory")
        self.call("_initialize")

    @property
    def memory_bytes(self) -> int:
        return self._memory.data_len(self._store)

    def call(self, name: str, *arguments: int) -> int:
        """Call an export on a full budget of fuel."""
        if misfit := self.blob.misfits.get(name):
            raise CallFailed(Cause.EXPORT, misfit)
        budget, meter = self.blob.limits.fuel, self.meter
        try:
            return self._exports.call(name, arguments, FUNCTIONS[name][1], budget)
        except (wasmtime.Trap, wasmtime.WasmtimeError) as error:
            if isinstance(error, wasmtime.Trap) and error.trap_code is wasmtime.TrapCode.OUT_OF_FUEL:
                raise CallFailed(Cause.FUEL, f"`{name}` used up its {budget:,} fuel") from None
            raise CallFailed(Cause.TRAP, f"`{name}` trapped: {root_cause(str(error))}") from None
        finally:
            burned = budget - self._exports.fuel_left()
            meter.calls += 1
            meter.fuel += burned
            meter.peaks[name] = max(burned, meter.peaks.get(name, 0))

    def allocate(self, size: int) -> int:
        """The address of a buffer that lies wholly in the blob's memory."""
        address = self.call("arcade_alloc", size) & 0xFFFFFFFF
        if address == 0:
            raise CallFailed(Cause.MEMORY, f"`arcade_alloc({size})` returned 0")
        if size and address + size > self.memory_bytes:
            raise CallFailed(Cause.MEMORY, f"`arcade_alloc({size})` returned {address}, which runs past its memory")
        self.highest_address = max(self.highest_address, address)
        return address

    def write(self, address: int, data: bytes) -> None:
        """Fill a buffer from `allocate`. Memory never shrinks, so it is still in bounds."""
        if data:
            ctypes.memmove(self._base() + address, data, len(data))

    def read(self, address: int, size: int) -> bytes:
        """The start of a buffer from `allocate`, or of the whole memory."""
        return ctypes.string_at(self._base() + address, size) if size else b""

    def _base(self) -> int:
        return ctypes.addressof(self._memory.data_ptr(self._store).contents)
