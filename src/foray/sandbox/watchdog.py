"""Measuring the processor time of sandboxed sides, and stopping one that takes too much.

Reading a clock on every tick would cost more than the tick. Instead a thread looks at the running sides a hundred
times a second. When it finds a side in the same call as last time, all the processor time that the calling thread has
used in between is that side's own. So a side is never charged for its opponent, the host or other processes.
"""

import ctypes
import os
import threading
import time
from collections.abc import Callable, Sequence
from contextlib import suppress
from typing import TypeVar
from weakref import WeakSet

import wasmtime

from foray.errors import MachineError
from foray.formats.compiled.limits import LOADING_FUEL, Limits
from foray.sandbox.compiled.stopwatch_words import (
    ALLOWED_WORD,
    CALLS_WORD,
    FUEL_WORD,
    OVERDUE_WORD,
    STOPPED_WORD,
    STOPWATCH_WORDS,
)
from foray.sandbox.processor_time import TimeAccount, earned_seconds, slowness
from foray.sandbox.thread_clock import Clock, own_clock

LOOK_SECONDS = 0.01
CLOSE_LOOK_SECONDS = 0.000_25
"""While a side is suspected, so that it cannot hide in ticks that are too short to be seen twice."""
IDLE_LOOKS = 100
"""After this many looks in a row that find nothing running, the thread ends."""

T = TypeVar("T")


def longest_match_seconds(limits: Limits, max_ticks: int) -> float:
    """How much processor time two sides could take over a match, if each stayed just short of being stopped."""
    tick = earned_seconds(limits.fuel_per_tick, calls=2) + 2 * LOOK_SECONDS
    loading = earned_seconds(LOADING_FUEL, calls=2)
    return 2 * slowness() * (TimeAccount(limits).grace + loading + (max_ticks + 1) * tick)


class Stopwatch:
    """Times one side. A bot's store traps on every call until it has a stopwatch."""

    def __init__(self, store: wasmtime.Store, limits: Limits) -> None:
        self._store = store
        self.words = (ctypes.c_int64 * STOPWATCH_WORDS)()
        """What the caller and the watchdog share. `stopwatch_words.py` says what each word is."""
        self._account = TimeAccount(limits)
        self.is_suspected = False
        """Whether it was running when last seen, and its thread had taken more time than its fuel explains."""
        self.is_one_of_many = False
        """Whether its thread runs a whole batch of sides. That thread's time casts no suspicion on any one of them."""
        self._seen_seconds = self._settled_seconds = 0.0
        self._seen_calls = self._seen_fuel = 0
        with _watchdog.lock:
            store.set_epoch_deadline(1)
            _watchdog.stopwatches.add(self)

    def stop(self) -> None:
        """Make a module trap now or at its next call, and an interpreter end its call. Any thread may do this."""
        with _watchdog.lock:
            self.words[STOPPED_WORD], self.is_suspected = 1, False
            # All stores of an engine share its epoch, so the deadlines of the others are first moved out of the way.
            for other in list(_watchdog.stopwatches):
                if other._store.engine is self._store.engine and not other.words[STOPPED_WORD]:
                    other._store.set_epoch_deadline(2)
            time.sleep(0.001)  # Lets the other processors see those deadlines before they see the new epoch.
            self._store.engine.increment_epoch()

    def look(self, clock: Clock) -> None:
        """Bring the account up to date, and stop the side if it is too far in debt."""
        if self.is_one_of_many and self.words[CALLS_WORD] % 2 == 0:
            return
        calls, burned, seconds = self.words[CALLS_WORD], self.words[FUEL_WORD], clock()
        if calls != self.words[CALLS_WORD] or self.words[STOPPED_WORD]:
            return
        is_same_call = calls % 2 == 1 and calls == self._seen_calls
        if is_same_call:
            self._account.spend(seconds - self._seen_seconds)
        else:
            work = burned - self._seen_fuel, calls // 2 - self._seen_calls // 2
            self._account.earn(*work)
            is_slow = seconds - self._settled_seconds > earned_seconds(*work)
            self.is_suspected = calls % 2 == 1 and is_slow and not self.is_one_of_many
            self._seen_calls, self._seen_fuel, self._settled_seconds = calls, burned, seconds
        self._seen_seconds = seconds
        # The fuel of a call is known only when it ends, so until then the side has the benefit of all of it.
        if self._account.is_overdrawn(self.words[ALLOWED_WORD] if is_same_call else 0):
            self.words[OVERDUE_WORD] = 1
            self.stop()


def watched(call: Callable[[], T], stopwatches: Sequence[Stopwatch]) -> T:
    """Make a call that runs the sides of these stopwatches on this thread."""
    thread = threading.get_ident()
    _watchdog.running[thread] = own_clock(), stopwatches
    try:
        if not _watchdog.is_awake:
            _watchdog.wake()
        return call()
    except MemoryError:
        raise MachineError("this machine has too little memory left to run the bots") from None
    finally:
        del _watchdog.running[thread]


def start_thread(target: Callable[[], None]) -> threading.Thread:
    thread = threading.Thread(target=target, daemon=True)
    try:
        thread.start()
    except RuntimeError as error:
        raise MachineError(f"this machine cannot run the bots: {error}") from None
    return thread


class _Watchdog:
    def __init__(self) -> None:
        self.stopwatches: WeakSet[Stopwatch] = WeakSet()
        self.reset()

    def reset(self) -> None:
        self.lock = threading.Lock()
        self.running: dict[int, tuple[Clock, Sequence[Stopwatch]]] = {}
        self.is_awake = False

    def wake(self) -> None:
        with self.lock:
            if not self.is_awake:
                start_thread(self._watch)
                self.is_awake = True

    def _watch(self) -> None:
        idle_looks, suspects_any = 0, False
        while idle_looks < IDLE_LOOKS or not self._retire():
            time.sleep(CLOSE_LOOK_SECONDS if suspects_any else LOOK_SECONDS)
            idle_looks = 0 if self.running else idle_looks + 1
            suspects_any = self._look()

    def _look(self) -> bool:
        """Look at every running side, and say whether any is suspected."""
        suspects_any = False
        for clock, stopwatches in list(self.running.values()):
            for stopwatch in stopwatches:
                with suppress(OSError):
                    stopwatch.look(clock)
                suspects_any |= stopwatch.is_suspected
        return suspects_any

    def _retire(self) -> bool:
        with self.lock:
            # In this order, a call that starts just now is either seen here, or sees that it must wake a new thread.
            self.is_awake = False
            self.is_awake = bool(self.running)
            return not self.is_awake


_watchdog = _Watchdog()
if hasattr(os, "register_at_fork"):
    os.register_at_fork(after_in_child=_watchdog.reset)
