"""Running a contest's work in a process of its own, where it cannot slow the pages down, and restarting it."""

import logging
import os
import sys
from collections.abc import Iterator
from contextlib import closing, contextmanager
from importlib import import_module
from pathlib import Path
from threading import Event, Thread

from django.core.files import locks

from foray.children.messages import CrashError
from foray.children.process import Child
from foray.errors import ForayError
from foray.pool.choosing import cores
from foray.server.folder import ContestFolder
from foray.server.startup import start

LOCK_FILE = "work.lock"
RESTART_SECONDS = 2
NICENESS = 10
"""The matches keep every core busy, and a page should not have to wait for one."""
# A fit of the ratings would otherwise take every core from the matches.
ONE_THREAD = dict.fromkeys(("OPENBLAS_NUM_THREADS", "OMP_NUM_THREADS", "VECLIB_MAXIMUM_THREADS"), "1")

log = logging.getLogger(__name__)


@contextmanager
def playing(folder: ContestFolder, jobs: int | None, scheduler: str | None) -> Iterator[None]:
    """Keep the contest's work going during the block. Its processes end with this one, even if that is killed."""
    # A map that cannot be read, or a missing Dask, is the command's error.
    folder.settings.matches.mazes(folder.path)
    if scheduler is not None:
        import_module("foray.pool.cluster")
    stop = Event()
    thread = Thread(target=_keep_alive, args=(folder.path, jobs or cores(), scheduler, stop), daemon=True)
    thread.start()
    try:
        yield
    finally:
        stop.set()
        thread.join()


def _keep_alive(path: Path, jobs: int, scheduler: str | None, stop: Event) -> None:
    while not stop.is_set():
        try:
            with closing(Child([__name__], stop=stop, environment=ONE_THREAD)) as child:
                child.call(_work, path, jobs, scheduler)
        except (ForayError, CrashError) as error:
            if not stop.is_set():
                log.warning("The process that plays the matches has ended (%s). It will be started again.", error)
        stop.wait(RESTART_SECONDS)


def _work(path: Path, jobs: int, scheduler: str | None) -> None:
    if sys.platform != "win32":
        os.nice(NICENESS)
    start(path)
    logging.basicConfig(format="foray: %(message)s")
    from foray.server.work.loop import Work

    # After a crash, the last process may not have quite ended.
    with (path / LOCK_FILE).open("wb") as file:
        locks.lock(file, locks.LOCK_EX)
        Work(jobs, scheduler).run()
