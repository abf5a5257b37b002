"""Where the server's threads leave commands for the match, and wait for its updates."""

import threading
from contextlib import suppress
from queue import Empty, SimpleQueue

from foray.live.messages import Command, Resign, Update
from foray.sandbox.interrupts import POLL_SECONDS


class Mailbox:
    def __init__(self) -> None:
        self._commands: SimpleQueue[Command] = SimpleQueue()
        self._updates: SimpleQueue[Update] = SimpleQueue()
        self._one_at_a_time = threading.Lock()
        self._last_word: Update | None = None

    def ask(self, command: Command) -> Update:
        """Give the match a command, and wait until it has been carried out."""
        with self._one_at_a_time:
            if self._last_word is not None:
                return self._last_word
            self._commands.put(command)
            return self._updates.get()

    def resign(self) -> None:
        """End the match without waiting for it. A signal handler may call this."""
        self._commands.put(Resign())

    def next_command(self) -> Command:
        while True:
            # Windows does not deliver Ctrl-C to a wait that has no timeout.
            with suppress(Empty):
                return self._commands.get(timeout=POLL_SECONDS)

    def answer(self, update: Update) -> None:
        self._updates.put(update)

    def close(self, update: Update) -> None:
        """Give this answer to the command that is waiting, if one is, and to all that come later."""
        self._last_word = update
        self._updates.put(update)
