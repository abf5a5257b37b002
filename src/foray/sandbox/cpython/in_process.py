"""Runs a bot's file in this process, for debuggers and tests. It is neither sandboxed nor metered."""

import sys
import sysconfig
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from copy import deepcopy
from importlib.machinery import PathFinder
from importlib.util import module_from_spec
from pathlib import Path
from pkgutil import iter_modules
from types import ModuleType
from typing import Any

import foray.bots
from foray.game.action import Action
from foray.game.basics import Team
from foray.game.world import World
from foray.sandbox.cpython.inside.importer import Importer, checked_action
from foray.sandbox.cpython.inside.surroundings import GameClock, seed_random, side_rng_seed
from foray.sandbox.cpython.sources import gather


class InProcessBot:
    """One side of one match, as a callable. It has its own modules, `random` and clocks, as in the sandbox.

    The first call runs the file and then its `setup`. During a call the bot's modules are in `sys.modules`, so call
    bots from one thread at a time.
    """

    def __init__(self, path: str | Path, team: Team | str, seed: int, entry: str = "tick") -> None:
        path, team = Path(path), Team(team)
        sources = gather(path)
        self.importer = Importer(sources.main, sources.files, f"{path.resolve().parent}/")
        self._entry_point = entry
        self._tick: Callable[..., object] | None = None
        own_time, own_random = ModuleType("time"), _fresh_random()
        vars(own_time).update(vars(time))
        self._clock = GameClock(own_time)
        seed_random(own_random, side_rng_seed(seed, team))
        references = ["foray.bots", *(module.name for module in iter_modules(foray.bots.__path__, "foray.bots."))]
        self._modules: dict[str, ModuleType | None] = {"time": own_time, "random": own_random}
        self._modules |= dict.fromkeys(self.importer.module_names + references)

    def __call__(self, world: World) -> Action:
        return self.play(world, lambda tick, world: tick(world))

    def play(self, world: World, call: Callable[[Callable[..., object], World], object]) -> Action:
        """Play one tick through `call(tick, world)`, so that a debugger can make the call."""
        self._clock.set_to(world)
        with self._own_imports():
            if self._tick is None:
                self._tick, setup = self.importer.run(self._entry_point)
                if setup is not None:
                    setup(deepcopy(world, {id(world.board): world.board}))
            return checked_action(call(self._tick, world))

    @contextmanager
    def _own_imports(self) -> Iterator[None]:
        finders: Any = sys.meta_path
        outer = _exchange(self._modules)
        finders.insert(0, self.importer)
        try:
            yield
        finally:
            finders.remove(self.importer)
            self._modules = _exchange(outer)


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
