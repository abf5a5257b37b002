"""A `.py` bot in a match. The bot can change anything inside the runner, so no reply is trusted."""

import json
from dataclasses import asdict
from itertools import product

import msgspec
import wasmtime
from wasmtime.component import Component, Linker

from foray.files import blaming
from foray.formats.compiled.failure import Failure, Reason
from foray.formats.compiled.limits import MAX_ACTION_BYTES, Limits
from foray.game.action import Action
from foray.game.basics import ANTS_PER_TEAM, Dir, Team
from foray.sandbox.cpython.inside.reply import DONE, MAX_EXPLANATION_CHARACTERS
from foray.sandbox.cpython.inside.surroundings import side_seed
from foray.sandbox.cpython.interpreter import own_build, runner
from foray.sandbox.cpython.sources import Sources
from foray.sandbox.engine import engine, root_cause
from foray.sandbox.interrupts import BRIEF_FUEL, interruptibly
from foray.sandbox.side import LoadError, Side, Turn

LOADING_FUEL = 2_000_000_000
"""For running the file and then its `setup`."""
EXPLAINING_FUEL = BRIEF_FUEL
# wasmtime's binding raises ValueError on an empty string, which only a bot that meddles with the runner returns.
CALL_ERRORS = (wasmtime.WasmtimeError, ValueError)
TOO_DEEP = "RecursionError: calls through a built-in, such as functools.cache, went too deep for the sandbox's stack"

_MESSAGES = {
    " ".join(moves): msgspec.json.encode(Action(*moves).message()) for moves in product(Dir, repeat=ANTS_PER_TEAM)
}


class PythonBot:
    """A bot's source, which can play any number of matches. Messages call it `origin`."""

    def __init__(self, sources: Sources, name: str, origin: str, runner_build: str | None = None) -> None:
        self.sources = sources
        self.name = name
        self.origin = origin
        self.runner_build = runner_build

    def start(self, team: Team, rng_seed: int, limits: Limits) -> "PythonSide":
        component = runner(self.runner_build or own_build())  # A fault in building it is not the bot's.
        with blaming(self.origin):
            return PythonSide(component, self.sources, side_seed(rng_seed, team), limits)


class _Forfeit(Exception):
    def __init__(self, reason: Reason, detail: str) -> None:
        self.failure = Failure(reason, detail)


class PythonSide(Side):
    """An interpreter of its own, in a store of its own, that has run the bot's file."""

    def __init__(self, component: Component, sources: Sources, rng_seed: int, limits: Limits) -> None:
        self.loading_fuel: int = 0
        self._limits = limits
        self._is_set_up = False
        self._fuel_used = 0
        self._printed: list[str] = []
        self._store = wasmtime.Store(engine())
        # At the cap itself, so that the bot gets a MemoryError, which it may catch.
        self._store.set_limits(memory_size=limits.max_memory_bytes)
        self._store.set_fuel(LOADING_FUEL)
        try:
            instance = Linker(engine()).instantiate(self._store, component)
        except wasmtime.WasmtimeError as error:
            cap, cause = limits.max_memory_bytes, root_cause(str(error))
            raise LoadError(f"Python cannot start with {cap:,} bytes of memory: {cause}") from None
        self._exports = {name: instance.get_func(self._store, name) for name in ("load", "setup", "tick", "explain")}
        request = {**asdict(sources), "seed": rng_seed, "entry": limits.entry}
        try:
            self._prepare("load", json.dumps(request))
        except _Forfeit as forfeit:
            raise LoadError(forfeit.failure.detail.partition("\n")[0]) from None

    def turn(self, world: bytes) -> Turn:
        view, ceiling = world.decode(), self._limits.fuel_per_tick
        self._fuel_used = 0
        try:
            if not self._is_set_up:
                self._is_set_up = True
                self._prepare("setup", view)
            line = self._ask("tick", view, ceiling, f"the {ceiling:,} fuel of one tick")
            if line not in _MESSAGES:
                raise self._forfeit(line)
        except _Forfeit as forfeit:
            return Turn(fuel=self._fuel_used, log=self._take_printed(), failure=forfeit.failure)
        return Turn(_MESSAGES[line], self._fuel_used, self._take_printed())

    def _prepare(self, export: str, text: str) -> None:
        """Make a call on the loading budget."""
        try:
            line = self._ask(export, text, LOADING_FUEL - self.loading_fuel, f"the {LOADING_FUEL:,} fuel for loading")
        finally:
            self.loading_fuel += self._fuel_used
            self._fuel_used = 0
        if line != DONE:
            raise self._forfeit(line)

    def _ask(self, export: str, text: str, fuel: int, budget: str) -> str:
        """The first line of the reply."""
        try:
            reply = self._call(export, fuel, text)
        except CALL_ERRORS as error:
            if self._store.get_fuel() == 0:
                raise _Forfeit(Reason.FUEL, f"it used up {budget}") from None
            cause = root_cause(str(error))
            detail = TOO_DEEP if cause.endswith("call stack exhausted") else f"Python itself stopped: {cause}"
            raise _Forfeit(Reason.TRAP, detail) from None
        finally:
            self._fuel_used = fuel - self._store.get_fuel()
        if len(reply) > MAX_ACTION_BYTES:
            raise _Forfeit(Reason.INVALID_ACTION, f"its answer is longer than the limit of {MAX_ACTION_BYTES}")
        line, _, printed = reply.partition("\n")
        self._printed.append(printed)
        return line

    def _forfeit(self, line: str) -> _Forfeit:
        """Ask the runner what went wrong, on fuel that is not counted."""
        reason = Reason(line) if line in (Reason.TRAP, Reason.MEMORY) else Reason.INVALID_ACTION
        try:
            return _Forfeit(reason, self._call("explain", EXPLAINING_FUEL)[: 2 * MAX_EXPLANATION_CHARACTERS])
        except CALL_ERRORS:
            return _Forfeit(reason, "it raised an exception that could not be described")

    def _call(self, export: str, fuel: int, *texts: str) -> str:
        function = self._exports[export]
        assert function is not None
        self._store.set_fuel(fuel)
        reply: str = interruptibly(lambda: function(self._store, *texts), fuel)
        return reply

    def _take_printed(self) -> bytes:
        printed = "".join(self._printed)
        self._printed.clear()
        return printed.encode()
