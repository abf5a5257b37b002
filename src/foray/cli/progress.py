"""A progress bar that appears only on a terminal, and only once the work has proved long."""

import sys
import time
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager

PATIENCE_SECONDS = 0.5


@contextmanager
def progress_bar(label: str, total: int | None) -> Iterator[Callable[[int], None] | None]:
    """Give a function to tell how much is done, or None if nobody is watching."""
    if not sys.stderr.isatty():
        yield None
        return
    due: float | None = None
    show: Callable[[int], None] | None = None

    def report(done: int) -> None:
        nonlocal due, show
        due = due or time.monotonic() + PATIENCE_SECONDS
        if show is None and time.monotonic() >= due:
            show = stack.enter_context(_rich_bar(label, total))
        if show is not None:
            show(done)

    with ExitStack() as stack:
        yield report


@contextmanager
def _rich_bar(label: str, total: int | None) -> Iterator[Callable[[int], None]]:
    from rich.console import Console
    from rich.progress import BarColumn, MofNCompleteColumn, Progress, TimeRemainingColumn

    columns = label, BarColumn(), MofNCompleteColumn(), TimeRemainingColumn()
    with Progress(*columns, console=Console(stderr=True), transient=True, redirect_stdout=False) as progress:
        task = progress.add_task(label, total=total)
        yield lambda done: progress.update(task, completed=done)
