"""A thread's processor time, as another thread reads it. Python has a call for that on Linux only."""

import ctypes
import os
import sys
import threading
import time
from collections.abc import Callable

Clock = Callable[[], float]
"""Gives seconds. Once its thread has ended, it may raise OSError."""

_own = threading.local()
if hasattr(os, "register_at_fork"):
    os.register_at_fork(after_in_child=lambda: vars(_own).clear())


def own_clock() -> Clock:
    """The clock of the thread that calls this."""
    if not hasattr(_own, "clock"):
        _own.clock = _new_clock()
    clock: Clock = _own.clock
    return clock


if sys.platform == "win32":
    THREAD_QUERY_LIMITED_INFORMATION = 0x800
    _kernel = ctypes.WinDLL("kernel32")
    _kernel.OpenThread.restype = ctypes.c_void_p

    def _new_clock() -> Clock:
        thread = threading.get_native_id()

        def read() -> float:
            handle = ctypes.c_void_p(_kernel.OpenThread(THREAD_QUERY_LIMITED_INFORMATION, False, thread))
            _, _, system, user = times = [ctypes.c_int64() for _ in range(4)]
            is_read = _kernel.GetThreadTimes(handle, *map(ctypes.byref, times))
            _kernel.CloseHandle(handle)
            if not is_read:
                raise OSError("the thread has ended")
            return (system.value + user.value) / 1e7

        return read

elif sys.platform == "darwin":
    THREAD_BASIC_INFO = 3
    _system = ctypes.CDLL(None)

    def _new_clock() -> Clock:
        port = _system.pthread_mach_thread_np(ctypes.c_void_p(threading.get_ident()))

        def read() -> float:
            # It starts with the user's and the system's time, each as seconds and microseconds.
            info = (ctypes.c_int * 10)()
            if _system.thread_info(port, THREAD_BASIC_INFO, info, ctypes.byref(ctypes.c_uint(len(info)))):
                raise OSError("the thread has ended")
            return float(info[0] + info[2] + (info[1] + info[3]) / 1e6)

        return read

else:

    def _new_clock() -> Clock:
        clock_id = time.pthread_getcpuclockid(threading.get_ident())
        return lambda: time.clock_gettime(clock_id)
