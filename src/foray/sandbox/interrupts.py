"""Running wasm sides in such a way that the watchdog and Ctrl-C can stop them."""

from collections.abc import Callable, Sequence
from typing import TypeVar

from foray.sandbox.watchdog import Stopwatch, start_thread, watched

BRIEF_FUEL = 200_000_000
"""An ordinary bot burns this much in less than a tenth of a second."""
POLL_SECONDS = 0.1

T = TypeVar("T")


def run_sides(call: Callable[[], T], stopwatches: Sequence[Stopwatch], fuel: int) -> T:
    """Make a call that runs the sides of these stopwatches, under the watchdog. Each may burn `fuel` at a time.

    Python cannot see Ctrl-C while its main thread is in wasm. So a call that may be long gets a thread of its own,
    and Ctrl-C stops the sides.
    """
    if not stopwatches:
        return call()
    if fuel <= BRIEF_FUEL:
        return watched(call, stopwatches)
    from concurrent.futures import Future, wait

    outcome: Future[T] = Future()

    def run() -> None:
        try:
            outcome.set_result(watched(call, stopwatches))
        except Exception as error:
            outcome.set_exception(error)

    try:
        start_thread(run)
        # Windows does not deliver Ctrl-C to a wait that has no timeout.
        while not wait([outcome], POLL_SECONDS).done:
            pass
    except BaseException:
        for stopwatch in stopwatches:
            stopwatch.stop()
        wait([outcome], POLL_SECONDS)
        raise
    return outcome.result()
