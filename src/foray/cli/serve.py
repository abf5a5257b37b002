"""foray serve"""

import logging
import signal
from contextlib import ExitStack, suppress
from pathlib import Path
from warnings import warn

import click

from foray.cli.league_options import MAX_JOBS
from foray.cli.summary import say
from foray.cli.terminal import printable
from foray.extras import require_extra


@click.command("serve", context_settings={"show_default": True})
@click.argument("folder", metavar="DIR", type=Path)
@click.option("--host", default="127.0.0.1", help="The address to listen on. 0.0.0.0 opens it to the network.")
@click.option("--port", type=click.IntRange(0, 65535), default=8000, metavar="N", help="With 0, any free port.")
@click.option(
    "-j", "--jobs", type=click.IntRange(1, MAX_JOBS), metavar="N", help="Matches at once.  [default: the cores]"
)
@click.option("--scheduler", metavar="ADDRESS", help="Play the matches on the Dask cluster of this scheduler.")
def command(folder: Path, host: str, port: int, jobs: int | None, scheduler: str | None) -> None:
    """Host a contest: a site where teams hand in bots, with a ladder that plays them and a final.

    DIR keeps all of the contest, and is made on first use. Until the organiser has a password, a one-time link is
    printed with which to choose one. Ctrl-C stops the server, and the same command carries on.

    \b
    Example:
      foray serve contest
    """
    from foray.server import serving
    from foray.server.startup import database_errors, migrate, start

    if scheduler is not None:
        require_extra("cluster", "--scheduler")
    contest = start(folder)
    from django.contrib.sessions.backends.db import SessionStore
    from django.db import DatabaseError

    from foray.server.teams.joining import first_organiser, link_to
    from foray.server.teams.models import Link
    from foray.server.work.process import playing

    _log_troubles()
    with ExitStack() as stack:
        stack.enter_context(serving.only_server(contest))
        listener = stack.enter_context(serving.listen(host, port))
        stack.enter_context(database_errors())
        migrate()
        with suppress(DatabaseError):  # A full disk must not keep the server from starting.
            SessionStore.clear_expired()
        contest.note_address(address := serving.address_of(listener))
        signal.signal(signal.SIGTERM, signal.default_int_handler)
        stack.enter_context(playing(contest, jobs, scheduler))
        if not serving.is_private(listener) and not contest.address.startswith("https:"):
            warn(
                "over plain HTTP, others on the network can read passwords; the manual shows how to add TLS",
                stacklevel=1,
            )
        say("serving", f"{address}/" + (f", for {contest.address}/" if contest.address != address else ""))
        if (organiser := first_organiser()) is not None:
            link = link_to(Link.objects.issue(organiser), contest.address)
            click.echo(f"Open this one-time link to become the organiser:\n\n  {printable(link)}\n")
        serving.serve(contest, listener)


class _PlainFormatter(logging.Formatter):
    """What is logged may hold a visitor's text."""

    def format(self, record: logging.LogRecord) -> str:
        return "\n".join(printable(line) for line in super().format(record).split("\n"))


def _log_troubles() -> None:
    """Log the server's own troubles, and not each refused request or busy moment."""
    handler = logging.StreamHandler()
    handler.setFormatter(_PlainFormatter("%(asctime)s %(message)s"))
    logging.basicConfig(handlers=[handler])
    for name in ("django.request", "waitress.queue"):
        logging.getLogger(name).setLevel(logging.ERROR)
    logging.getLogger("django.security").setLevel(logging.CRITICAL)
