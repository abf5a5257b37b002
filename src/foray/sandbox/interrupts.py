"""Letting Ctrl-C through while a guest runs."""

from collections.abc import Callable
from typing import TypeVar

BRIEF_FUEL = 200_000_000
"""About a tenth of a second's worth."""

T = TypeVar("T")


def interruptibly(call: Callable[[], T], fuel: int) -> T:
    """Make a call into wasm that may burn `fuel`.

    Nothing can stop wasm before its fuel is gone, so a call that may be long gets a thread, which Ctrl-C abandons.
    `call` must therefore keep alive all that the wasm uses.
    """
    if fuel <= BRIEF_FUEL:
        return call()
    from concurrent.futures import Future
    from threading import Thread

    outcome: Future[T] = Future()

    def run() -> None:
        try:
            outcome.set_result(call())
        except Exception as error:
            outcome.set_exception(error)

    thread = Thread(target=run, daemon=True)
    thread.start()
    while thread.is_alive():
        # With no timeout, Windows would not deliver Ctrl-C.
        thread.join(0.1)
    return outcome.result()
