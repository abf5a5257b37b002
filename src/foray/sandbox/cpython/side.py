"""A `.py` bot in a match. The bot can change anything inside its interpreter, so no reply is trusted."""

import json
import re
from itertools import product

import msgspec

from foray.errors import MachineError
from foray.files import blaming
from foray.formats.compiled.failure import Failure, Reason, out_of_time
from foray.formats.compiled.limits import LOADING_FUEL, MAX_LOG_BYTES_PER_TICK, Limits
from foray.game.action import Action
from foray.game.basics import ANTS_PER_TEAM, Dir, Team
from foray.sandbox.cpython.inside.reply import DONE, MAX_EXPLANATION_CHARACTERS
from foray.sandbox.cpython.inside.surroundings import side_rng_seed
from foray.sandbox.cpython.instance import Instance, OutOfTime, Stopped
from foray.sandbox.cpython.sources import Sources
from foray.sandbox.side import LoadError, Side, Turn

EXPLAINING_FUEL = 200_000_000
MAX_WASM_MEMORY = 1 << 32
TOO_DEEP = "RecursionError: calls inside Python itself went too deep for its stack"
STACK_OVERFLOW = "out of bounds memory access"
"""How wasmtime describes the trap of stack_guard.py."""

# The bounds here keep a bot from making the host read a great deal for little fuel.
REPLY = re.compile(rf"([\w ]{{1,32}})(?:\n([0-9]{{1,10}})\n([\x00-\xff]{{0,{MAX_LOG_BYTES_PER_TICK}}}))?")
LAST_WORDS = re.compile(rb"([^\0]*)\0([0-9]{1,10})\n(.{0,%d})" % MAX_LOG_BYTES_PER_TICK, re.DOTALL)
MAX_LAST_WORDS_BYTES = 1 << 16
ACTIONS = {
    " ".join(moves): msgspec.json.encode(Action(*moves).message()) for moves in product(Dir, repeat=ANTS_PER_TEAM)
}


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


class _Forfeit(Exception):
    def __init__(self, reason: Reason, detail: str) -> None:
        self.failure = Failure(reason, detail)


class PythonSide(Side):
    """An interpreter that has run the bot's file."""

    def __init__(self, sources: Sources, rng_seed: int, limits: Limits, keeps_readings: bool = False) -> None:
        self._loading_fuel = 0
        self._limits = limits
        self._is_set_up = False
        self._fuel_used = 0
        self._log = b""
        self._log_bytes_dropped = 0
        self._instance = Instance(limits)
        self.gauge = self._instance.gauge
        if keeps_readings:
            self.gauge.keep_readings()
        self._instance.give_files({name: text.encode() for name, text in sources.files.items()} | sources.data)
        request: dict[str, object] = {"main": sources.main, "shortfall": sources.shortfall, "entry_point": limits.entry}
        request |= {
            "rng_seed": rng_seed,
            "fuel": limits.fuel_per_tick,
            "is_barred": sources.is_barred_from_shipped_bots,
        }
        try:
            self._prepare("load", json.dumps(request))
        except _Forfeit as forfeit:
            raise LoadError(forfeit.failure.detail.partition("\n")[0]) from None

    @property
    def loading_fuel(self) -> int:
        return self._loading_fuel

    def turn(self, world: bytes) -> Turn:
        view, ceiling = world.decode(), self._limits.fuel_per_tick
        action, failure = b"", None
        try:
            if not self._is_set_up:
                self._is_set_up = True
                self._prepare("setup", view)
            line = self._ask("tick", view, ceiling, f"the {ceiling:,} fuel of one tick")
            if line not in ACTIONS:
                raise self._forfeit(line)
            action = ACTIONS[line]
        except _Forfeit as forfeit:
            failure = forfeit.failure
        turn = Turn(action, self._fuel_used, self._log, failure, self._log_bytes_dropped)
        self._log, self._log_bytes_dropped = b"", 0
        return turn

    def _prepare(self, export: str, text: str) -> None:
        """Make a call that is paid for from the fuel for loading."""
        try:
            line = self._ask(export, text, LOADING_FUEL - self.loading_fuel, f"the {LOADING_FUEL:,} fuel for loading")
        finally:
            self._loading_fuel += self._fuel_used
            self._fuel_used = 0
        if line != DONE:
            raise self._forfeit(line)

    def _ask(self, export: str, text: str, fuel: int, budget: str) -> str:
        """Make a call, keep what the bot printed, and return the first line of the reply."""
        try:
            reply = REPLY.fullmatch(self._instance.call(export, fuel, text))
        except Stopped as stop:
            if self._instance.fuel_used == fuel:
                raise _Forfeit(Reason.FUEL, f"it used up {budget}{self._take_last_words()}") from None
            detail = TOO_DEEP if str(stop).endswith(STACK_OVERFLOW) else f"Python itself stopped: {stop}"
            raise _Forfeit(Reason.TRAP, detail) from None
        except OutOfTime:
            raise _Forfeit(Reason.TIME, out_of_time().detail) from None
        finally:
            self._fuel_used = self._instance.fuel_used
        if reply is None:
            raise _Forfeit(Reason.INVALID_ACTION, "it changed the code that sends its answer, which cannot be read")
        line, dropped, printed = reply.groups("")
        self._log += printed.encode("latin-1")
        self._log_bytes_dropped += int(dropped or 0)
        return line

    def _take_last_words(self) -> str:
        """Keep what a bot printed before it ran out of fuel, and return where it was. This burns none of its fuel."""
        said = LAST_WORDS.fullmatch(self._instance.last_words(EXPLAINING_FUEL, MAX_LAST_WORDS_BYTES))
        if said is None:
            return ""
        where, dropped, printed = said.groups()
        self._log += printed
        self._log_bytes_dropped += int(dropped)
        return where.decode(errors="replace")[:MAX_EXPLANATION_CHARACTERS]

    def _forfeit(self, line: str) -> _Forfeit:
        """Ask the interpreter what went wrong. The fuel for this is not counted."""
        reason = Reason(line) if line in (Reason.TRAP, Reason.MEMORY) else Reason.INVALID_ACTION
        if reason is Reason.MEMORY:
            _check_room(min(self._limits.max_memory_bytes, MAX_WASM_MEMORY))
        try:
            return _Forfeit(reason, self._instance.call("explain", EXPLAINING_FUEL)[: 2 * MAX_EXPLANATION_CHARACTERS])
        except (Stopped, OutOfTime):
            return _Forfeit(reason, "it raised an exception that could not be described")


def _check_room(size: int) -> None:
    """Python cannot tell whether the cap or the machine refused it memory, so ask the machine for as much."""
    # Starting children is slow to import, and only a bot that has run out of memory comes here.
    from foray.children.parent import can_map

    if not can_map(size):
        raise MachineError("this machine has too little memory left to run a bot")
