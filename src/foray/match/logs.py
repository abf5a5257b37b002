"""What a bot printed during a match."""

from dataclasses import dataclass

from foray.formats.logs import SideLog, TickLog


@dataclass(frozen=True, slots=True)
class Log:
    """The bytes that a side printed, by tick. They are meant to be lines of UTF-8, but nothing has checked that."""

    ticks: dict[int, bytes]
    bytes_dropped: int
    """How many bytes were dropped because the log was full."""

    @staticmethod
    def split(text: bytes, ends: list[tuple[int, int]], bytes_dropped: int) -> "Log":
        ticks, start = {}, 0
        for tick, end in ends:
            ticks[tick], start = text[start:end], end
        return Log(ticks, bytes_dropped)

    def for_record(self) -> SideLog:
        return SideLog([TickLog.read(tick, printed) for tick, printed in self.ticks.items()], self.bytes_dropped)

    def rewrite(self, tick: int, printed: bytes) -> None:
        """Replace what was printed in the last tick of the match."""
        if printed:
            self.ticks[tick] = printed
        else:
            self.ticks.pop(tick, None)
