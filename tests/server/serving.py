"""Foray's commands as processes, and waiting for what a real server does."""

import subprocess
import time
from contextlib import closing, contextmanager
from tempfile import TemporaryFile

from tools.served import FORAY, PATIENCE_SECONDS, Served


def foray(*arguments, status=0):
    command = [*FORAY, *map(str, arguments)]
    done = subprocess.run(command, capture_output=True, encoding="utf-8", timeout=PATIENCE_SECONDS)
    assert done.returncode == status, done.stdout + done.stderr
    assert "Traceback (most" not in done.stderr
    return done


@contextmanager
def served(folder, *options):
    """A server that must stop cleanly, and log no traceback."""
    with TemporaryFile("a+") as log:
        try:
            with closing(Served(folder, *options, log=log)) as server:
                yield server
                server.process.terminate()
                assert server.process.wait(PATIENCE_SECONDS) == 0
        finally:
            log.seek(0)
            print(logged := log.read())
    assert "Traceback" not in logged


def eventually(condition):
    """Give the condition's first true value. It is seldom asked, since the server's work gives way to its pages."""
    deadline = time.monotonic() + PATIENCE_SECONDS
    while not (value := condition()):
        assert time.monotonic() < deadline
        time.sleep(0.1)
    return value
