"""One side of a match in progress: its answer for this tick, and its fuel and log so far."""

from typing import TypeAlias

from foray.formats.compiled.failure import Failure, Reason
from foray.formats.compiled.limits import MAX_ACTION_BYTES, MAX_LOG_BYTES_PER_TICK, Limits
from foray.game.action import Action, ActionMessage
from foray.game.basics import Team
from foray.sandbox.compiled.calls import Handles, WasmCaller
from foray.sandbox.compiled.interpreter_calls import InterpreterCaller
from foray.typed.json import decode

MAX_LOG_BYTES = 8 * 1024 * 1024

Caller: TypeAlias = WasmCaller | InterpreterCaller


class Seat:
    """If it has handles it calls the side itself. Otherwise it is given each answer through `accept` or `fail`."""

    def __init__(self, team: Team, handles: Handles | None, limits: Limits) -> None:
        from foray.game.briefs import Briefer

        self.team = team
        self.briefer = Briefer(handles is not None and handles.takes_briefs)
        self.caller: Caller | None = None
        if handles is not None:
            self.caller = InterpreterCaller(handles, limits) if handles.is_interpreter else WasmCaller(handles, limits)
        self.shown = bytearray()
        self.answered = False
        self.action = Action()
        self.failure: Failure | None = None
        self.invalid_action = b""
        """The action that was not valid, if that is why it failed."""
        self.fuel: list[int] = []
        self.log = bytearray()
        self.log_ends: list[tuple[int, int]] = []
        """Each tick in which it printed, and where that tick's part of `log` ends."""
        self.log_bytes_dropped = 0

    def ask(self, caller: Caller, world: bytearray) -> int:
        """Have a sandboxed side answer, and return how many bytes it sent."""
        failure = caller.tick(world)
        sent = caller.output_size
        if failure is None:
            self.accept(caller.output(), caller.fuel_used)
        else:
            self.fail(failure, caller.fuel_used)
        if (printed := caller.read_log(self.failure is not None)) is not None:
            self.keep_log(printed)
            self.log_bytes_dropped += caller.log_bytes_dropped
        self.fuel[-1] = caller.fuel_used
        return sent

    def accept(self, text: memoryview, fuel: int) -> None:
        """Take an answer, which forfeits unless it is a valid action."""
        if len(text) > MAX_ACTION_BYTES:
            detail = f"the action is {len(text)} bytes long, past the limit of {MAX_ACTION_BYTES}"
            self.fail(Failure(Reason.INVALID_ACTION, detail), fuel)
            return
        message = decode(text, ActionMessage)
        action = None if message is None else message.action()
        if action is None:
            self.fail(Failure(Reason.INVALID_ACTION, ""), fuel)
            self.invalid_action = bytes(text)
            return
        self.action, self.answered = action, True
        self.fuel.append(fuel)

    def fail(self, failure: Failure, fuel: int) -> None:
        self.failure, self.answered = failure, True
        self.fuel.append(fuel)

    def keep_log(self, printed: memoryview) -> None:
        """Keep what was printed in the tick just answered, up to the caps."""
        if self.failure is None:
            kept = printed[: min(MAX_LOG_BYTES_PER_TICK, MAX_LOG_BYTES - len(self.log))]
        else:
            # The error comes last, and is kept however full the log is.
            kept = printed[-MAX_LOG_BYTES_PER_TICK:]
        self.log_bytes_dropped += len(printed) - len(kept)
        if len(kept) > 0:
            self.log += kept
            self.log_ends.append((len(self.fuel) - 1, len(self.log)))
