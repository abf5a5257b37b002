"""What all the environments do: they step a batch, with any opponents, and hand out its observations."""

import warnings
from collections.abc import Sequence
from copy import deepcopy
from dataclasses import dataclass, replace
from typing import Any, TypeAlias, TypeVar

import numpy as np
from gymnasium.vector import AutoresetMode
from numpy.typing import ArrayLike

from foray.env.arrays import STOP, Array, ants_of, checked_actions
from foray.env.batch import Batch
from foray.env.compiled.shard import DRAW, RESTART
from foray.env.episode import Episode
from foray.env.observations import Observation, keys_of, packed, rows_of
from foray.env.rendering import Renderer, check_render_mode
from foray.env.settings import Settings, autoreset_mode_of, check_flag, check_limits
from foray.env.sides import NativeBot, Sides, identity_of, open_for_batch
from foray.errors import ForayError
from foray.formats.compiled.failure import Failure
from foray.formats.compiled.limits import Limits
from foray.formats.replay import Replay
from foray.game.basics import Team
from foray.game.outcome import Result
from foray.game.replay import Participants
from foray.loading.opening import BotLike
from foray.sandbox.bot import Bot

T = TypeVar("T")
Opponents: TypeAlias = BotLike | Sequence[BotLike]
Step: TypeAlias = tuple[Observation, Array, Array, Array, dict[str, Any]]

LEAST_SLOTS_TO_COPY_IN_SHARDS = 16
"""For fewer, arranging it takes longer than NumPy takes to copy the planes."""


@dataclass(frozen=True)
class Plan:
    """What an environment was made from. The caller plays `team` against `opponents`, or else plays both teams."""

    count: int
    settings: Settings
    team: Team | None = None
    opponents: tuple[BotLike, ...] = ()
    limits: Limits | None = None
    rng_seed: int | None = None
    threads: int = 1
    copy: bool = True
    autoreset_mode: AutoresetMode | str = AutoresetMode.NEXT_STEP
    render_mode: str | None = None


@dataclass(frozen=True)
class _Progress:
    """All that it takes to play a slot up to where it is."""

    origin: tuple[int, int]
    move_codes: bytes
    is_over: bool
    failure: Failure | None


