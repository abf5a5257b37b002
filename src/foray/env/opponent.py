"""Any bot, playing one side of one episode."""

from foray.artifacts.native import compiled
from foray.env.compiled.opponent_seat import OpponentSeat
from foray.formats.compiled.failure import Failure
from foray.formats.compiled.limits import Limits
from foray.game.basics import Team
from foray.match.verdict import explain
from foray.sandbox.bot import Bot
from foray.sandbox.interrupts import run_sides


class Opponent:
    def __init__(self, bot: Bot, team: Team, rng_seed: int, limits: Limits) -> None:
        self._side = bot.start(team, rng_seed, limits)
        self._seat = compiled(OpponentSeat)(team, self._side.handles, limits)
        self._stopwatches = [] if self._side.stopwatch is None else [self._side.stopwatch]
        self._limits = limits

    def answer(self, world: bytes) -> bytes | Failure:
        """Return the bot's three moves as numbers, or the reason why it forfeits."""
        if self._side.handles is not None:
            moves = run_sides(
                lambda: self._seat.answer(memoryview(world)), self._stopwatches, self._limits.fuel_per_tick
            )
        elif (turn := self._side.turn(world)).failure is None:
            moves = self._seat.answer(memoryview(turn.action))
        else:
            return explain(turn.failure, b"", turn.log)[0]
        if moves:
            return moves
        failure = self._seat.failure()
        assert failure is not None
        return explain(failure, self._seat.invalid_action(), self._seat.log())[0]
