"""Opening a page in the user's browser."""

import html
import os
import sys
import threading
import webbrowser
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from tempfile import TemporaryDirectory


def has_display() -> bool:
    """Whether a browser would have a screen to open on."""
    return sys.platform in ("darwin", "win32") or any(
        os.environ.get(name) for name in ("DISPLAY", "WAYLAND_DISPLAY", "BROWSER")
    )


@contextmanager
def opened_in_browser(url: str) -> Iterator[None]:
    """Other users can read a browser's command line, so it is given a private file that leads to the address."""
    # A browser that is a snap, as on Ubuntu, has a /tmp of its own, but can read the home folder.
    home = Path.home()
    with TemporaryDirectory(prefix="foray-", dir=home if (home / "snap").is_dir() else None) as folder:
        door = Path(folder, "match.html")
        door.write_text(f'<!doctype html><meta http-equiv="refresh" content="0; url={html.escape(url)}">', "utf-8")
        # Some ways of opening a browser wait for it to close.
        threading.Thread(target=webbrowser.open, args=(door.as_uri(),), daemon=True).start()
        yield
