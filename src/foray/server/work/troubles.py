"""Faults of the machine: telling the organiser of them, and trying again later."""

import logging
import time
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from threading import Lock
from typing import NamedTuple

from django.db import Error as DatabaseError
from django.db import connection

from foray.errors import ForayError
from foray.server.ladder.models import Trouble

FIRST_DELAY_SECONDS = 1.0
LONGEST_DELAY_SECONDS = 60.0

log = logging.getLogger(__name__)


class _Failure(NamedTuple):
    cause: str
    times: int
    retry_at: float


class Troubles:
    """What has failed, under the name of each piece of work. Any thread may use it."""

    def __init__(self) -> None:
        self._lock = Lock()
        self._failures: dict[str, _Failure] = {}
        self._shown: dict[str, str] | None = None

    @contextmanager
    def attempt(self, work: str) -> Iterator[None]:
        """Note an error of the block in place of raising it. A block that ends well ends the trouble."""
        try:
            yield
        except (ForayError, OSError, DatabaseError) as error:
            self.note(work, str(error))
            connection.close()  # It may be the connection that broke.
        except Exception as error:
            log.exception("%s failed", work)
            self.note(work, f"an error in Foray itself, {type(error).__name__}, which the server's log has in full")
        else:
            self.forget(work)

    def note(self, work: str, cause: str) -> None:
        with self._lock:
            before = self._failures.get(work, _Failure("", 0, 0))
            delay = min(FIRST_DELAY_SECONDS * 2 ** min(before.times, 20), LONGEST_DELAY_SECONDS)
            self._failures[work] = _Failure(storable(cause), before.times + 1, time.monotonic() + delay)
        if before.cause != cause:
            log.warning("%s: %s. It will be tried again.", work, cause)

    def forget(self, work: str) -> None:
        with self._lock:
            self._failures.pop(work, None)

    def times(self, work: str) -> int:
        """How often it has failed in a row."""
        failure = self._failures.get(work)
        return 0 if failure is None else failure.times

    def is_waiting(self, work: str) -> bool:
        """Whether it is too soon to try it again."""
        failure = self._failures.get(work)
        return failure is not None and time.monotonic() < failure.retry_at

    def causes(self) -> dict[str, str]:
        """The present troubles. One that is long overdue for another try belongs to work that is no longer wanted."""
        with self._lock:
            oldest = time.monotonic() - LONGEST_DELAY_SECONDS
            return {work: failure.cause for work, failure in self._failures.items() if failure.retry_at > oldest}

    def show(self) -> None:
        """Bring the organiser's list up to date, if the database can be written."""
        if (causes := self.causes()) != self._shown:
            with suppress(DatabaseError):
                Trouble.objects.all().delete()
                Trouble.objects.bulk_create(Trouble(work=work, cause=cause) for work, cause in causes.items())
                self._shown = causes


def storable(text: str) -> str:
    """Text without what PostgreSQL refuses, which a bot could put in its error."""
    return text.encode(errors="replace").decode().replace("\0", "?")
