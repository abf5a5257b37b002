"""A `.py` bot in a match: starting its interpreter, and finding out why it has failed."""

import json
import re
from dataclasses import replace

from foray.errors import MachineError
from foray.files import blaming
from foray.formats.compiled.failure import Failure, Reason
from foray.formats.compiled.limits import MAX_LOG_BYTES_PER_TICK, Limits
from foray.game.basics import Team
from foray.sandbox.compiled.interpreter_calls import REFUSED, STOPPED
from foray.sandbox.compiled.stopwatch_words import LOADING_WORD
from foray.sandbox.cpython.inside.reply import MAX_EXPLANATION_CHARACTERS
from foray.sandbox.cpython.instance import Instance
from foray.sandbox.cpython.sources import Sources
from foray.sandbox.engine import check_machine, root_cause
from foray.sandbox.seeding import side_rng_seed
from foray.sandbox.side import LoadError, Side, Turn

EXPLAINING_FUEL = 200_000_000
MAX_WASM_MEMORY = 1 << 32
TOO_DEEP = "RecursionError: calls inside Python itself went too deep for its stack"
STACK_OVERFLOW = "out of bounds memory access"
"""How wasmtime describes the trap of stack_guard.py."""

LAST_WORDS = re.compile(rb"([^\0]*)\0([0-9]{1,10})\n(.{0,%d})" % MAX_LOG_BYTES_PER_TICK, re.DOTALL)
MAX_LAST_WORDS_BYTES = 1 << 16


class PythonBot:
    """A bot's source, which can play any number of matches. Error messages call it `origin`."""

    def __init__(self, sources: Sources, name: str, origin: str) -> None:
        self.sources = sources
        self.name = name
        self.origin = origin

    def start(self, team: Team, rng_seed: int, limits: Limits) -> "PythonSide":
        with blaming(self.origin):
            return PythonSide(self.sources, side_rng_seed(rng_seed, team), limits)

    def start_watched(self, team: Team, rng_seed: int, limits: Limits) -> "PythonSide":
        """As `start`, but the side's gauge keeps its readings from the first."""
        with blaming(self.origin):
            return PythonSide(self.sources, side_rng_seed(rng_seed, team), limits, keeps_readings=True)


class PythonSide(Side):
    """An interpreter that has run the bot's file."""

    def __init__(self, sources: Sources, rng_seed: int, limits: Limits, keeps_readings: bool = False) -> None:
        self._limits = limits
        self._is_explained = False
        instance = self._instance = Instance(limits)
        self.gauge, self.handles, self.stopwatch = instance.gauge, instance.handles, instance.stopwatch
        if keeps_readings:
            self.gauge.keep_readings()
        self._instance.give_files({name: text.encode() for name, text in sources.files.items()} | sources.data)
        request: dict[str, object] = {"main": sources.main, "shortfall": sources.shortfall, "entry_point": limits.entry}
        request |= {
            "rng_seed": rng_seed,
            "fuel": limits.fuel_per_tick,
            "is_barred": sources.is_barred_from_shipped_bots,
        }
        text = bytearray(json.dumps(request).encode())
        if failure := instance.run(lambda: instance.caller.prepare(instance.address("load"), text)):
            raise LoadError(self._explained(failure)[0].detail.partition("\n")[0])

    @property
    def loading_fuel(self) -> int:
        fuel: int = self._instance.stopwatch.words[LOADING_WORD]
        return fuel

    def turn(self, world: bytes) -> Turn:
        caller = self._instance.caller
        failure = self._instance.run(lambda: caller.tick(bytearray(world)))
        action = b"" if failure else bytes(caller.output())
        turn = Turn(action, caller.fuel_used, bytes(caller.log), None, caller.log_bytes_dropped)
        if failure is None:
            return turn
        failure, printed, dropped = self._explained(failure)
        self._is_explained = True
        return replace(
            turn, failure=failure, log=turn.log + printed, log_bytes_dropped=turn.log_bytes_dropped + dropped
        )

    def explain(self, failure: Failure) -> Turn:
        if self._is_explained:
            return super().explain(failure)
        failure, printed, dropped = self._explained(failure)
        return Turn(log=printed, failure=failure, log_bytes_dropped=dropped)

    def _explained(self, failure: Failure) -> tuple[Failure, bytes, int]:
        """What went wrong, what the bot printed but could not send, and how much of that is lost."""
        if failure.reason is Reason.FUEL:
            said = LAST_WORDS.fullmatch(self._instance.last_words(EXPLAINING_FUEL, MAX_LAST_WORDS_BYTES))
            if said is not None:
                where = said[1].decode(errors="replace")[:MAX_EXPLANATION_CHARACTERS]
                return Failure(Reason.FUEL, failure.detail + where), said[3], int(said[2])
        elif failure.detail.startswith(STOPPED):
            message = failure.detail.removeprefix(STOPPED)
            check_machine(message)
            cause = root_cause(message)
            failure = Failure(
                Reason.TRAP, TOO_DEEP if cause.endswith(STACK_OVERFLOW) else f"Python itself stopped: {cause}"
            )
        elif failure.detail.startswith(REFUSED):
            failure = self._ask_why(failure.detail.removeprefix(REFUSED))
        return failure, b"", 0

    def _ask_why(self, line: str) -> Failure:
        reason = Reason(line) if line in (Reason.TRAP, Reason.MEMORY) else Reason.INVALID_ACTION
        if reason is Reason.MEMORY:
            _check_room(min(self._limits.max_memory_bytes, MAX_WASM_MEMORY))
        detail = (
            self._instance.ask("explain", "", EXPLAINING_FUEL) or "it raised an exception that could not be described"
        )
        return Failure(reason, detail[: 2 * MAX_EXPLANATION_CHARACTERS])


def _check_room(size: int) -> None:
    """Python cannot tell whether the cap or the machine refused it memory, so ask the machine for as much."""
    # Starting children is slow to import, and only a bot that has run out of memory comes here.
    from foray.children.parent import can_map

    if not can_map(size):
        raise MachineError("this machine has too little memory left to run a bot")
