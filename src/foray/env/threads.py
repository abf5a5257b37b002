"""The threads that step all shards but the first."""

import ctypes
import threading
import weakref

from foray.env.compiled.handoff import Handoff
from foray.env.compiled.shard import DONE, Shard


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

    def start(self, shard: Shard, memory: object) -> None:
        """`memory` is what the shard writes to, which must last as long as the thread."""
        self._memory = memory
        threading.Thread(target=self._run, args=(shard,), name="foray-env", daemon=True).start()

    def stop(self) -> None:
        self._stopped = True
        self.handoff.wake()

    def _run(self, shard: Shard) -> None:
        while not self._stopped:
            self.handoff.sleep_until_handed()
            slot = 0
            try:
                while slot != DONE and not self._stopped:
                    slot = shard.follow(slot)
            except Exception as error:
                self._errors.append(error)
                self.handoff.hand_back()


def _address(function: object) -> int:
    return ctypes.cast(function, ctypes.c_void_p).value or 0  # type: ignore[arg-type]
