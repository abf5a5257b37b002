"""Everything that fixes a match before its first move."""

import warnings
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path

from foray.errors import ForayError
from foray.files import blaming
from foray.formats.maps import DEFAULT_MAP, Map, load_map, read_rng_seed, rng_seed_text
from foray.game.fairness import asymmetry, unfit_for_a_match
from foray.game.layout import Layout
from foray.game.rules import Rules, Simulation
from foray.typed import wrapping_add


@dataclass(frozen=True)
class Setup:
    """The maze, the rules and the clock. Make one with `new_setup`, which checks them."""

    map: Map
    rng_seed: int
    rules: Rules
    simulation: Simulation

    @cached_property
    def layout(self) -> Layout:
        return self.map.layout(self.rng_seed)

    @property
    def signed_rng_seed(self) -> int:
        """The maze seed as a signed 64-bit int, which is how typed Python holds it."""
        return wrapping_add(self.rng_seed, 0)


def new_setup(
    map: str | Path | Map = DEFAULT_MAP,
    seed: int | str | None = None,
    rules: Rules | None = None,
    simulation: Simulation | None = None,
) -> Setup:
    """The set-up of a new match. A maze that is unfit for a match is refused, and a lopsided one gives a warning."""
    chosen, source = (map, map.id) if isinstance(map, Map) else (load_map(map), map)
    setup = Setup(
        chosen, read_rng_seed(chosen.seed if seed is None else seed), rules or Rules(), simulation or Simulation()
    )
    if problem := setup.rules.problem() or setup.simulation.problem() or chosen.plan.problem():
        raise ForayError(problem)
    drawn = isinstance(chosen.plan, Layout)
    with blaming(source if drawn else f"{source} with seed {rng_seed_text(setup.rng_seed)}"):
        if problem := unfit_for_a_match(setup.layout):
            raise ForayError(problem)
    if drawn and (difference := asymmetry(setup.layout)):
        warnings.warn(f"{source} is not mirror-symmetric: {difference}", stacklevel=2)
    return setup
