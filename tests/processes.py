"""Watching the processes that a test has started."""

import time
from contextlib import suppress

import psutil


def wait_until(condition):
    """Give the condition's first true value."""
    deadline = time.monotonic() + 200
    while not (value := condition()):
        assert time.monotonic() < deadline
        time.sleep(0.005)
    return value


def are_gone(processes):
    """A process whose parent has died stays as a zombie where nothing collects those."""
    for process in processes:
        with suppress(psutil.NoSuchProcess):
            if process.is_running() and process.status() != psutil.STATUS_ZOMBIE:
                return False
    return True


def descendants(process, word):
    """The processes below one that have a word in their command."""
    found = []
    for child in process.children(recursive=True):
        with suppress(psutil.Error):
            found += [child] if word in child.cmdline() else []
    return found
