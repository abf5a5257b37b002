"""One running copy of a blob: metered calls, and buffers in its memory."""

import ctypes
import re
from collections.abc import Callable
from enum import StrEnum
from functools import cache, lru_cache
from threading import get_ident
from typing import cast

import wasmtime

from foray.arcade.blob import LOG, NUMBERED, Blob
from foray.arcade.compiled import blob_caller as native
from foray.errors import MachineError
from foray.sandbox.addresses import delete_store, error_at, trap_at
from foray.sandbox.compiled.calls import LOW_HALF
from foray.sandbox.engine import REFUSED_BY_SYSTEM, root_cause
from foray.typed.foreign import view_at

_NUMBERS = {name: number for number, name in enumerate(NUMBERED)}
_Record = ctypes.c_int64 * (native.EXTERNS + native.EXTERN_WORDS * len(NUMBERED))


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


class Meter(ctypes.Structure):
    """What some calls have used. A BlobCaller writes the fields."""

    _fields_ = (("calls", ctypes.c_int64), ("fuel", ctypes.c_int64), ("_peaks", ctypes.c_int64 * len(NUMBERED)))
    calls: int
    fuel: int
    log: bytes | None = None
    """Unless it is None, each trap leaves a twin's log here: what it printed, and then its exception."""

    @property
    def peaks(self) -> dict[str, int]:
        """The most fuel that one call of each export burned."""
        return {name: peak - 1 for name, peak in zip(NUMBERED, self._peaks, strict=True) if peak}


class BlobInstance:
    """Making one raises CallFailed if the blob lets it down. A method gives that in the place of its result."""

    def __init__(self, blob: Blob, meter: Meter, *, frees: bool) -> None:
        """One that `frees` each buffer is for keeping. Any other is made from a small pool, which is much quicker."""
        self._words = words = _Record()
        if blob.code is None or blob.problems:
            raise CallFailed(Cause.GATE, "; ".join(blob.problems))
        self.blob, self.meter, self._calls = blob, meter, blob.calls
        self._record = record = ctypes.addressof(words)
        words[native.METER], words[native.FREES] = ctypes.addressof(meter), frees
        for engine, module in blob.code.choices(is_brief=not frees):
            if self._word(self._calls.start(record, record, engine, module)):
                break
            error = self._take_error()
            self._close()
        else:
            reason = root_cause(str(error))
            # A blob chooses some of the words of a trap.
            if not isinstance(error, wasmtime.Trap) and re.search(REFUSED_BY_SYSTEM, reason):
                raise MachineError(f"this machine has too little memory or address space left to run a blob: {reason}")
            raise CallFailed(Cause.GATE, f"it does not start: {reason}")
        if words[native.FAULT]:
            raise self._take_failure()

    def __del__(self) -> None:
        self._close()

    @property
    def highest_address(self) -> int:
        """Of all the buffers that the blob has lent."""
        address: int = self._words[native.HIGHEST_ADDRESS]
        return address

    def memory(self) -> bytes:
        start = self._word(self._calls.memory(self._record, self._record))
        return bytes(view_at(start, self._words[native.ANSWER + 1]))

    def lend(self, size: int, content: bytes = b"") -> int | CallFailed:
        """The address of a buffer that lies wholly in the blob's memory, and starts with `content`."""
        return self._result(self._calls.lend(self._record, self._record, size, content, len(content)))

    def give_back(self, address: int, size: int) -> CallFailed | None:
        result = self._result(self._calls.give_back(self._record, self._record, address, size))
        return result if isinstance(result, CallFailed) else None

    def parse(self, seats: int, state: bytes) -> int | CallFailed:
        return self._result(self._calls.parse(self._record, self._record, seats, bytes(state), len(state)))

    def query(self, names: tuple[str, ...], handle: int) -> list[int | CallFailed]:
        """What each of these exports says of a handle."""
        count = self._word(self._calls.query(self._record, self._record, handle, _numbers(names), len(names)))
        results: list[int | CallFailed] = [*self._words[native.RESULTS : native.RESULTS + count]]
        if count < len(names):
            results.append(self._take_failure())
        return results if len(results) == len(names) else results + self.query(names[count + 1 :], handle)

    def output(
        self, name: str, room: int, subject: int = 0, given: bytes | int = b""
    ) -> tuple[int, bytes] | CallFailed:
        """What an export that ends with a buffer returns, and the bytes that it wrote if that is a length that fits."""
        seat, data = (given, b"") if isinstance(given, int) else (0, bytes(given))
        record, out = self._record, _out_buffer(room, get_ident())
        length = self._result(
            self._calls.output(record, record, _NUMBERS[name], subject, seat, data, len(data), out, room)
        )
        return (
            length
            if isinstance(length, CallFailed)
            else (length, cast("bytes", out[:length]) if 0 < length <= room else b"")
        )

    def _result(self, has_finished: bool) -> int | CallFailed:
        word = self._word(has_finished)
        return self._take_failure() if self._words[native.FAULT] else word

    def _word(self, has_finished: bool) -> int:
        """The result of the native call that has just been made."""
        if not has_finished:
            raise MemoryError
        word: int = self._words[native.ANSWER]
        return word

    def _take_failure(self) -> CallFailed:
        kind, first, second = self._words[native.FAULT : native.RESULTS]
        error = self._take_error()
        if kind == native.BAD_BUFFER:
            beyond = ", which runs past its memory" if second else ""
            return CallFailed(Cause.MEMORY, f"`arcade_alloc({first})` returned {second}{beyond}")
        name = NUMBERED[first]
        if kind == native.UNCALLABLE:
            return CallFailed(Cause.EXPORT, self.blob.misfits[name])
        if isinstance(error, wasmtime.Trap) and error.trap_code is wasmtime.TrapCode.OUT_OF_FUEL:
            return CallFailed(Cause.FUEL, f"`{name}` used up its {self.blob.limits.fuel:,} fuel")
        if self.meter.log is not None:
            self.meter.log = self._take_log()
        return CallFailed(Cause.TRAP, f"`{name}` trapped: {root_cause(str(error))}")

    def _take_error(self) -> Exception | None:
        """Clear the fault, and take over what wasmtime has to say of it."""
        kind, _, address = self._words[native.FAULT : native.RESULTS]
        self._words[native.FAULT] = 0
        return trap_at(address) if kind == native.TRAPPED else error_at(address) if kind == native.ERRED else None

    def _take_log(self) -> bytes:
        region = self._word(self._calls.region(self._record, self._record, _NUMBERS[LOG]))
        self._take_error()
        return self.memory()[region >> 32 & LOW_HALF :][: region & LOW_HALF]

    def _close(self, delete: Callable[[int], object] = delete_store, at: int = native.STORE) -> None:
        """It uses no global, since those may be gone when Python shuts down."""
        store, self._words[at] = self._words[at], 0
        if store:
            delete(store)


@lru_cache(maxsize=16)
def _out_buffer(room: int, thread: int) -> ctypes.Array[ctypes.c_char]:
    return ctypes.create_string_buffer(room)


@cache
def _numbers(names: tuple[str, ...]) -> bytes:
    return bytes(map(_NUMBERS.__getitem__, names))
