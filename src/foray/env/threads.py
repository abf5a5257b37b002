"""The threads that step all shards but the first."""

import ctypes
import threading
import weakref
from functools import partial

from foray.env.compiled.handoff import Handoff
from foray.env.compiled.shard import DONE, Shard
from foray.formats.compiled.failure import Failure
from foray.sandbox.side import Side
from foray.sandbox.watchdog import Stopwatch, watched


class SandboxedSides:
    """The sandboxed sides that one shard calls. They must outlive its calls, and the watchdog must look at them."""

    def __init__(self) -> None:
        self._sides: dict[object, Side] = {}
        self._stopwatches: list[Stopwatch] | None = []

    def put(self, key: object, side: Side | None) -> None:
        if self._sides.pop(key, None) is not None:
            self._stopwatches = None
        if side is not None and side.handles is not None and side.stopwatch is not None:
            side.stopwatch.is_one_of_many = True
            self._sides[key], self._stopwatches = side, None

    def stopwatches(self) -> list[Stopwatch]:
        """The list never changes, since the watchdog may still be going through it."""
        if self._stopwatches is None:
            self._stopwatches = [side.stopwatch for side in self._sides.values() if side.stopwatch]
        return self._stopwatches

    def explain(self, key: object, failure: Failure) -> Failure:
        side = self._sides.get(key)
        return (side and side.explain(failure).failure) or failure

    def stopwatches_of(self, key: object) -> list[Stopwatch]:
        side = self._sides.get(key)
        return [side.stopwatch] if side and side.stopwatch else []


class ShardThread:
    """A thread that sleeps until it is handed a step. An error in it is kept in `errors`."""

    def __init__(self, errors: list[Exception]) -> None:
        api = ctypes.pythonapi
        allocate = ctypes.PYFUNCTYPE(ctypes.c_void_p)(("PyThread_allocate_lock", api))
        free = ctypes.PYFUNCTYPE(None, ctypes.c_void_p)(("PyThread_free_lock", api))
        locks = allocate(), allocate()
        for lock in locks:
            weakref.finalize(self, free, lock).atexit = False
        self.handoff = Handoff(*locks, _address(api.PyThread_acquire_lock), _address(api.PyThread_release_lock))
        # A new lock is free, so this takes `go` at once.
        self.handoff.sleep_until_handed()
        self._errors = errors
        self._stopped = False

    def start(self, shard: Shard, sandboxed: SandboxedSides, memory: object) -> None:
        """`memory` is what the shard writes to, which must last as long as the thread."""
        self._memory = memory
        threading.Thread(target=self._run, args=(shard, sandboxed), name="foray-env", daemon=True).start()

    def stop(self) -> None:
        self._stopped = True
        self.handoff.wake()

    def _run(self, shard: Shard, sandboxed: SandboxedSides) -> None:
        while not self._stopped:
            self.handoff.sleep_until_handed()
            slot = 0
            try:
                while slot != DONE and not self._stopped:
                    stopwatches = sandboxed.stopwatches()
                    slot = watched(partial(shard.follow, slot), stopwatches) if stopwatches else shard.follow(slot)
            except Exception as error:
                self._errors.append(error)
                self.handoff.hand_back()


def _address(function: object) -> int:
    return ctypes.cast(function, ctypes.c_void_p).value or 0  # type: ignore[arg-type]
