"""foray view"""

import os
import sys
import threading
import webbrowser
from contextlib import suppress
from pathlib import Path

import click

from foray.files import blaming
from foray.formats.record_reader import load_record
from foray.formats.replay_reader import load_replay
from foray.viewer.bundle import page
from foray.viewer.server import PageServer

record_option = click.option(
    "--record", "record_path", type=Path, metavar="FILE", help="Its match record, which adds fuel, prints and drawings."
)


@click.command("view")
@click.argument("path", metavar="[REPLAY]", type=Path, required=False)
@record_option
@click.option("--port", type=click.IntRange(0, 65535), default=0, metavar="N", help="The port.  [default: a free one]")
@click.option("--no-open", is_flag=True, help="Print the address, and do not open a browser.")
def command(path: Path | None, record_path: Path | None, port: int, no_open: bool) -> None:
    """Watch a replay in the browser. It is served to this machine alone, until Ctrl-C.

    With no replay, the page waits for one to be dropped on it.

    \b
    Example:
      foray view replay.json --record record.json
    """
    if path is None and record_path is not None:
        raise click.UsageError("--record needs its REPLAY")
    serve(page() if path is None else page_of(path, record_path), port, open_browser=not no_open and has_display())


def page_of(replay_path: Path, record_path: Path | None) -> bytes:
    """The viewer's page for a replay's file, and for its record's if there is one."""
    replay = load_replay(replay_path)
    if record_path is None:
        return page(replay)
    record = load_record(record_path)
    with blaming(record_path):
        return page(replay, record)


def has_display() -> bool:
    """Whether a browser would have a screen to open on."""
    return sys.platform in ("darwin", "win32") or any(
        os.environ.get(name) for name in ("DISPLAY", "WAYLAND_DISPLAY", "BROWSER")
    )


def serve(
    document: bytes, port: int = 0, *, open_browser: bool = True, err: bool = False, tick: int | None = None
) -> None:
    """Serve a page until Ctrl-C. It opens on `tick`, if that is given."""
    with PageServer(document, port) as server, suppress(KeyboardInterrupt):
        url = server.url + ("" if tick is None else f"#tick={tick}")
        click.echo(f"Watch at {url} (Ctrl-C stops)", err=err)
        if open_browser:
            # Some ways of opening a browser wait for it to close.
            threading.Thread(target=webbrowser.open, args=(url,), daemon=True).start()
        server.serve_forever()
