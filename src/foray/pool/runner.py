"""Playing a stream of matches in a pool."""

from collections.abc import Callable, Generator, Iterable, Iterator
from concurrent.futures import Future
from contextlib import ExitStack, closing, contextmanager
from dataclasses import dataclass, replace
from functools import partial
from queue import SimpleQueue
from typing import TypeAlias

from foray.children.waiting import next_in
from foray.formats.compiled.limits import Limits
from foray.pool.jobs import Fixture, Job, Pool
from foray.pool.outcome import PlayedMatch, Unfinished

Played: TypeAlias = tuple[Fixture, PlayedMatch | Unfinished]


@dataclass(frozen=True)
class BorrowedPool:
    """Somebody else's pool. `share` is how many matches to have in it at once, if not as many as it takes."""

    pool: Pool
    share: int | None = None

    def capacity(self) -> int:
        return self.share or self.pool.capacity()

    def submit(self, job: Job) -> Future[PlayedMatch | Unfinished]:
        return self.pool.submit(job)

    def close(self) -> None:
        """Whoever lent it closes it."""


@dataclass(frozen=True)
class Runner:
    """Where matches are played, and under what limits. `jobs` is how many processes may work here at once."""

    limits: Limits
    open_pool: Callable[[], Pool]
    jobs: int = 1

    @contextmanager
    def kept_open(self) -> Iterator[tuple["Runner", int]]:
        """A runner whose streams all share one pool, and so its workers and their bots, and that pool's capacity."""
        with closing(self.open_pool()) as pool:
            yield replace(self, open_pool=partial(BorrowedPool, pool)), pool.capacity()

    def play(self, fixtures: Iterable[Fixture]) -> Generator[Played, None, None]:
        """The matches as they end. Only a few fixtures are drawn ahead, and closing the generator stops them."""
        done: SimpleQueue[tuple[Fixture, Future[PlayedMatch | Unfinished]]] = SimpleQueue()
        pool, in_flight = None, 0

        def next_done() -> Played:
            fixture, future = next_in(done)
            return fixture, future.result()

        def report(fixture: Fixture, future: Future[PlayedMatch | Unfinished]) -> None:
            done.put((fixture, future))

        with ExitStack() as stack:
            for fixture in fixtures:
                pool = pool or stack.enter_context(closing(self.open_pool()))
                pool.submit(fixture.job(self.limits)).add_done_callback(partial(report, fixture))
                in_flight += 1
                while in_flight >= pool.capacity() or not done.empty():
                    in_flight -= 1
                    yield next_done()
            for _ in range(in_flight):
                yield next_done()

    def play_in_order(self, fixtures: Iterable[Fixture]) -> Generator[Played, None, None]:
        """As `play`, but in the order of the fixtures, which are numbered from 0. Nothing then depends on timing."""
        early: dict[int, Played] = {}
        due = 0
        with closing(self.play(fixtures)) as matches:
            for played in matches:
                early[played[0].number] = played
                while due in early:
                    yield early.pop(due)
                    due += 1
