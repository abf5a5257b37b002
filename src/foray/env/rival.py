"""A controller's seat in an environment, held to the contract as in a match. It is typed Python, and runs compiled."""

from foray.env.moves import numbers_of
from foray.formats.failure import Failure
from foray.formats.limits import Limits
from foray.game.terms import Team
from foray.match.seat import Seat
from foray.sandbox.calls import Handles


class Rival:
    """`answer` gives the three moves as numbers, or nothing if the controller has failed."""

    def __init__(self, team: Team, handles: Handles | None, limits: Limits) -> None:
        self.seat = Seat(team, handles, limits)

    def answer(self, text: memoryview) -> bytes:
        """With handles, `text` is a world for the module. Without, it is the action that Python's guest gave."""
        seat = self.seat
        caller = seat.caller
        seat.fuel.clear()
        seat.log.clear()
        seat.log_ends.clear()
        if caller is None:
            seat.accept(text, 0)
        else:
            seat.ask(caller, bytearray(text))
        return bytes(numbers_of(seat.action, seat.team)) if seat.failure is None else b""

    def failure(self) -> Failure | None:
        return self.seat.failure

    def evidence(self) -> bytes:
        return self.seat.evidence