class Matches:
    """A copy or a pickle of it goes on from the same tick of the same episodes."""

    def __init__(self, plan: Plan, bots: Sequence[Bot | NativeBot] = ()) -> None:
        """`bots` are the opponents, if they are open already."""
        check_flag("copy", plan.copy)
        check_limits(plan.limits)
        check_render_mode(plan.render_mode)
        self.autoreset_mode = autoreset_mode_of(plan.autoreset_mode)
        self._restarts_at_once = self.autoreset_mode is AutoresetMode.SAME_STEP
        self.batch = batch = Batch(plan.count, plan.settings, plan.rng_seed, plan.threads, plan.team)
        self.plan = replace(plan, settings=replace(plan.settings, map=batch.sample.map))
        self.keys = keys_of(plan.settings.observe)
        self._shards_copy = plan.copy and "observation" in self.keys and batch.count >= LEAST_SLOTS_TO_COPY_IN_SHARDS
        self.limits = plan.limits or Limits()
        self._actions = batch.arrays.actions[:, ants_of(plan.team)]
        self._rewards = batch.arrays.rewards if plan.team is None else batch.arrays.rewards[:, ants_of(plan.team)][:, 0]
        self._seats = 0
        self._opponents: Sides | None = None
        if plan.team is not None:
            opened = {identity_of(given): given for given in plan.opponents if not bots}
            opened_bots = {identity: open_for_batch(given, plan.limits) for identity, given in opened.items()}
            bots = bots or [opened_bots[identity_of(given)] for given in plan.opponents]
            self._opponents = self._seat(plan.team.other, bots, oppose=True)
        self._advisers: dict[object, tuple[BotLike, list[Sides]]] = {}
        self._advised: set[object] = set()
        """The advisers that have answered in the present states."""
        self._finished: dict[int, Episode] = {}
        """The episodes that the latest step ended and replaced."""
        self._renderers: dict[int, Renderer] = {}

    def reset(self, rng_seed: int | None) -> None:
        self.batch.reset(rng_seed)
        self._advised.clear()
        self._finished.clear()

    def advance(self) -> None:
        """Play the batch's actions."""
        batch, opponents = self.batch, self._opponents
        if self._advised or self._finished:
            self._advised.clear()
            self._finished.clear()
        if opponents is None:
            batch.step()
            return
        batch.check_ready()
        opponents.prepare()
        batch.step()
        failures = dict(opponents.failures())
        batch.failures |= failures
        for index, failure in failures.items():
            warnings.warn(f"{self.opponent(index)} forfeits by {failure.reason}: {failure.detail!r}", stacklevel=4)

    def step(self, actions: ArrayLike) -> Step:
        self._actions[...] = checked_actions(actions, self._actions.shape)
        if self._shards_copy:
            self.batch.start_copying()
        self.advance()
        arrays = self.batch.arrays
        rewards, terminated, truncated = self._rewards.copy(), arrays.terminated.copy(), arrays.truncated.copy()
        info = self._restart(terminated | truncated) if self._restarts_at_once else {}
        planes = self.batch.stop_copying() if self._shards_copy else None
        return self.observe(planes), rewards, terminated, truncated, info

    def observe(self, planes: Array | None = None) -> Observation:
        """`planes` are a copy of the latest, if there is one already."""
        arrays = self.batch.pages.lend()
        if self.plan.copy:
            for key, array in arrays.items():
                arrays[key] = planes if key == "observation" and planes is not None else array.copy()
        return packed(arrays, self.plan.settings.observe)

    def masks(self) -> Array:
        """Which moves each of the caller's ants may make, as bools."""
        self.batch.check_ready()
        return self.batch.pages.peek("action_mask", self.plan.team).astype(np.bool_)

    def ask(self, given: BotLike) -> Array:
        """The moves that a bot would make with the caller's ants. One that the mask forbids is given as stop."""
        masks, identity, arrays = self.masks(), identity_of(given), self.batch.arrays
        if identity not in self._advisers:
            bot, teams = open_for_batch(given, self.plan.limits), [self.plan.team] if self.plan.team else list(Team)
            self._advisers[identity] = given, [self._seat(team, [bot], oppose=False) for team in teams]
        advisers = self._advisers[identity][1]
        if identity not in self._advised:
            for sides in advisers:
                sides.prepare()
                self.batch.run(sides.number)
                if failures := list(sides.failures()):
                    index, failure = failures[0]
                    name = sides.bots[0].name
                    raise ForayError(f"{name} fails in slot {index} by {failure.reason}: {failure.detail!r}")
            self._advised.add(identity)
        moves = np.hstack([sides.moves() for sides in advisers]).astype(np.int64)
        is_allowed = np.take_along_axis(masks, moves[..., np.newaxis], -1)[..., 0]
        return np.where(is_allowed & ~(arrays.terminated | arrays.truncated)[:, np.newaxis], moves, STOP)

    def episode(self, index: int) -> Episode:
        """The episode that the latest step of a slot was part of."""
        self.batch.find(index)
        return self._finished.get(index) or self.batch.episode(index)

    def result(self, index: int) -> Result | None:
        shard, slot = self.batch.find(index)
        return self._finished[index].result if index in self._finished else shard.result(slot)

    def opponent(self, index: int) -> str:
        assert self._opponents is not None
        return self._opponents.drawn(self.episode(index).draw).name

    def replay(self, index: int, red: str, blue: str) -> Replay:
        return self.episode(index).replay(Participants(red, blue), self.limits)

    def render(self, index: int) -> str | Array | None:
        if self.plan.render_mode is None:
            return None
        renderer = self._renderers.setdefault(index, Renderer(self.plan.render_mode))
        return renderer.render(self.batch.episode(index))

    def close(self) -> None:
        self.batch.close()
        self._advisers.clear()
        if self._opponents is not None:
            self._opponents.close()

    def __reduce__(self) -> tuple[Any, ...]:
        return Matches, (self.plan,), self._progress()

    def __deepcopy__(self, memo: dict[int, object]) -> "Matches":
        copy = Matches(self.plan, self._opponents.bots if self._opponents else ())
        copy.__setstate__(self._progress())
        return copy

    def __setstate__(self, state: tuple[list[_Progress], dict[int, Episode]]) -> None:
        batch, (slots, finished) = self.batch, state
        self._finished = dict(finished)
        batch.is_started = bool(slots)
        for index, progress in enumerate(slots):
            shard, slot = batch.find(index)
            shard.restart_from(slot, progress.origin)
            if self._opponents and not progress.is_over:
                self._opponents.catch_up(index, progress.move_codes)
                continue
            shard.catch_up(slot, memoryview(progress.move_codes), False)
            if progress.failure and self.plan.team:
                batch.failures[index] = progress.failure
                shard.forfeit(slot, self.plan.team.other)
                shard.catch_up(slot, memoryview(b""), False)
        if slots:
            batch.run(DRAW)

    def _progress(self) -> tuple[list[_Progress], dict[int, Episode]]:
        slots = []
        for index in range(self.batch.count if self.batch.is_started else 0):
            (shard, slot), episode = self.batch.find(index), self.batch.episode(index)
            slots.append(_Progress(shard.origin(slot), episode.move_codes, episode.result is not None, episode.failure))
        return slots, self._finished

    def _seat(self, team: Team, bots: Sequence[Bot | NativeBot], oppose: bool) -> Sides:
        self._seats += 1
        return Sides(self.batch, self._seats - 1, team, bots, self.limits, oppose)

    def _restart(self, is_over: Array) -> dict[str, Any]:
        """Start new episodes in the slots that are over, and return Gymnasium's info about the old ones."""
        if not is_over.any():
            return {}
        final, results = np.full(len(is_over), None), np.full(len(is_over), None)
        ended = np.flatnonzero(is_over)
        seen = {key: self.batch.pages.peek(key, self.plan.team)[ended] for key in self.keys}
        for row, index in enumerate(ended.tolist()):
            self._finished[index] = episode = self.batch.episode(index)
            final[index], results[index] = packed(rows_of(seen, row), self.plan.settings.observe), episode.result
        self.batch.run(RESTART)
        final_info = {"result": results, "_result": is_over.copy()}
        return {"final_obs": final, "_final_obs": is_over, "final_info": final_info, "_final_info": is_over.copy()}


def copy_of(env: T) -> T:
    """An environment's `__copy__`. A shallow copy would share its matches with the original."""
    return deepcopy(env)
