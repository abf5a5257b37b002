"""The batch of compiled matches behind every environment, with its memory and its threads."""

import os
import secrets
import weakref
from bisect import bisect
from dataclasses import replace
from itertools import pairwise

from foray.artifacts.native import compiled
from foray.env.arrays import Arrays
from foray.env.compiled.shard import DONE, Shard
from foray.env.settings import Settings, whole_number
from foray.env.threads import ShardThread
from foray.errors import ForayError
from foray.formats.compiled.failure import Failure
from foray.formats.compiled.limits import Limits
from foray.formats.maps import read_rng_seed
from foray.formats.record import Forfeit
from foray.formats.replay import Replay
from foray.formats.setup import Setup
from foray.game.basics import ANTS_PER_TEAM, Tally, Team
from foray.game.observation.moves import MOVE_COUNT, action_of
from foray.game.observation.planes import PLANES
from foray.game.outcome import Ending, Result
from foray.game.packed_moves import LETTERS_PER_TICK, append_tick
from foray.game.replay import Participants, RecordedResult
from foray.match.replaying import verify
from foray.typed import wrapping_add
from foray.versions import RESULTS_VERSION

MAX_THREADS = 256
MAX_PLANE_BYTES = 4 * 1024**3


class Batch:
    """`step` plays `arrays.actions`, which must be in range, and restarts the slots whose match was over."""

    def __init__(self, count: int, settings: Settings, rng_seed: int | None = None, threads: int = 1) -> None:
        self.sample = settings.sample()
        episodes, layout = settings.for_episodes(self.sample), self.sample.layout
        most = MAX_PLANE_BYTES // (len(Team) * PLANES * layout.width * layout.height)
        self.count = whole_number("num_envs", count, 1, most)
        threads = min(whole_number("threads", threads, 1, MAX_THREADS), self.count)
        self.arrays = Arrays(self.count, layout.width, layout.height)
        self._errors: list[Exception] = []
        others = [ShardThread(self._errors) for _ in range(threads - 1)]
        handoffs = [thread.handoff for thread in others]
        self._starts = [self.count * index // threads for index in range(threads + 1)]
        self._shards = [
            compiled(Shard)(
                episodes, end - first, self.arrays.observations_at.later(first), self.arrays.step_at.later(first), own
            )
            for (first, end), own in zip(pairwise(self._starts), [handoffs, *([one] for one in handoffs)], strict=True)
        ]
        self._reseed(secrets.randbits(64) if rng_seed is None else rng_seed)
        self._is_started = self._is_closed = False
        self._last_forfeits: dict[int, list[Forfeit]] = {}
        self._process = os.getpid() if others else None
        for thread, shard in zip(others, self._shards[1:], strict=True):
            thread.start(shard, self.arrays)
        self._stop_threads = weakref.finalize(self, _stop, others)

    def reset(self, rng_seed: int | None = None) -> None:
        """Restart every slot. Slot `i` takes the maze of `rng_seed + i`, or its next maze if none is given."""
        self._check_usable()
        self._shards[0].wait_for_others()
        if rng_seed is not None:
            self._reseed(rng_seed)
        for shard in self._shards:
            shard.abandon()
        self._is_started = True
        self.step()

    def step(self) -> None:
        self._check_started()
        self._check_usable()
        leader, slot = self._shards[0], 0
        while slot != DONE:
            slot = leader.lead(slot)
        if self._errors:
            raise self._errors.pop()

    def close(self) -> None:
        self._is_closed = True
        self._stop_threads()

    def setup(self, index: int) -> Setup:
        return replace(self.sample, rng_seed=self.rng_seed(index))

    def rng_seed(self, index: int) -> int:
        shard, slot = self.find(index)
        return shard.rng_seed(slot) % 2**64

    def result(self, index: int) -> Result | None:
        shard, slot = self.find(index)
        return shard.result(slot)

    def forfeit(self, index: int, team: Team, failure: Failure) -> None:
        shard, slot = self.find(index)
        shard.forfeit(slot, team)
        self._last_forfeits[index] = [
            Forfeit(team, len(self.moves(index)) // LETTERS_PER_TICK, failure.reason, failure.detail)
        ]

    def moves(self, index: int) -> bytes:
        """The episode so far, as a replay holds it."""
        shard, slot = self.find(index)
        move_codes = shard.move_codes(slot)
        return b"".join(
            _RED_LETTERS[red] + _BLUE_LETTERS[blue] for red, blue in zip(move_codes[::2], move_codes[1::2], strict=True)
        )

    def replay(self, index: int, participants: Participants, limits: Limits | None = None) -> Replay:
        """Make an episode's replay. `limits` are those of its opponent, if it had one.

        An episode that is not over becomes a match whose time ran out here.
        """
        setup, moves, result = self.setup(index), self.moves(index), self.result(index)
        if result is None:
            if not moves:
                raise ForayError("the episode has only just begun, so it has no replay yet")
            unplayed = Replay(setup, participants, moves, RecordedResult(None, Tally(0, 0), Ending.TIME_LIMIT, 0))
            setup = replace(setup, simulation=replace(setup.simulation, max_ticks=unplayed.ticks))
            result = verify(replace(unplayed, setup=setup)).result
            assert result is not None
        forfeits, limits = self._last_forfeits.get(index, []), limits or Limits()
        return Replay.of(
            setup, participants, moves, result, forfeits=forfeits, limits=limits, results_version=RESULTS_VERSION
        )

    def find(self, index: int) -> tuple[Shard, int]:
        """The shard that holds a slot, and the slot's number within it."""
        self._check_started()
        if type(index) is not int or not 0 <= index < self.count:
            index = whole_number("index", index, 0, self.count - 1)
        shard = bisect(self._starts, index) - 1
        return self._shards[shard], index - self._starts[shard]

    def _reseed(self, rng_seed: int) -> None:
        rng_seed = read_rng_seed(rng_seed)
        for shard, first in zip(self._shards, self._starts, strict=False):
            shard.reseed(wrapping_add(rng_seed, first))

    def _check_started(self) -> None:
        if not self._is_started:
            raise ForayError("call reset() first")

    def _check_usable(self) -> None:
        if self._is_closed:
            raise ForayError("the environment is closed")
        if self._process is not None and self._process != os.getpid():
            raise ForayError("an environment's threads do not survive a fork: make it in the process that uses it")


def _stop(others: list[ShardThread]) -> None:
    for thread in others:
        thread.stop()


def _letters(team: Team) -> list[bytes]:
    """The letters of a replay for each of a team's codes."""
    letters = []
    for code in range(MOVE_COUNT**ANTS_PER_TEAM):
        both = bytearray()
        append_tick(both, action_of(code, team), action_of(code, team))
        letters.append(bytes(both[:ANTS_PER_TEAM]))
    return letters


_RED_LETTERS, _BLUE_LETTERS = map(_letters, Team)
