"""Calling a side's `System` from other compiled code, which has a heap of its own."""

from dataclasses import dataclass

from foray.typed.foreign import address_of, call_foreign, load_word, view_at


@dataclass(frozen=True, slots=True)
class SystemHandles:
    """The addresses of a native `System`, and of its methods of these names."""

    instance: int
    take_cause: int
    start_tick: int
    end_log: int
    take_log: int


class SystemLink:
    """It has the methods of `System` that a caller needs. They fail only if the machine has no memory left."""

    def __init__(self, handles: SystemHandles) -> None:
        self.handles = handles
        self.scratch = bytearray(16)
        self.answer = address_of(self.scratch)

    def take_cause(self) -> str:
        _check(call_foreign(self.handles.take_cause, self.handles.instance, self.answer))
        return bytes(self._answered_bytes()).decode()

    def start_tick(self, world: bytearray, fuel: int) -> None:
        handles = self.handles
        _check(call_foreign(handles.start_tick, handles.instance, self.answer, address_of(world), len(world), fuel))

    def end_log(self, own_log: int, size: int) -> int:
        _check(call_foreign(self.handles.end_log, self.handles.instance, self.answer, own_log, size))
        return load_word(self.answer)

    def take_log(self) -> memoryview:
        """It is valid until the system is next called."""
        _check(call_foreign(self.handles.take_log, self.handles.instance, self.answer))
        return self._answered_bytes()

    def _answered_bytes(self) -> memoryview:
        return view_at(load_word(self.answer), load_word(self.answer + 8))


def _check(has_returned: int) -> None:
    if not has_returned & 0xFF:
        raise MemoryError("the side's system has no memory left")
