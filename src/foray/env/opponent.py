"""Any bot, playing one side of one episode."""

from foray.artifacts.native import compiled
from foray.env.compiled.opponent_seat import OpponentSeat
from foray.formats.compiled.failure import Failure
from foray.formats.compiled.limits import Limits
from foray.game.basics import Team
from foray.match.verdict import explain
from foray.sandbox.bot import Bot
from foray.sandbox.interrupts import interruptibly
from foray.sandbox.wasm import WasmSide


class Opponent:
    def __init__(self, bot: Bot, team: Team, rng_seed: int, limits: Limits) -> None:
        self._guest = guest = bot.start(team, rng_seed, limits)
        self._seat = compiled(OpponentSeat)(team, guest.handles if isinstance(guest, WasmSide) else None, limits)
        self._limits = limits

    def answer(self, world: bytes) -> bytes | Failure:
        """Its three moves as numbers, or why it forfeits."""
        if isinstance(self._guest, WasmSide):
            moves = interruptibly(lambda: self._seat.answer(memoryview(world)), self._limits.fuel_per_tick)
        else:
            turn = self._guest.turn(world)
            if turn.failure is not None:
                return turn.failure
            moves = self._seat.answer(memoryview(turn.action))
        if moves:
            return moves
        failure = self._seat.failure()
        assert failure is not None
        return explain(failure, self._seat.evidence(), "", self._limits)
