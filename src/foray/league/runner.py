"""Playing a stream of games, on this machine's cores or on a cluster."""

from collections.abc import Callable, Generator, Iterable, Mapping
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack, closing
from dataclasses import dataclass
from functools import partial
from importlib import import_module
from queue import SimpleQueue
from typing import Protocol, TypeAlias

from foray.formats.compiled.limits import Limits
from foray.league.entries import Content, Entry
from foray.league.matches import Fixture, Job, PlayedMatch, Unfinished
from foray.league.worker_pool import WorkerPool

Played: TypeAlias = tuple[Fixture, PlayedMatch | Unfinished]


class Pool(Protocol):
    def capacity(self) -> int:
        """How many games to keep submitted, so that no worker waits."""

    def submit(self, job: Job, when_done: Callable[[Callable[[], PlayedMatch | Unfinished]], None]) -> None:
        """Start a game. From any thread, `when_done` is given a function that returns it or raises an error."""

    def close(self) -> None: ...


class LocalPool:
    def __init__(self, contents: Mapping[str, Content], game_seconds: float, jobs: int) -> None:
        self._jobs = jobs
        self._crew = WorkerPool(contents, game_seconds)
        self._threads = ThreadPoolExecutor(jobs)

    def capacity(self) -> int:
        return 2 * self._jobs

    def submit(self, job: Job, when_done: Callable[[Callable[[], PlayedMatch | Unfinished]], None]) -> None:
        self._threads.submit(self._crew.play, job).add_done_callback(lambda future: when_done(future.result))

    def close(self) -> None:
        self._crew.close()
        self._threads.shutdown(cancel_futures=True)


@dataclass(frozen=True)
class Runner:
    """Where games are played, and under what limits. With a `scheduler`'s address, `jobs` is not used."""

    limits: Limits
    jobs: int
    game_seconds: float
    scheduler: str | None = None

    def __post_init__(self) -> None:
        if self.scheduler is not None:
            # Without Dask this fails, which should come before any bot is built or any file written.
            import_module("foray.league.cluster")

    def play(self, entrants: Iterable[Entry], fixtures: Iterable[Fixture]) -> Generator[Played, None, None]:
        """The games as they end. Only a few fixtures are drawn ahead, and closing the generator stops them."""
        done: SimpleQueue[tuple[Fixture, Callable[[], PlayedMatch | Unfinished]]] = SimpleQueue()
        pool, in_flight = None, 0

        def next_done() -> Played:
            fixture, result = done.get()
            return fixture, result()

        def report(fixture: Fixture, result: Callable[[], PlayedMatch | Unfinished]) -> None:
            done.put((fixture, result))

        with ExitStack() as stack:
            for fixture in fixtures:
                pool = pool or stack.enter_context(closing(self._open(entrants)))
                pool.submit(fixture.job(self.limits), partial(report, fixture))
                in_flight += 1
                while in_flight >= pool.capacity() or not done.empty():
                    in_flight -= 1
                    yield next_done()
            for _ in range(in_flight):
                yield next_done()

    def play_in_order(self, entrants: Iterable[Entry], fixtures: Iterable[Fixture]) -> Generator[Played, None, None]:
        """As `play`, for fixtures numbered from 0, so that nothing depends on which worker was quicker."""
        early: dict[int, Played] = {}
        due = 0
        with closing(self.play(entrants, fixtures)) as games:
            for played in games:
                early[played[0].number] = played
                while due in early:
                    yield early.pop(due)
                    due += 1

    def _open(self, entrants: Iterable[Entry]) -> Pool:
        contents = {entrant.content.key: entrant.content for entrant in entrants}
        if self.scheduler is None:
            return LocalPool(contents, self.game_seconds, self.jobs)
        from foray.league.cluster import ClusterPool

        return ClusterPool(contents, self.game_seconds, self.scheduler)
