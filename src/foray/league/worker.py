"""A program that plays the games that arrive on its standard input, and answers on its standard output."""

import gc
import os
import pickle
import signal
import sys
from functools import lru_cache
from queue import SimpleQueue
from threading import Thread

from foray.errors import ForayError
from foray.league.entries import Content
from foray.league.matches import Job, PlayedMatch
from foray.loading.opening import bot_of
from foray.match.play import play_match
from foray.sandbox.forfeiting import ForfeitingBot
from foray.sandbox.side import LoadError

OPEN_BOTS = 256
NAME = "bot"

_contents: dict[str, Content] = {}


@lru_cache(OPEN_BOTS)
def _contestant(key: str) -> ForfeitingBot:
    content = _contents[key]
    if isinstance(content.program, LoadError):
        return ForfeitingBot(content.program, NAME)
    try:
        return ForfeitingBot(bot_of(content.program, NAME, NAME), NAME)
    except LoadError as error:
        return ForfeitingBot(error, NAME)


def _play(job: Job) -> PlayedMatch:
    return PlayedMatch.of(play_match(job.setup, _contestant(job.red), _contestant(job.blue), job.limits))


def _listen(requests: SimpleQueue[tuple[list[Content], Job]]) -> None:
    """On a thread of its own, so that the worker ends with its parent even in the middle of a game."""
    try:
        while True:
            requests.put(pickle.load(sys.stdin.buffer))
    finally:
        os._exit(0)


def main() -> None:
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    gc.freeze()
    requests: SimpleQueue[tuple[list[Content], Job]] = SimpleQueue()
    Thread(target=_listen, args=(requests,), daemon=True).start()
    while True:
        contents, job = requests.get()
        _contents.update({content.key: content for content in contents})
        answer: PlayedMatch | ForayError
        try:
            answer = _play(job)
        except ForayError as error:
            answer = error
        try:
            sys.stdout.buffer.write(pickle.dumps(answer))
            sys.stdout.buffer.flush()
        except OSError:
            os._exit(0)


if __name__ == "__main__":
    main()
