"""Runs a bot's file in this process, for debuggers and tests. It is neither sandboxed nor metered."""

import sys
import sysconfig
import time
from collections.abc import Callable, Iterator, Sequence
from contextlib import chdir, contextmanager
from copy import deepcopy
from importlib.machinery import PathFinder
from importlib.util import module_from_spec
from itertools import chain
from pathlib import Path
from pkgutil import iter_modules
from types import ModuleType
from typing import Any

import foray.bots
from foray.formats.compiled.limits import LOADING_FUEL, Limits
from foray.game.action import Action
from foray.game.basics import Team
from foray.game.world import World
from foray.sandbox.cpython.inside.entry_point import Tick, checked_action, starter
from foray.sandbox.cpython.inside.files import Files
from foray.sandbox.cpython.inside.importer import Importer
from foray.sandbox.cpython.inside.surroundings import GameClock, seed_random
from foray.sandbox.cpython.sources import Sources, gather
from foray.sandbox.seeding import side_rng_seed
from foray.typed.host import estimated_fuel, host


class InProcessBot:
    """One side of one match, as a callable. It has its own modules, `random` and clocks, as in the sandbox.

    The first call runs the file and then its `setup`. During a call the bot's modules are in `sys.modules`, and its
    folder is the working folder, so call bots from one thread at a time. `sources` stand in for what the files hold.
    """

    def __init__(
        self,
        path: str | Path,
        team: Team | str,
        seed: int,
        entry: str = "tick",
        *,
        sources: Sources | None = None,
        fuel_per_tick: int = Limits().fuel_per_tick,
    ) -> None:
        path, team = Path(path), Team(team)
        sources = sources or gather(path)
        self._folder = path.resolve().parent
        code = {name: text.encode() for name, text in sources.files.items()}
        self.importer = Importer(sources.main, code, str(self._folder), f"{self._folder}/")
        self._files = Files()
        self._files.contents, self._files.shortfall = sources.data, sources.shortfall
        self._entry_point = entry
        self._fuel_per_tick = fuel_per_tick
        self._tick: Tick | None = None
        own_time, own_random = ModuleType("time"), _fresh_random()
        vars(own_time).update(vars(time))
        self._clock = GameClock(own_time)
        seed_random(own_random, side_rng_seed(seed, team))
        references = ["foray.bots", *(module.name for module in iter_modules(foray.bots.__path__, "foray.bots."))]
        self._modules: dict[str, ModuleType | None] = {"time": own_time, "random": own_random}
        self._modules |= dict.fromkeys([*self.importer.module_names, *references])
        self._search_path = sys.path.copy()

    def __call__(self, world: World) -> Action:
        return self.play(world, lambda tick, world: tick(world))

    def play(self, world: World, call: Callable[[Tick, World], object], readings: Sequence[int] = ()) -> Action:
        """Play one tick through `call(tick, world)`, so that a debugger can make the call.

        `readings` are what `fuel_left` is to return, in order. After those, it is an estimate from the time taken.
        """
        recorded = iter(readings)

        def set_gauge(fuel: int) -> None:
            values = chain(recorded, iter(estimated_fuel(readings[-1] if readings else fuel), None))
            host.fuel_left = lambda: next(values)

        with self._own_surroundings():
            if self._tick is None:
                set_gauge(LOADING_FUEL)
                start = starter(self.importer.run(), self._entry_point)
                self._tick = start(deepcopy(world, {id(world.board): world.board}))
            set_gauge(self._fuel_per_tick)
            self._clock.set_to(world, self._fuel_per_tick)
            return checked_action(call(self._tick, world))

    @contextmanager
    def _own_surroundings(self) -> Iterator[None]:
        finders: Any = sys.meta_path
        outer_modules, outer = _exchange(self._modules), (sys.path, host.fuel_left, host.data)
        sys.path, host.data = self._search_path, self._files.data
        finders.insert(0, self.importer)
        try:
            with chdir(self._folder):
                yield
        finally:
            finders.remove(self.importer)
            self._search_path = sys.path
            sys.path, host.fuel_left, host.data = outer
            self._modules = _exchange(dict.fromkeys(self.importer.module_names) | outer_modules)


def _exchange(modules: dict[str, ModuleType | None]) -> dict[str, ModuleType | None]:
    """Put these modules in `sys.modules`, remove those that are None, and return what was there before."""
    replaced = {name: sys.modules.pop(name, None) for name in modules}
    sys.modules.update({name: module for name, module in modules.items() if module is not None})
    return replaced


def _fresh_random() -> ModuleType:
    spec = PathFinder.find_spec("random", [sysconfig.get_path("stdlib")])
    assert spec is not None and spec.loader is not None
    module = module_from_spec(spec)
    spec.loader.exec_module(module)
    return module
