"""What a pool is asked to play, and what every pool can do."""

from collections.abc import Iterator
from concurrent.futures import Future
from dataclasses import dataclass, field
from typing import TYPE_CHECKING, Protocol, TypeAlias

from foray.errors import MachineError
from foray.formats.compiled.limits import Limits
from foray.formats.setup import Setup
from foray.game.basics import Team
from foray.game.replay import Participants
from foray.pool.outcome import PlayedMatch, Unfinished

if TYPE_CHECKING:
    from foray.loading.bot_files import BotCode
    from foray.sandbox.bot import Bot
    from foray.sandbox.side import LoadError

Playable: TypeAlias = "BotCode | Bot | LoadError | MachineError"
"""A bot's code, or a bot that is open already, which can play only in this process.

A LoadError stands for a bot that forfeits its matches. A MachineError stands for one that this machine could not read
or build, and whose matches are therefore unfinished.
"""


@dataclass(frozen=True)
class NamedBot:
    """A bot as a pool takes it. Bots with the same `key` must play alike, since a worker loads only one of them."""

    name: str
    key: str
    code: Playable = field(repr=False, compare=False)


@dataclass(frozen=True, slots=True)
class Job:
    """A match for a pool to play. It carries its bots, so a running pool takes new bots with no further step."""

    red: NamedBot
    blue: NamedBot
    setup: Setup
    limits: Limits
    keeps_record: bool = False
    """Whether to send back the match record too, which has the logs and can be large."""

    @property
    def codes(self) -> dict[str, Playable]:
        return {bot.key: bot.code for bot in (self.red, self.blue)}

    @property
    def obstacle(self) -> Unfinished | None:
        """Why it cannot be played at all, if one of its bots could not be read or built."""
        for bot in (self.red, self.blue):
            if isinstance(bot.code, MachineError):
                return Unfinished(f"{bot.name} could not be loaded: {bot.code}")
        return None


class Pool(Protocol):
    """A place where matches are played. It keeps the bots that it has played lately, and forgets the others."""

    def capacity(self) -> int:
        """How many matches to keep submitted, so that no worker has to wait."""

    def submit(self, job: Job) -> Future[PlayedMatch | Unfinished]:
        """Start a match. The future raises a ForayError if no match can be played, as when a cluster has gone."""

    def close(self) -> None:
        """Stop the matches that are being played, and end every process of the pool."""


@dataclass(frozen=True, slots=True)
class Fixture:
    """A match that a run has planned. `number` is its place in the run."""

    number: int
    red: NamedBot
    blue: NamedBot
    setup: Setup

    def of(self, team: Team) -> NamedBot:
        return self.red if team is Team.RED else self.blue

    def job(self, limits: Limits) -> Job:
        return Job(self.red, self.blue, self.setup, limits)

    @property
    def participants(self) -> Participants:
        return Participants(self.red.name, self.blue.name)


def both_sides(number: int, first: NamedBot, second: NamedBot, setup: Setup) -> Iterator[Fixture]:
    """Two matches on one maze, in which `first` is Red and then Blue. Results are counted in such pairs."""
    yield Fixture(number, first, second, setup)
    yield Fixture(number + 1, second, first, setup)
