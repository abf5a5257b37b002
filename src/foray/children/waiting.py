"""Waiting for other threads so that Ctrl-C still works. On Windows it cannot interrupt a wait that has no timeout."""

from concurrent.futures import Future, wait
from contextlib import suppress
from queue import Empty, SimpleQueue
from typing import TypeVar

WAKE_SECONDS = 0.1

T = TypeVar("T")


def result_of(future: Future[T]) -> T:
    while not future.done():
        wait([future], WAKE_SECONDS)
    return future.result()


def next_in(queue: SimpleQueue[T]) -> T:
    while True:
        with suppress(Empty):
            return queue.get(timeout=WAKE_SECONDS)
