"""What a module has printed since its log was last taken."""

from foray.formats.compiled.limits import MAX_LOG_BYTES_PER_TICK
from foray.typed.foreign import view_at

END_BYTES = MAX_LOG_BYTES_PER_TICK
NEWLINE = 10


class Printed:
    """A match keeps the start of a tick's log, or its end after a failure. So only the middle is ever dropped here."""

    def __init__(self) -> None:
        self.text = bytearray()
        self.dropped = 0

    def add(self, address: int, size: int) -> None:
        if size > 2 * END_BYTES:
            self.text += view_at(address, END_BYTES)
            self.dropped += size - 2 * END_BYTES
            address, size = address + size - END_BYTES, END_BYTES
        self.text += view_at(address, size)
        self.trim()

    def trim(self) -> None:
        """Call this after adding to `text`."""
        if len(self.text) > 4 * END_BYTES:
            self.dropped += len(self.text) - 2 * END_BYTES
            del self.text[END_BYTES:-END_BYTES]

    def end_line(self) -> None:
        if len(self.text) > 0 and self.text[-1] != NEWLINE:
            self.text.append(NEWLINE)
