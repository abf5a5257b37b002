"""Showing a sandboxed bot the worlds of a recorded match, one at a time."""

from dataclasses import dataclass

import msgspec

from foray.formats.compiled.failure import Failure, Reason
from foray.formats.compiled.limits import Limits
from foray.game.action import Action, ActionMessage
from foray.game.basics import Team
from foray.match.forfeits import explain
from foray.sandbox.bot import Bot
from foray.sandbox.cpython.side import PythonBot


@dataclass(frozen=True)
class Answer:
    """What a bot did with one world. `readings` are what it was told of its fuel, in order."""

    outcome: Action | Failure
    printed: bytes
    readings: list[int]


class Follower:
    """A side that has the same seed and limits as in a match, and so also the same fuel and clocks."""

    def __init__(self, bot: Bot, team: Team, rng_seed: int, limits: Limits) -> None:
        # A plain bot can read its fuel while it is being started.
        start = bot.start_watched if isinstance(bot, PythonBot) else bot.start
        self._side = start(team, rng_seed, limits)
        if self._side.gauge is not None:
            self._side.gauge.keep_readings()

    def answer(self, world: bytes) -> Answer:
        turn, gauge = self._side.turn(world), self._side.gauge
        readings = [] if gauge is None else gauge.take_readings()
        if turn.failure is None and (action := _action_in(turn.action)) is not None:
            return Answer(action, turn.log, readings)
        return Answer(*explain(turn.failure or Failure(Reason.INVALID_ACTION, ""), turn.action, turn.log), readings)


def _action_in(text: bytes) -> Action | None:
    try:
        return msgspec.json.decode(text, type=ActionMessage).action()
    except (ValueError, RecursionError):
        return None
