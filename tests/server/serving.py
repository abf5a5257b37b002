"""The real `foray serve`, on a free port of loopback."""

import re
import subprocess
import sys
from contextlib import contextmanager
from types import SimpleNamespace

from tests.processes import wait_until

FORAY = [sys.executable, "-m", "foray"]


def foray(*arguments, status=0):
    done = subprocess.run([*FORAY, *map(str, arguments)], capture_output=True, encoding="utf-8", timeout=600)
    assert done.returncode == status, done.stdout + done.stderr
    assert "Traceback (most" not in done.stderr
    return done


@contextmanager
def served(folder, *options):
    """It gives the process, its address, and a function for all that it has printed. It must stop cleanly."""
    log = folder.with_name(f"{folder.name}.log")
    with log.open("w") as file:
        process = subprocess.Popen([*FORAY, "serve", folder, "--port", "0", *options], stdout=file, stderr=file)
    try:
        found = wait_until(lambda: re.search(r"serving: (http://[^/]+)", log.read_text()) or process.poll() is not None)
        assert process.poll() is None, log.read_text()
        yield SimpleNamespace(process=process, address=found[1], printed=log.read_text)
        process.terminate()
        assert process.wait(120) == 0
        assert "Traceback" not in log.read_text(), log.read_text()
    finally:
        process.kill()
        process.wait()
