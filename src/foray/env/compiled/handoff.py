"""Handing steps between threads without the GIL, as taking it back costs about as much as a step."""

from dataclasses import dataclass

from foray.typed.foreign import call_foreign

# About 50 microseconds, and then the thread sleeps. Longer would be dear when the threads have to share a core.
SPINS = 2_000
# After a long job it may spin for a tenth as long as that took, since waking a thread is slow too.
EFFORT_PER_SPIN = 2


@dataclass(frozen=True, slots=True)
class Handoff:
    """The addresses of two CPython locks, and of the C functions that work them.

    `go` is free when the thread has a step to take, and `idle` when it has taken it.
    """

    go: int
    idle: int
    acquire: int
    release: int

    def hand_over(self) -> None:
        self._take(self.idle, 0)
        call_foreign(self.release, self.go)

    def wait_until_idle(self, effort: int) -> None:
        """`effort` is that of the job which the caller has just done."""
        self._take(self.idle, effort)
        call_foreign(self.release, self.idle)

    def hand_back(self) -> None:
        call_foreign(self.release, self.idle)

    def comes_soon(self, effort: int) -> bool:
        """Whether the thread was handed another step before it tired of asking."""
        return self._spin(self.go, effort)

    def sleep_until_handed(self) -> None:
        call_foreign(self.acquire, self.go, 1)

    def wake(self) -> None:
        call_foreign(self.release, self.go)

    def _take(self, lock: int, effort: int) -> None:
        if not self._spin(lock, effort):
            call_foreign(self.acquire, lock, 1)

    def _spin(self, lock: int, effort: int) -> bool:
        # The function returns a C int, so the high bits mean nothing.
        return any(call_foreign(self.acquire, lock, 0) & 1 for _ in range(SPINS + effort // EFFORT_PER_SPIN))
