"""The settings that every environment takes."""

from collections.abc import Mapping
from contextlib import suppress
from dataclasses import dataclass, fields, replace
from numbers import Integral
from pathlib import Path
from typing import Any, Literal, TypedDict

import numpy as np
from gymnasium.vector import AutoresetMode

from foray.env.compiled.slot import EpisodeSettings
from foray.env.observations import USUAL_KEYS, Observe
from foray.errors import ForayError
from foray.formats.compiled.limits import Limits
from foray.formats.maps import DEFAULT_MAP, Map, load_map
from foray.formats.setup import Setup, new_setup
from foray.game.layout import Layout
from foray.game.rules import MAX_TICKS, Rules, Simulation, out_of_range

MAZES_TRIED = 32
REWARDS = ("score", "result")
AUTORESET_MODES = {"next_step": AutoresetMode.NEXT_STEP, "same_step": AutoresetMode.SAME_STEP}


class Options(TypedDict, total=False):
    """The fields of `Settings`, as keywords."""

    map: str | Path | Map
    maze_seed: int | str | None
    rules: Rules
    fog: bool
    max_ticks: int
    reward: Literal["score", "result"]
    observe: Observe


@dataclass(frozen=True)
class Settings:
    """A recipe gives a new maze at each reset, unless `maze_seed` picks one. A drawn map is always the same."""

    map: str | Path | Map = DEFAULT_MAP
    maze_seed: int | str | None = None
    rules: Rules = Rules()  # noqa: RUF009
    fog: bool = False
    max_ticks: int = Simulation().max_ticks
    reward: Literal["score", "result"] = "score"
    observe: Observe = USUAL_KEYS

    @staticmethod
    def of(options: Mapping[str, Any]) -> "Settings":
        for name in options:
            if name not in Options.__annotations__:
                shared = ", ".join(Options.__annotations__)
                raise ForayError(f"this environment has no setting {name!r}; those that all have are {shared}")
        return Settings(**options)

    def sample(self) -> Setup:
        """Make one match that these settings allow, which proves that a search for a playable maze will end."""
        check_rules(self.rules)
        check_flag("fog", self.fog)
        chosen = map_of(self.map)
        rules = replace(self.rules, fog=bool(self.fog or self.rules.fog))
        simulation = Simulation(max_ticks=whole_number("max_ticks", self.max_ticks, 1, MAX_TICKS))
        if self.maze_seed is None:
            for rng_seed in range(MAZES_TRIED):
                with suppress(ForayError):
                    return new_setup(chosen, rng_seed, rules, simulation)
        return new_setup(chosen, self.maze_seed, rules, simulation)

    def for_episodes(self, sample: Setup) -> EpisodeSettings:
        if not isinstance(self.reward, str) or self.reward not in REWARDS:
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


def map_of(given: object) -> Map:
    if not isinstance(given, Map | str | Path):
        raise ForayError(f"map must be a map's name, a path or a Map, not {given!r:.200}")
    return given if isinstance(given, Map) else load_map(given)


def check_flag(name: str, value: object) -> None:
    if not isinstance(value, Integral | np.bool_) or value not in (0, 1):
        raise ForayError(f"{name} must be True or False, not {value!r:.200}")


def check_rules(rules: object) -> None:
    check_record("rules", rules, Rules)


def check_limits(limits: object) -> None:
    if limits is not None:
        check_record("limits", limits, Limits)


def check_record(name: str, value: Any, kind: type[Rules | Limits | Simulation]) -> None:
    """Check that a value is of this class, and that each of its fields has the right type and is in range."""
    if not isinstance(value, kind):
        raise ForayError(f"{name} must be a foray.{kind.__name__}, not {value!r:.200}")
    for field in fields(kind):
        if type(item := getattr(value, field.name)) is not (wanted := type(field.default)):
            raise ForayError(f"{field.name} must be of the type {wanted.__name__}, not {item!r:.200}")
    if problem := value.problem():
        raise ForayError(problem)


def autoreset_mode_of(given: object) -> AutoresetMode:
    for name, mode in AUTORESET_MODES.items():
        if given is mode or (isinstance(given, str) and given in (name, mode.value)):
            return mode
    raise ForayError(f"autoreset_mode must be 'next_step' or 'same_step', not {given!r:.200}")
