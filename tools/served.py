"""A real `foray serve` on loopback, for the tests and the benchmarks."""

import json
import subprocess
import sys
import time
from contextlib import suppress
from pathlib import Path
from typing import IO, Any
from urllib.request import ProxyHandler, Request, build_opener

import psutil

FORAY = [sys.executable, "-m", "foray"]
PATIENCE_SECONDS = 600


class Served:
    def __init__(self, folder: Path, *options: object, log: IO[str] | None = None) -> None:
        self._log = log
        self._command = [*FORAY, "serve", str(folder), "--port", "0", *map(str, options)]
        self._opener = build_opener(ProxyHandler({}))
        self.start()

    def start(self) -> None:
        self.process = psutil.Popen(self._command, stdout=subprocess.PIPE, stderr=self._log, text=True)
        self.address = self.process.stdout.readline().split()[1].rstrip("/,")

    def first_link(self) -> str:
        """The link that it prints while no organiser has a password."""
        return next(line.strip() for line in self.process.stdout if "/welcome/" in line)

    def close(self) -> None:
        """As `kill -9`. It returns once the server's other processes have ended too, and can write nothing more."""
        others = []
        with suppress(psutil.NoSuchProcess):
            others = self.process.children(recursive=True)
            self.process.kill()
        self.printed = self.process.stdout.read()
        self.process.wait()
        deadline = time.monotonic() + PATIENCE_SECONDS
        for other in others:
            with suppress(psutil.NoSuchProcess):
                while other.is_running() and other.status() != psutil.STATUS_ZOMBIE:
                    assert time.monotonic() < deadline, f"{other} outlived its server"
                    time.sleep(0.02)

    def get(self, path: str, headers: dict[str, str], data: bytes | None = None) -> bytes:
        with self._opener.open(Request(self.address + path, data, headers), timeout=PATIENCE_SECONDS) as response:
            return response.read()

    def api(self, path: str, token: str, data: bytes | None = None) -> Any:
        headers = {"Authorization": f"Bearer {token}", "Content-Type": "application/octet-stream"}
        return json.loads(self.get(f"/api/{path}", headers, data))
