"""Any controller, playing one side of one episode."""

from foray.artifacts.native import compiled
from foray.env.rival import Rival
from foray.formats.failure import Failure
from foray.formats.limits import Limits
from foray.game.terms import Team
from foray.match.controllers import Controller
from foray.match.verdict import explain
from foray.sandbox.interrupts import interruptibly
from foray.sandbox.wasm import WasmGuest


class Opponent:
    def __init__(self, controller: Controller, team: Team, seed: int, limits: Limits) -> None:
        self._guest = guest = controller.start(team, seed, limits)
        self._rival = compiled(Rival)(team, guest.handles if isinstance(guest, WasmGuest) else None, limits)
        self._limits = limits

    def answer(self, world: bytes) -> bytes | Failure:
        """Its three moves as numbers, or why it forfeits."""
        if isinstance(self._guest, WasmGuest):
            moves = interruptibly(lambda: self._rival.answer(memoryview(world)), self._limits.fuel_per_tick)
        else:
            turn = self._guest.turn(world)
            if turn.failure is not None:
                return turn.failure
            moves = self._rival.answer(memoryview(turn.action))
        if moves:
            return moves
        failure = self._rival.failure()
        assert failure is not None
        return explain(failure, self._rival.evidence(), "", self._limits)
