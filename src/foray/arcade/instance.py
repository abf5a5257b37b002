"""One running copy of a blob: metered calls, and buffers in its memory."""

import ctypes
from dataclasses import dataclass, field
from enum import StrEnum

import wasmtime

from foray.arcade.blob import CALLABLE, Blob
from foray.sandbox.addresses import Exports
from foray.sandbox.engine import root_cause
from foray.sandbox.wasm import signature

LOW_HALF = 0xFFFFFFFF
SIGN_BIT = 0x80000000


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
    log: bytes | None = None
    """Unless it is None, each trap leaves a twin's log here: what it printed, and then its exception."""


class Instance:
    """Every method raises CallFailed when the blob lets it down."""

    def __init__(self, blob: Blob, meter: Meter, *, is_brief: bool = False) -> None:
        """An instance that `is_brief` is made from a small pool, which is much quicker."""
        if blob.compiled is None or blob.problems:
            raise CallFailed(Cause.GATE, "; ".join(blob.problems))
        self.blob = blob
        self.meter = meter
        self.highest_address = self._seen_bytes = 0
        self._budget = blob.limits.fuel
        for engine, module in blob.compiled.choices(is_brief):
            store = wasmtime.Store(engine)
            store.set_limits(blob.limits.memory_bytes, blob.limits.table_elements, instances=1, tables=1, memories=1)
            store.set_fuel(self._budget)
            try:
                self._exports = Exports(store, wasmtime.Instance(store, module, []))
                break
            except (wasmtime.Trap, wasmtime.WasmtimeError) as error:
                reason = root_cause(str(error))
        else:
            raise CallFailed(Cause.GATE, f"it does not start: {reason}")
        self.call("_initialize")

    @property
    def memory_bytes(self) -> int:
        self._seen_bytes = self._exports.memory_size()
        return self._seen_bytes

    def call(self, name: str, *arguments: int) -> int:
        """Call an export on a full budget of fuel."""
        if name in self.blob.misfits:
            raise CallFailed(Cause.EXPORT, self.blob.misfits[name])
        parameters, results = CALLABLE[name]
        if len(arguments) != parameters:
            raise TypeError(f"`{name}` takes {parameters} arguments")
        budget, meter, exports = self._budget, self.meter, self._exports
        try:
            bits = exports.call(name, arguments, budget)
        except (wasmtime.Trap, wasmtime.WasmtimeError) as error:
            if isinstance(error, wasmtime.Trap) and error.trap_code is wasmtime.TrapCode.OUT_OF_FUEL:
                raise CallFailed(Cause.FUEL, f"`{name}` used up its {budget:,} fuel") from None
            if meter.log is not None:
                meter.log = self._take_log()
            raise CallFailed(Cause.TRAP, f"`{name}` trapped: {root_cause(str(error))}") from None
        finally:
            burned = budget - exports.fuel_left()
            meter.calls += 1
            meter.fuel += burned
            if burned > meter.peaks.get(name, -1):
                meter.peaks[name] = burned
        return ((bits & LOW_HALF) ^ SIGN_BIT) - SIGN_BIT if results else 0

    def allocate(self, size: int, content: bytes = b"") -> int:
        """The address of a buffer that lies wholly in the blob's memory, and starts with `content`."""
        address = self.call("arcade_alloc", size) & LOW_HALF
        if address == 0:
            raise CallFailed(Cause.MEMORY, f"`arcade_alloc({size})` returned 0")
        # Memory never shrinks, so the size last seen will mostly do.
        if size and address + size > self._seen_bytes and address + size > self.memory_bytes:
            raise CallFailed(Cause.MEMORY, f"`arcade_alloc({size})` returned {address}, which runs past its memory")
        if content:
            ctypes.memmove(self._exports.memory_start() + address, content, min(len(content), size))
        if address > self.highest_address:
            self.highest_address = address
        return address

    def read(self, address: int, size: int) -> bytes:
        """The bytes at an address, as far as the memory goes."""
        if address + size > self._seen_bytes:
            size = min(size, self.memory_bytes - address)
        return ctypes.string_at(self._exports.memory_start() + address, size) if size > 0 else b""

    def _take_log(self) -> bytes:
        if signature(self.blob.exports.get("foray_log")) != "() -> (i64)":
            return b""
        region = self._exports.call("foray_log", (), self._budget)
        return self.read(region >> 32 & LOW_HALF, region & LOW_HALF)
