"""What the sides of recorded matches saw and did, as arrays to learn from."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from os import PathLike
from pathlib import Path
from typing import TypeAlias

import numpy as np

from foray.artifacts.native import compiled
from foray.env.arrays import Array
from foray.env.compiled.recorder import Recorder
from foray.env.observations import TYPES, USUAL_KEYS, Observation, Observe, keys_of, packed, team_bytes
from foray.env.settings import whole_number
from foray.errors import ForayError
from foray.formats.replay import REPLAY_FILE, Replay
from foray.formats.replay_reader import load_replay
from foray.game.basics import ANTS_PER_TEAM, Team
from foray.game.observation.shapes import key_shapes
from foray.game.packed_moves import LETTERS_PER_TICK
from foray.game.rules import MAX_TICKS
from foray.league import store_file
from foray.league.stored_match import match_ids, take_out
from foray.match.replaying import verify

MAX_DATASET_BYTES = 4 * 1024**3
ROWS_PER_CALL = 1024

Source: TypeAlias = Replay | str | PathLike[str]


@dataclass(frozen=True)
class Dataset:
    """Each array has a row for each step. The steps of an episode, which is one side's match, lie together in order."""

    observations: Observation
    """What the team saw before it moved, as a `TeamVectorEnv` would give it."""
    actions: Array
    """Its three moves, mirrored for Blue. One that the mask forbids is given as the stop that it was played as."""
    rewards: Array
    """The change in its lead from this row to the next."""
    episodes: Array
    """The episode's number, counting from 0."""
    outcomes: Array
    """1 if the team went on to win by the rules, -1 if it lost, and 0 for a level match."""

    def __len__(self) -> int:
        return len(self.actions)


def replays(sources: Source | Iterable[Source]) -> Iterator[Replay]:
    """Read replays one by one from files, from folders of them, and from the folders of tournaments."""
    for source in sources if isinstance(sources, Iterable) and not isinstance(sources, str) else [sources]:
        if isinstance(source, Replay):
            yield source
        elif not isinstance(source, str | PathLike):
            raise ForayError(f"{source!r:.200} is not a replay, or the path of a replay, a folder or a tournament")
        elif not (path := Path(source)).is_dir():
            yield load_replay(path)
        elif (path / store_file.FILE_NAME).is_file():
            yield from (take_out(path, id).replay for id in match_ids(path))
        else:
            files = sorted(file for file in path.rglob("*") if file.name.endswith((".json", ".json.gz")))
            yield from (load_replay(file) for file in files if REPLAY_FILE.recognises(file))


def dataset(
    sources: Source | Iterable[Source], *, bot: str | None = None, observe: Observe = USUAL_KEYS, every: int = 1
) -> Dataset:
    """The steps of both sides of each match, or of the sides whose name is `bot`. `every=10` keeps one tick in ten.

    >>> data = dataset(foray.play("greedy-raider", "random").replay, bot="greedy-raider", observe="centred")
    >>> data.observations.shape[1:], data.actions.shape[1:], int(data.rewards.sum())
    ((3, 209), (3,), 20)
    """
    keys, every = keys_of(observe), whole_number("every", every, 1, MAX_TICKS)
    sides, shapes = _chosen_sides(sources, bot, keys, every)
    lengths = [_rows(replay, every) for replay, _ in sides]
    arrays = {key: np.zeros((sum(lengths), *shapes[key]), TYPES[key]) for key in keys}
    actions, rewards = np.zeros((sum(lengths), ANTS_PER_TEAM), np.uint8), np.zeros(sum(lengths), np.int64)
    in_order: list[Array] = [actions, rewards, *(arrays.get(key, np.zeros(0)) for key in TYPES)]
    first = 0
    for (replay, team), length in zip(sides, lengths, strict=True):
        setup = replay.setup
        recorder = compiled(Recorder)(setup.layout, setup.rules, setup.simulation, setup.signed_rng_seed, team, every)
        for row in range(0, length, ROWS_PER_CALL):
            rows = slice(first + row, first + min(length, row + ROWS_PER_CALL))
            moves = memoryview(replay.moves)[row * every * LETTERS_PER_TICK :]
            recorder.record(moves, *(array[rows].data for array in in_order))
        first += length
    outcomes = [(replay.result.winner is team) - (replay.result.winner is team.other) for replay, team in sides]
    return Dataset(
        packed(arrays, observe),
        actions.astype(np.int64),
        rewards.astype(np.float32),
        np.repeat(np.arange(len(sides)), lengths),
        np.repeat(np.array(outcomes, np.int8), lengths),
    )


def _chosen_sides(
    sources: Source | Iterable[Source], bot: str | None, keys: tuple[str, ...], every: int
) -> tuple[list[tuple[Replay, Team]], dict[str, tuple[int, ...]]]:
    """The sides to record, and the shape of a row for each key."""
    sides, shapes, names, size = [], dict[str, tuple[int, ...]](), set(), 0
    for replay in replays(sources):
        red, blue = replay.participants.red, replay.participants.blue
        names |= {red, blue}
        if not (teams := [team for team in Team if bot in (None, replay.participants.of(team))]):
            continue
        width, height = replay.setup.layout.width, replay.setup.layout.height
        for key in keys:
            if shapes.setdefault(key, key_shapes(width, height)[key]) != key_shapes(width, height)[key]:
                raise ForayError(f"the boards differ in size, so {key!r} does too: observe 'centred', which fits any")
        size += len(teams) * _rows(replay, every) * team_bytes(keys, width, height)
        if size > MAX_DATASET_BYTES:
            raise ForayError("the dataset would take over 4 GiB: give fewer matches at a time, or a larger `every`")
        if not verify(replay).ok:
            raise ForayError(f"the replay of {red!r} against {blue!r} does not verify, so its moves cannot be trusted")
        sides += [(replay, team) for team in teams]
    if not names:
        raise ForayError("there is no replay in what was given")
    if not sides:
        raise ForayError(f"no side is called {bot!r}; the names are {', '.join(map(repr, sorted(names))):.500}")
    return sides, shapes


def _rows(replay: Replay, every: int) -> int:
    return -(-replay.ticks // every)
