"""Keeping the bots that have played lately, within a bound on their number and size."""

from collections import OrderedDict
from collections.abc import Mapping

from foray.files import MIB
from foray.pool.jobs import Playable
from foray.sandbox.cpython.sources import Sources

OPEN_BOTS = 256
"""How many bots one worker keeps ready to play."""
MAX_BYTES = 256 * MIB


class RecentBots:
    def __init__(self, max_count: int) -> None:
        self.codes: OrderedDict[str, Playable] = OrderedDict()
        self._max_count = max_count
        self._bytes = 0

    def use(self, codes: Mapping[str, Playable]) -> list[str]:
        """Keep these bots as the latest. Gives the keys of the older ones that are forgotten to make room."""
        for key, code in codes.items():
            if key not in self.codes:
                self.codes[key] = code
                self._bytes += size_of(code)
            self.codes.move_to_end(key)
        forgotten = []
        while len(self.codes) > len(codes) and (len(self.codes) > self._max_count or self._bytes > MAX_BYTES):
            key, code = self.codes.popitem(last=False)
            self._bytes -= size_of(code)
            forgotten.append(key)
        return forgotten


def size_of(code: Playable) -> int:
    """About how many bytes a bot's code takes."""
    if isinstance(code, Sources):
        return sum(map(len, [*code.files.values(), *code.data.values()]))
    return len(code) if isinstance(code, bytes) else 0
