"""The opponent's seat in an environment. It checks answers just as a match does."""

from foray.env.compiled.moves import numbers_of
from foray.formats.compiled.failure import Failure
from foray.formats.compiled.limits import Limits
from foray.game.basics import Team
from foray.match.compiled.seat import Seat
from foray.sandbox.compiled.calls import Handles


class OpponentSeat:
    """`answer` gives the three moves as numbers, or nothing if the bot has failed."""

    def __init__(self, team: Team, handles: Handles | None, limits: Limits) -> None:
        self.seat = Seat(team, handles, limits)

    def answer(self, text: memoryview) -> bytes:
        """With handles, `text` is a world for the module. Without, it is the action that the side gave."""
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

    def invalid_action(self) -> bytes:
        return self.seat.invalid_action

    def log(self) -> bytes:
        """What a wasm bot printed in its latest tick."""
        return bytes(self.seat.log)
