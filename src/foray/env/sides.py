"""The bots that answer for one team in every slot of a batch, as its opponents or for their advice."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import partial
from pathlib import Path

import numpy as np

from foray.env.arrays import Array, address, ants_of
from foray.env.batch import Batch
from foray.env.compiled.native_side import NATIVE_BOTS, NOT_NATIVE
from foray.env.observations import keys_of
from foray.env.policy import PolicyController
from foray.formats.compiled.failure import Failure
from foray.formats.compiled.limits import Limits
from foray.game.basics import Team
from foray.loading.opening import BotLike, open_bot
from foray.match.forfeits import explain
from foray.sandbox.bot import Bot
from foray.sandbox.function import FunctionBot
from foray.sandbox.interrupts import run_sides
from foray.sandbox.side import Side

CATCH_UP_TICKS = 256


@dataclass(frozen=True)
class NativeBot:
    """A shipped bot that the shards run themselves."""

    name: str


def open_for_batch(given: BotLike, limits: Limits | None) -> Bot | NativeBot:
    """Only the sandbox can keep to limits, so with any a shipped bot goes there too."""
    if limits is None and isinstance(given, str) and given in NATIVE_BOTS:
        return NativeBot(given)
    return open_bot(given)


def identity_of(given: BotLike) -> object:
    """What two ways of giving the same bot have in common, for as long as `given` lives."""
    if isinstance(given, str | Path):
        return given
    # A method is a new object each time that it is named.
    return id(getattr(given, "__self__", None)), id(getattr(given, "__func__", given))


class Sides:
    """Each episode draws one of `bots`. The shards ask native and sandboxed sides, and `prepare` asks all others first.

    They are the batch's seats of this `number`. Opponents move in `arrays.actions`, and others in `actions`.
    """

    def __init__(
        self, batch: Batch, number: int, team: Team, bots: Sequence[Bot | NativeBot], limits: Limits, oppose: bool
    ) -> None:
        self.number, self.bots = number, bots
        self.actions = batch.arrays.actions if oppose else np.zeros_like(batch.arrays.actions)
        self._batch, self._team, self._limits = batch, team, limits
        self._failed = np.zeros(batch.count, np.bool_)
        self._episodes = np.zeros(batch.count, np.int64)
        """The episode that each slot's side was started for."""
        self._in_python: dict[int, Side] = {}
        self._policies = [(place, bot) for place, bot in enumerate(bots) if isinstance(bot, PolicyController)]
        self._has_started_sides = not all(isinstance(bot, NativeBot | PolicyController) for bot in bots)
        batch.memory += [self.actions, self._failed]
        batch.fuel_per_tick = max(batch.fuel_per_tick, limits.fuel_per_tick)
        native = [NATIVE_BOTS.index(bot.name) if isinstance(bot, NativeBot) else NOT_NATIVE for bot in bots]
        for shard, first in zip(batch.shards, batch.starts, strict=False):
            shard.add_seats(team, native, address(self.actions[first:]), address(self._failed[first:]), oppose)
        for _, policy in self._policies:
            batch.want(keys_of(policy.observe), team)

    def drawn(self, draw: int) -> Bot | NativeBot:
        return self.bots[draw % len(self.bots)]

    def prepare(self) -> None:
        """Do Python's part of answering in every episode that is under way."""
        if not (self._has_started_sides or self._policies):
            return
        arrays = self._batch.arrays
        under_way = ~(arrays.terminated | arrays.truncated)
        if self._has_started_sides:
            for index in np.flatnonzero(under_way & (self._episodes != arrays.episodes)).tolist():
                self._start(index)
            for index in self._in_python:
                if under_way[index]:
                    self._take_turn(index)
        for place, policy in self._policies:
            if len(rows := np.flatnonzero(under_way & (arrays.draws % len(self.bots) == place))):
                seen = {key: self._batch.pages.peek(key, self._team)[rows] for key in keys_of(policy.observe)}
                self.actions[rows, ants_of(self._team)] = policy.act(seen)

    def failures(self) -> Iterator[tuple[int, Failure]]:
        """The slots whose side has just failed, with the reason. Such a side is started again if it is asked again."""
        if self._has_started_sides:
            for index in np.flatnonzero(self._failed).tolist():
                self._failed[index], self._episodes[index] = False, 0
                shard, slot = self._batch.find(index)
                failure = shard.failure(self.number, slot)
                assert failure is not None
                failure = self._batch.sandboxed[self._batch.shard_number(index)].explain((self.number, index), failure)
                yield index, explain(failure, shard.invalid_action(self.number, slot), shard.log(self.number, slot))[0]

    def moves(self) -> Array:
        return self.actions[:, ants_of(self._team)]

    def catch_up(self, index: int, move_codes: bytes) -> None:
        """Play an opponent's episode again from its start, so that its side remembers what it did then."""
        batch = self._batch
        shard, slot = batch.find(index)
        # A function or a policy keeps its memory outside the side, and would take this for a further episode.
        remembers = not isinstance(self.drawn(batch.arrays.draws.item(index)), FunctionBot | PolicyController)
        if remembers:
            self._start(index)
        stretch = 2 * (1 if index in self._in_python else CATCH_UP_TICKS)
        stopwatches = batch.sandboxed[batch.shard_number(index)].stopwatches_of((self.number, index))
        for offset in range(0, len(move_codes), stretch):
            if index in self._in_python:
                self._take_turn(index)
            play = partial(shard.catch_up, slot, memoryview(move_codes[offset : offset + stretch]), remembers)
            run_sides(play, stopwatches, self._limits.fuel_per_tick)

    def close(self) -> None:
        self._in_python.clear()

    def _start(self, index: int) -> None:
        batch, bot = self._batch, self.drawn(self._batch.arrays.draws.item(index))
        shard, slot = batch.find(index)
        side = None
        self._in_python.pop(index, None)
        if not isinstance(bot, NativeBot | PolicyController):
            side = bot.start(self._team, shard.rng_seed(slot) % 2**64, self._limits)
            shard.seat(self.number, slot, side.handles, self._limits)
            if side.handles is None:
                self._in_python[index] = side
        batch.sandboxed[batch.shard_number(index)].put((self.number, index), side)
        self._episodes[index] = batch.arrays.episodes[index]

    def _take_turn(self, index: int) -> None:
        shard, slot = self._batch.find(index)
        turn = self._in_python[index].turn(shard.world(self.number, slot))
        if turn.failure is None:
            shard.accept(self.number, slot, memoryview(turn.action))
        else:
            shard.fail(self.number, slot, explain(turn.failure, b"", turn.log)[0])
