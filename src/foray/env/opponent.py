"""Any bot, playing one side of one episode."""

from foray.env.batch import Batch
from foray.formats.compiled.failure import Failure
from foray.formats.compiled.limits import Limits
from foray.game.basics import Team
from foray.match.forfeits import explain
from foray.sandbox.bot import Bot
from foray.sandbox.interrupts import run_sides


class Opponent:
    """It plays the episode that is under way in one slot of a batch."""

    def __init__(self, bot: Bot, team: Team, batch: Batch, index: int, limits: Limits) -> None:
        self._side = bot.start(team, batch.rng_seed(index), limits)
        self._shard, self._slot = batch.find(index)
        self._shard.seat_opponent(self._slot, team, self._side.handles, limits)
        self._stopwatches = [] if self._side.stopwatch is None else [self._side.stopwatch]
        self._limits = limits

    def move(self) -> Failure | None:
        """Put the bot's moves among the batch's actions, or return the reason why it forfeits."""
        shard, slot = self._shard, self._slot
        if self._side.handles is not None:
            has_moved = run_sides(self._ask, self._stopwatches, self._limits.fuel_per_tick)
        elif (turn := self._side.turn(shard.opponent_world(slot))).failure is None:
            has_moved = shard.accept_opponent_action(slot, memoryview(turn.action))
        else:
            return explain(turn.failure, b"", turn.log)[0]
        if has_moved:
            return None
        failure = shard.opponent_failure(slot)
        assert failure is not None
        return explain(failure, shard.opponent_invalid_action(slot), shard.opponent_log(slot))[0]

    def _ask(self) -> bool:
        # A method, so that a call abandoned by Ctrl-C keeps the side alive.
        return self._shard.ask_opponent(self._slot)
