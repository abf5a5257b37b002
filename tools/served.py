"""A real `foray serve` on loopback, for the tests and the benchmarks that kill it or time it."""

import json
import subprocess
import sys
from contextlib import suppress
from pathlib import Path
from typing import Any
from urllib.request import ProxyHandler, Request, build_opener

import psutil

FORAY = [sys.executable, "-m", "foray"]
PATIENCE_SECONDS = 200


class Served:
    def __init__(self, folder: Path, *options: object) -> None:
        self._command = [*FORAY, "serve", str(folder), "--port", "0", *map(str, options)]
        self._opener = build_opener(ProxyHandler({}))
        self.start()

    def start(self) -> None:
        self.process = psutil.Popen(self._command, stdout=subprocess.PIPE, text=True)
        self.address = self.process.stdout.readline().split()[1].rstrip("/,")

    def close(self) -> None:
        """As `kill -9`."""
        with suppress(psutil.NoSuchProcess):
            self.process.kill()
        self.process.communicate()

    def get(self, path: str, headers: dict[str, str], data: bytes | None = None) -> bytes:
        with self._opener.open(Request(self.address + path, data, headers), timeout=PATIENCE_SECONDS) as response:
            return response.read()

    def api(self, path: str, token: str, data: bytes | None = None) -> Any:
        headers = {"Authorization": f"Bearer {token}", "Content-Type": "application/octet-stream"}
        return json.loads(self.get(f"/api/{path}", headers, data))
