"""A match by hand, from starting its server to the last thing that the page is told."""

import signal
import threading
from collections.abc import Callable
from contextlib import ExitStack

from foray.live.hand import Hand
from foray.live.messages import Ended, Heading, Update
from foray.live.server import LiveServer
from foray.match.play import Match
from foray.sandbox.bot import Bot
from foray.sandbox.interrupts import POLL_SECONDS
from foray.viewer.bundle import packed

STOP_SIGNALS = [getattr(signal, name) for name in ("SIGINT", "SIGTERM", "SIGHUP") if hasattr(signal, name)]


class Session(ExitStack):
    """Use it in a `with` block on the main thread, which plays the match while other threads serve the page."""

    def __init__(self, heading: Heading, port: int = 0) -> None:
        super().__init__()
        self.heading = heading
        self.was_stopped = False
        """Whether Ctrl-C, or a signal like it, has asked the command to end."""
        self.server = self.enter_context(LiveServer(port))
        self._serving = threading.Thread(target=self.server.serve_forever, args=(POLL_SECONDS,), daemon=True)

    def hand(self, helper: Bot, first_tick: int, ready: Callable[[], None]) -> Bot:
        """The person, as a bot for one match. `ready` is called at their first tick, when the page can be opened."""

        def open_up() -> None:
            self._resign_on_signals()
            self._serving.start()
            self.callback(self.server.shutdown)
            ready()

        return Hand(helper, self.heading, first_tick, self.server.mailbox, open_up)

    def reveal(self, match: Match, note: str) -> None:
        """Give the page the whole match, now that it is over."""
        self.server.replay = match.replay
        ended = Ended(packed(match.replay, match.record), note.encode(errors="replace").decode())
        self.server.mailbox.close(Update(self.heading, match.replay.ticks, [], None, [], ended))

    def serve_until_stopped(self) -> None:
        while not self.was_stopped:
            self._serving.join(POLL_SECONDS)

    def _resign_on_signals(self) -> None:
        """Ctrl-C, or closing the terminal, ends the match in good order so that it can be saved."""

        def stop(number: int, frame: object) -> None:
            # A second Ctrl-C is for a bot that takes too long over its tick.
            if self.was_stopped and number == signal.SIGINT:
                raise KeyboardInterrupt
            self.was_stopped = True
            self.server.mailbox.resign()

        for number in STOP_SIGNALS:
            # What is ignored, as under nohup, stays ignored.
            if signal.getsignal(number) != signal.SIG_IGN:
                self.callback(signal.signal, number, signal.signal(number, stop))
