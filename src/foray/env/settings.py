"""The settings that every environment takes."""

from contextlib import suppress
from dataclasses import dataclass, replace
from numbers import Integral
from pathlib import Path
from typing import Literal, TypedDict

from foray.env.compiled.slot import EpisodeSettings
from foray.errors import ForayError
from foray.formats.maps import DEFAULT_MAP, Map, load_map
from foray.formats.setup import Setup, new_setup
from foray.game.layout import Layout
from foray.game.rules import MAX_TICKS, Rules, Simulation, out_of_range

MAZES_TRIED = 32
REWARDS = ("score", "result")


class Options(TypedDict, total=False):
    """The fields of `Settings`, as keywords."""

    map: str | Path | Map
    maze_seed: int | str | None
    rules: Rules
    fog: bool
    max_ticks: int
    reward: Literal["score", "result"]


@dataclass(frozen=True)
class Settings:
    """A recipe gives a new maze at each reset, unless `maze_seed` picks one. A drawn map is always the same."""

    map: str | Path | Map = DEFAULT_MAP
    maze_seed: int | str | None = None
    rules: Rules = Rules()  # noqa: RUF009
    fog: bool = False
    max_ticks: int = Simulation().max_ticks
    reward: Literal["score", "result"] = "score"

    def sample(self) -> Setup:
        """Make one match that these settings allow, which proves that a search for a playable maze will end."""
        chosen = self.map if isinstance(self.map, Map) else load_map(self.map)
        rules = replace(self.rules, fog=bool(self.fog or self.rules.fog))
        simulation = Simulation(max_ticks=whole_number("max_ticks", self.max_ticks, 1, MAX_TICKS))
        if self.maze_seed is None:
            for rng_seed in range(MAZES_TRIED):
                with suppress(ForayError):
                    return new_setup(chosen, rng_seed, rules, simulation)
        return new_setup(chosen, self.maze_seed, rules, simulation)

    def for_episodes(self, sample: Setup) -> EpisodeSettings:
        if self.reward not in REWARDS:
            raise ForayError(f"reward must be 'score' or 'result', not {self.reward!r}")
        plan, is_fixed = sample.map.plan, self.maze_seed is not None
        return EpisodeSettings(
            layout=sample.layout,
            recipe=None if is_fixed or isinstance(plan, Layout) else plan,
            fixed_rng_seed=sample.signed_rng_seed if is_fixed else None,
            rules=sample.rules,
            simulation=sample.simulation,
            result_only=self.reward == "result",
        )


def whole_number(name: str, value: object, least: int, most: int) -> int:
    if not isinstance(value, Integral) or isinstance(value, bool):
        raise ForayError(f"{name} must be a whole number, not {value!r}")
    if problem := out_of_range(name, int(value), least, most):
        raise ForayError(problem)
    return int(value)
