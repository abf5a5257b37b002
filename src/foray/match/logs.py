"""What a bot printed during a match."""

from dataclasses import dataclass

from foray.formats.logs import SideLog, TickLog

ERROR_MARK = b"\x1f"


@dataclass(frozen=True, slots=True)
class Log:
    """The bytes for each tick in which a side printed: lines, meant to be UTF-8, that nothing has checked."""

    ticks: dict[int, bytes]
    bytes_dropped: int
    """How much was past the caps."""

    @staticmethod
    def split(text: bytes, ends: list[tuple[int, int]], bytes_dropped: int) -> "Log":
        ticks, start = {}, 0
        for tick, end in ends:
            ticks[tick], start = text[start:end], end
        return Log(ticks, bytes_dropped)

    def for_record(self) -> SideLog:
        return SideLog([TickLog.read(tick, printed) for tick, printed in self.ticks.items()], self.bytes_dropped)

    def take_error(self, tick: int) -> str:
        """Remove and return the error with which a trapped bot ended that tick's log, if it did."""
        printed, mark, error = self.ticks.get(tick, b"").rpartition(ERROR_MARK)
        if not mark:
            return ""
        if printed:
            self.ticks[tick] = printed
        else:
            del self.ticks[tick]
        return error.decode(errors="replace").strip()
