"""foray view"""

from contextlib import nullcontext, suppress
from pathlib import Path

import click

from foray.cli.browser import has_display, opened_in_browser
from foray.formats.record_reader import load_match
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
    document = page() if path is None else page(*load_match(path, record_path))
    # Whoever chooses the port wants an address that they know beforehand. A record is too private for one.
    serve(document, port, open_browser=not no_open and has_display(), is_open=port != 0 and record_path is None)


def serve(
    document: bytes,
    port: int = 0,
    *,
    open_browser: bool = True,
    is_open: bool = False,
    err: bool = False,
    tick: int | None = None,
) -> None:
    """Serve a page until Ctrl-C. It opens on `tick`, if that is given. Unless it `is_open`, its address is secret."""
    with PageServer(document, port, is_open=is_open) as server, suppress(KeyboardInterrupt):
        url = server.url + ("" if tick is None else f"#tick={tick}")
        click.echo(f"Watch at {url} (Ctrl-C stops)", err=err)
        with opened_in_browser(url) if open_browser else nullcontext():
            server.serve_forever()
