"""Opens the bots of a match. On an empty cache, it builds side by side what the match would wait for in turn."""

import os
import sys
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager, suppress
from functools import partial

from foray.artifacts import bots, native
from foray.artifacts.cache import announce
from foray.errors import ForayError
from foray.loading.opening import BotLike, open_bot
from foray.match.compiled.loop import MatchLoop
from foray.sandbox import gauge
from foray.sandbox.bot import Bot

NICENESS = 5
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


def _build_loop_and_gauge() -> None:
    native.compiled(MatchLoop)
    native.c_library(gauge.SOURCE)


@contextmanager
def _in_child(builds: Builds, niceness: int = 0) -> Iterator[None]:
    """Make the builds while the block runs, and wait for them after it.

    One that fails is passed over. It is tried again when it is needed, and its error is told then.
    """
    from concurrent.futures import ThreadPoolExecutor
    from threading import Event

    from foray.children.parent import call_in_child
    from foray.children.waiting import result_of

    for title in builds:
        announce(title)
    stop = Event()
    with ThreadPoolExecutor(1) as threads:
        try:
            done = threads.submit(call_in_child, _build, builds, niceness, stop=stop, scratch=True)
            yield
            with suppress(ForayError):
                result_of(done)
        finally:
            stop.set()


def _build(builds: Builds, niceness: int) -> None:
    if sys.platform != "win32":
        os.nice(niceness)
    for build in builds.values():
        with suppress(ForayError, OSError):
            build()
