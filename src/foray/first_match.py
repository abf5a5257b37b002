"""On an empty cache, builds side by side what a first match would wait for in turn."""

import os
import sys
from collections.abc import Callable, Iterator, Sequence
from contextlib import closing, contextmanager, suppress
from functools import partial

from foray.artifacts import bots, native
from foray.artifacts.cache import announce, under_way
from foray.errors import ForayError
from foray.loading.opening import BotLike, open_bot
from foray.match.compiled.loop import MatchLoop
from foray.sandbox import gauge
from foray.sandbox.bot import Bot

NICENESS = 7
"""The interpreter's build takes longest, and uses one core at some times and all at others. The rest fills its gaps."""

Builds = dict[str, Callable[[], object]]
"""Calls that fill the cache, by what the user is told that they compile."""


def open_bots(given: Sequence[BotLike], *, compile: bool = False) -> list[Bot]:
    """As `open_bot`, for bots that are about to play."""
    if native.is_built(MatchLoop):
        return [open_bot(bot, compile=compile) for bot in given]
    loop: Builds = {native.library_title(MatchLoop): partial(native.compiled, MatchLoop)}
    if compile:
        with _in_child(loop):
            return [open_bot(bot, compile=True) for bot in given]
    from foray.sandbox.cpython.interpreter import interpreter
    from foray.sandbox.cpython.side import PythonBot

    # A mistake in a user's bot is told before any wait.
    given = [bot if bot in bots.SHIPPED_BOTS else open_bot(bot) for bot in given]
    unbuilt = [name for name in bots.SHIPPED_BOTS if name in given and not bots.is_built(name)]
    shipped: Builds = {bots.title_of(name): partial(open_bot, name) for name in unbuilt}
    if any(isinstance(bot, PythonBot) for bot in given):
        with _in_child(dict.fromkeys(loop, _build_loop_and_gauge) | shipped, NICENESS):
            interpreter()
    elif shipped:
        with _in_child(shipped):
            native.compiled(MatchLoop)
    return [open_bot(bot) for bot in given]


@contextmanager
def building_ahead(later: Builds) -> Iterator[None]:
    """For a block that plays many matches. On an empty cache, a child builds the match loop and then these."""
    builds = {} if native.is_built(MatchLoop) else {native.library_title(MatchLoop): _build_loop_and_gauge} | later
    with _begun(builds, NICENESS):
        yield


def _build_loop_and_gauge() -> None:
    native.compiled(MatchLoop)
    native.c_library(gauge.SOURCE)


@contextmanager
def _in_child(builds: Builds, niceness: int = 0) -> Iterator[None]:
    """Make the builds while the block runs, and wait for them after it."""
    for title in builds:
        announce(title)
    with _begun(builds, niceness):
        yield
        for title in builds:
            under_way.pop(title, lambda: None)()


@contextmanager
def _begun(builds: Builds, niceness: int) -> Iterator[None]:
    """Have a child make the builds until the block ends. Whoever needs one of them in the meantime waits for it.

    One that fails is passed over. It is tried again when it is needed, and its error is told then.
    """
    from concurrent.futures import Future, ThreadPoolExecutor
    from threading import Event

    from foray.children.parent import LimitedChild
    from foray.children.waiting import result_of

    def wait_for(done: Future[None]) -> None:
        with suppress(ForayError):
            result_of(done)

    stop = Event()
    make_way = None if sys.platform == "win32" else partial(os.nice, niceness)
    child = LimitedChild(None, prepare=make_way, stop=stop, scratch=True)
    with closing(child), ThreadPoolExecutor(1) as thread:
        try:
            for title, build in builds.items():
                under_way[title] = partial(wait_for, thread.submit(child.call, _build, build))
            yield
        finally:
            stop.set()
            for title in builds:
                under_way.pop(title, None)


def _build(build: Callable[[], object]) -> None:
    with suppress(ForayError, OSError):
        build()
