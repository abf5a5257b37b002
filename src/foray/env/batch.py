"""The batch of compiled matches behind every environment, with its memory and its threads."""

import os
import secrets
import weakref
from bisect import bisect
from collections.abc import Sequence
from dataclasses import replace
from itertools import pairwise

import numpy as np

from foray.artifacts.native import compiled
from foray.env.arrays import Array, Arrays, address
from foray.env.compiled.shard import DONE, DRAW, QUIT, RESTART, STEP, Shard
from foray.env.episode import Episode
from foray.env.observations import USUAL_KEYS, keys_of, team_bytes
from foray.env.pages import Pages
from foray.env.settings import Settings, whole_number
from foray.env.threads import SandboxedSides, ShardThread
from foray.errors import ForayError
from foray.formats.compiled.failure import Failure
from foray.formats.maps import read_rng_seed
from foray.game.basics import Team
from foray.game.outcome import Ending
from foray.sandbox.interrupts import run_sides
from foray.typed import wrapping_add

MAX_THREADS = 256
MAX_OBSERVATION_BYTES = 4 * 1024**3


class Batch:
    """`step` plays `arrays.actions`, which must be in range, and restarts the slots whose match was over.

    `pages` lends the observations of `team`, or of both teams if that is None.
    """

    def __init__(
        self, count: int, settings: Settings, rng_seed: int | None = None, threads: int = 1, team: Team | None = None
    ) -> None:
        self.sample = settings.sample()
        episodes, layout, keys = settings.for_episodes(self.sample), self.sample.layout, keys_of(settings.observe)
        slot_bytes = len(Team) * team_bytes(list({*USUAL_KEYS, *keys}), layout.width, layout.height)
        self.count = whole_number("num_envs", count, 1, MAX_OBSERVATION_BYTES // slot_bytes)
        threads = min(whole_number("threads", threads, 1, MAX_THREADS), self.count)
        self.arrays = arrays = Arrays(self.count)
        self.pages = Pages(self.count, layout.width, layout.height, keys, team)
        self.failures: dict[int, Failure] = {}
        """For each slot, why its opponent last forfeited."""
        self._orders = arrays.orders.data
        self._errors: list[Exception] = []
        others = [ShardThread(self._errors) for _ in range(threads - 1)]
        handoffs = [thread.handoff for thread in others]
        self.starts = [self.count * index // threads for index in range(threads + 1)]
        """The first slot of each shard, and then the number of slots."""
        self.shards = [
            compiled(Shard)(episodes, end - first, arrays.step_at.later(first), address(arrays.orders), own)
            for (first, end), own in zip(pairwise(self.starts), [handoffs, *([one] for one in handoffs)], strict=True)
        ]
        self.sandboxed = [SandboxedSides() for _ in self.shards]
        self.fuel_per_tick = 0
        """The most that a sandboxed side may burn."""
        self._place(0)
        self._reseed(secrets.randbits(64) if rng_seed is None else rng_seed)
        self.is_started = self.is_closed = False
        self._process = os.getpid() if others else None
        self._copies: list[Array] = []
        self.memory: list[object] = [arrays, self.pages, self._copies]
        """All that the shards write to."""
        for thread, shard, sandboxed in zip(others, self.shards[1:], self.sandboxed[1:], strict=True):
            thread.start(shard, sandboxed, self.memory)
        self._stop_threads = weakref.finalize(self, _stop, others, arrays)

    def reset(self, rng_seed: int | None = None) -> None:
        """Restart every slot. Slot `i` takes the maze of `rng_seed + i`, or its next maze if none is given."""
        self._check_usable()
        self.shards[0].wait_for_others()
        if rng_seed is not None:
            self._reseed(rng_seed)
        for shard in self.shards:
            shard.abandon()
        self.is_started = True
        self._orders[1] = self.pages.turn(self._place)
        self.run(RESTART)

    def step(self) -> None:
        if self.is_closed or self._process or not self.is_started:
            self.check_ready()
        self._orders[1] = self.pages.turn(self._place)
        self.run(STEP)

    def start_copying(self) -> None:
        """Have the planes copied into a new array as they are drawn, so that the threads share that work."""
        self.check_ready()
        if self._copies:
            # A step was interrupted, and a thread may still be writing to its array.
            self.shards[0].wait_for_others()
        planes = self.pages.lend()["observation"]
        self._orders[2] = 0
        self._copies[:] = [np.empty(planes.shape, planes.dtype)]
        self._orders[2] = address(self._copies[0])

    def stop_copying(self) -> Array:
        """Give the array up. It is whole if there has been a step since `start_copying`."""
        self._orders[2] = 0
        return self._copies.pop()

    def run(self, job: int) -> None:
        """Have every shard do one of the jobs that shard.py lists."""
        self._orders[0] = job
        leader, slot = self.shards[0], 0
        stopwatches = self.sandboxed[0].stopwatches()
        while slot != DONE:
            slot = self._lead_watched(slot) if stopwatches else leader.lead(slot)
        if self._errors:
            raise self._errors.pop()

    def want(self, keys: Sequence[str], team: Team) -> None:
        """Have these observations drawn for a team too."""
        if self.pages.want(keys, team):
            self.pages.place_all(self._place)
            if self.is_started:
                self.run(DRAW)

    def close(self) -> None:
        self.is_closed = True
        self.sandboxed = [SandboxedSides() for _ in self.shards]
        self._stop_threads()

    def episode(self, index: int) -> Episode:
        shard, slot = self.find(index)
        result = shard.result(slot)
        failure = self.failures.get(index) if result and result.ended is Ending.FORFEIT else None
        setup = replace(self.sample, rng_seed=shard.rng_seed(slot) % 2**64)
        return Episode(setup, shard.move_codes(slot), result, failure, self.arrays.draws.item(index))

    def find(self, index: int) -> tuple[Shard, int]:
        """The shard that holds a slot, and the slot's number within it."""
        self._check_started()
        if type(index) is not int or not 0 <= index < self.count:
            index = whole_number("index", index, 0, self.count - 1)
        shard = self.shard_number(index)
        return self.shards[shard], index - self.starts[shard]

    def shard_number(self, index: int) -> int:
        return bisect(self.starts, index) - 1

    def check_ready(self) -> None:
        self._check_started()
        self._check_usable()

    def _lead_watched(self, slot: int) -> int:
        def lead(kept_alive: SandboxedSides = self.sandboxed[0]) -> int:
            """A call that Ctrl-C has abandoned may outlast `close`, and must keep its sides."""
            return self.shards[0].lead(slot)

        return run_sides(lead, self.sandboxed[0].stopwatches(), self.fuel_per_tick)

    def _place(self, page: int) -> None:
        for shard, first in zip(self.shards, self.starts, strict=False):
            shard.set_page(page, self.pages.addresses(page, first))

    def _reseed(self, rng_seed: int) -> None:
        rng_seed = read_rng_seed(rng_seed)
        for shard, first in zip(self.shards, self.starts, strict=False):
            shard.reseed(wrapping_add(rng_seed, first))

    def _check_started(self) -> None:
        if not self.is_started:
            raise ForayError("call reset() first")

    def _check_usable(self) -> None:
        if self.is_closed:
            raise ForayError("the environment is closed")
        if self._process is not None and self._process != os.getpid():
            raise ForayError("an environment's threads do not survive a fork: make it in the process that uses it")


def _stop(others: list[ShardThread], arrays: Arrays) -> None:
    # A thread that is still spinning would otherwise take its waking for another step.
    arrays.orders[0] = QUIT
    for thread in others:
        thread.stop()
