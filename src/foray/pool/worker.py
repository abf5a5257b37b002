"""Playing a pool's matches, in whichever process that happens."""

from collections.abc import Iterable, Mapping

from foray.errors import MachineError
from foray.formats.compiled.limits import Limits
from foray.formats.setup import Setup
from foray.loading.opening import bot_of
from foray.match.play import play_match
from foray.pool.jobs import Playable
from foray.pool.outcome import PlayedMatch
from foray.sandbox.cpython.sources import Sources
from foray.sandbox.forfeiting import ForfeitingBot
from foray.sandbox.side import LoadError
from foray.sandbox.wasm import WasmBot

NAME = "bot"
"""A stored match may be shared by entries that have the same code, so its messages use no entry's name."""


class Worker:
    """Holds bots under their keys, and opens each when it first plays."""

    def __init__(self, is_alone: bool = False) -> None:
        """`is_alone` says that nothing else in this process plays matches."""
        self._is_alone = is_alone
        self._codes: dict[str, Playable] = {}
        self._bots: dict[str, ForfeitingBot] = {}

    def update(self, new: Mapping[str, Playable], forgotten: Iterable[str]) -> None:
        self._codes.update(new)
        for key in forgotten:
            del self._codes[key]
            self._bots.pop(key, None)

    def play(self, red: str, blue: str, setup: Setup, limits: Limits, keeps_record: bool = False) -> PlayedMatch:
        return PlayedMatch.of(play_match(setup, self.bot(red), self.bot(blue), limits), keeps_record)

    def bot(self, key: str) -> ForfeitingBot:
        if key not in self._bots:
            code = self._codes[key]
            if isinstance(code, MachineError):
                raise code
            try:
                bot = bot_of(code, NAME, NAME) if isinstance(code, bytes | Sources) else code
            except LoadError as error:
                bot = error
            if self._is_alone and isinstance(bot, WasmBot):
                bot.recycle_memory()
            self._bots[key] = ForfeitingBot(bot, NAME)
        return self._bots[key]


_worker = Worker(is_alone=True)


def load_in_child(new: Mapping[str, Playable], forgotten: Iterable[str]) -> None:
    """Give a worker process the bots that it lacks, and open them."""
    _worker.update(new, forgotten)
    for key in new:
        _worker.bot(key)


def play_in_child(red: str, blue: str, setup: Setup, limits: Limits, keeps_record: bool = False) -> PlayedMatch:
    return _worker.play(red, blue, setup, limits, keeps_record)
