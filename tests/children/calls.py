"""Functions for a child to call. Each misbehaves in one way."""

import errno
import os
import signal
import subprocess
import sys
import tempfile
import time
from pathlib import Path


def spin():
    sum(range(10**15))


def spin_in_a_program():
    subprocess.run([sys.executable, "-S", "-c", "sum(range(10**15))"], check=True)


def hoard():
    return len(bytearray(1 << 30))


def nap(seconds):
    time.sleep(seconds)
    return "awake"


def die(number):
    os.kill(os.getpid(), number)


def die_once(number, marker):
    if not marker.exists():
        marker.touch()
        die(number)
    return "alive"


def fill_the_disk():
    raise OSError(errno.ENOSPC, "No space left on device")


def blame_the_disk():
    raise KeyError("/home/organiser: no space left on device")


def leave_a_mess(ready):
    """Start a program and write a file, and then hold the interpreter so that no other thread can run."""
    Path(tempfile.gettempdir(), "litter").touch()
    subprocess.Popen([sys.executable, "-S", "-c", "import time; time.sleep(500)"])
    signal.signal(signal.SIGTERM, signal.SIG_IGN)
    Path(ready).touch()
    spin()
