"""The Chromium that tests and benchmarks drive. `python -m tools.browser` installs one if there is none."""

import os
import shutil
import subprocess
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from playwright.sync_api import Browser, sync_playwright


@contextmanager
def chromium() -> Iterator[Browser]:
    """The one on PATH, or else Playwright's own."""
    with (
        sync_playwright() as playwright,
        playwright.chromium.launch(executable_path=shutil.which("chromium")) as browser,
    ):
        yield browser


def install() -> None:
    if not shutil.which("chromium") and not _has_playwrights_own() and not _installed_debians():
        subprocess.run([sys.executable, "-m", "playwright", "install", "chromium"], check=True)


def _has_playwrights_own() -> bool:
    with sync_playwright() as playwright:
        return Path(playwright.chromium.executable_path).exists()


def _installed_debians() -> bool:
    if not Path("/etc/debian_version").exists() or not (os.geteuid() == 0 or shutil.which("sudo")):
        return False
    print("Installing Chromium with apt-get", flush=True)
    as_root = [] if os.geteuid() == 0 else ["sudo", "--non-interactive"]
    apt = [*as_root, "env", "DEBIAN_FRONTEND=noninteractive", "apt-get", "-qq"]
    subprocess.run([*apt, "update"], check=False)
    subprocess.run([*apt, "install", "--no-install-recommends", "chromium", "fonts-dejavu-core"], check=False)
    return shutil.which("chromium") is not None


if __name__ == "__main__":
    install()
