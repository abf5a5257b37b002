"""Letting a bot that does not load forfeit its match, as a contest needs, instead of raising an error."""

from dataclasses import dataclass

from foray.formats.compiled.failure import Failure, Reason
from foray.formats.compiled.limits import Limits
from foray.game.basics import Team
from foray.sandbox.bot import Bot
from foray.sandbox.side import LoadError, Side, Turn


@dataclass(frozen=True)
class ForfeitingBot:
    """A bot, or the error that loading it gave. If it cannot be started, its side forfeits the first tick.

    A fault of the machine is not a LoadError, and so it is still raised. `name` is what the errors call the bot.
    """

    bot: Bot | LoadError
    name: str

    def start(self, team: Team, rng_seed: int, limits: Limits) -> Side:
        if isinstance(self.bot, LoadError):
            return self._absent(self.bot)
        try:
            return self.bot.start(team, rng_seed, limits)
        except LoadError as error:
            return self._absent(error)

    def _absent(self, error: LoadError) -> Side:
        # A file's name need not be valid Unicode, but the record's JSON must be.
        return _AbsentSide(str(error).removeprefix(f"{self.name}: ").encode(errors="replace").decode())


class _AbsentSide(Side):
    def __init__(self, detail: str) -> None:
        self._failure = Failure(Reason.LOAD, detail)

    @property
    def loading_fuel(self) -> int:
        return 0

    def turn(self, world: bytes) -> Turn:
        return Turn(failure=self._failure)
