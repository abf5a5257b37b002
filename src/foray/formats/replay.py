"""A replay in memory, and writing it."""

import struct
from collections.abc import Iterator
from dataclasses import dataclass, field
from functools import cache
from itertools import product
from pathlib import Path

import msgspec

from foray.files import writing
from foray.formats.maps import rng_seed_text
from foray.formats.setup import Setup
from foray.game.action import Action
from foray.game.basics import ANTS_PER_TEAM
from foray.game.layout import Layout
from foray.game.outcome import Result
from foray.game.packed_moves import LETTERS_PER_TICK, action_at
from foray.game.replay import REPLAY_VERSION, Participants, RecordedResult

TICKS_PER_WRITE = 1024


@dataclass(frozen=True)
class Replay:
    """A match as its set-up and its moves. `result` is what was recorded, which `verify` checks."""

    setup: Setup
    participants: Participants
    moves: bytes = field(repr=False)
    """Six letters of `NSEW.` for each tick."""
    result: RecordedResult

    @staticmethod
    def of(setup: Setup, participants: Participants, moves: bytes, result: Result) -> "Replay":
        """The replay of a game that was just played."""
        recorded = RecordedResult(result.winner, result.score, result.ended, result.ticks, result.kills)
        return Replay(setup, participants, moves, recorded)

    @property
    def ticks(self) -> int:
        """How many ticks the log holds."""
        return len(self.moves) // LETTERS_PER_TICK

    def actions(self) -> Iterator[tuple[Action, Action]]:
        """Red's and Blue's action for each tick."""
        for offset in range(0, len(self.moves), LETTERS_PER_TICK):
            yield action_at(self.moves, offset), action_at(self.moves, offset + ANTS_PER_TEAM)

    def stretches(self, length: int, end: int | None = None) -> Iterator[memoryview]:
        """The packed moves before tick `end`, at most `length` ticks at a time."""
        moves = memoryview(self.moves)[: None if end is None else end * LETTERS_PER_TICK]
        for offset in range(0, len(moves), length * LETTERS_PER_TICK):
            yield moves[offset : offset + length * LETTERS_PER_TICK]

    def save(self, path: str | Path) -> None:
        """Write the replay, compressed if the name ends in `.gz`. The same match always gives the same bytes."""
        path = Path(path)
        with writing(path) as file:
            if path.suffix.lower() == ".gz":
                import gzip

                with gzip.GzipFile("", "wb", compresslevel=6, fileobj=file, mtime=0) as compressed:
                    compressed.writelines(self.json_parts())
            else:
                file.writelines(self.json_parts())

    def json_parts(self) -> Iterator[bytes]:
        """The file's JSON in pieces: a line for each key, and one for each tick."""
        yield b"{\n"
        for key, value in self._header().items():
            yield b'"%b":%b,\n' % (key.encode(), msgspec.json.encode(value))
        yield b'"ticks":['
        openings, closings = _halves_of_ticks()
        for index, stretch in enumerate(self.stretches(TICKS_PER_WRITE)):
            if index:
                yield b","
            yield b",".join([openings[red] + closings[blue] for red, blue in struct.iter_unpack("3s3s", stretch)])
        yield b'\n],\n"result":%b\n}\n' % msgspec.json.encode(self._result())

    def _header(self) -> dict[str, object]:
        setup, plan = self.setup, self.setup.map.plan
        maze: dict[str, object] = {"board": plan}
        if isinstance(plan, Layout):
            maze = {"map_definition": {**msgspec.to_builtins(plan), "seed": setup.map.seed}}
        rules = msgspec.to_builtins(setup.rules)
        if not setup.rules.fog:
            del rules["fog"]
        return {
            "version": REPLAY_VERSION,
            "map": setup.map.id,
            "seed": rng_seed_text(setup.rng_seed),
            "timestep_ms": setup.simulation.timestep_ms,
            "participants": self.participants,
            **maze,
            "rules": rules,
            "simulation": setup.simulation,
        }

    def _result(self) -> dict[str, object]:
        result = self.result
        kills = {} if result.kills is None else {"kills": result.kills}
        return {"winner": result.winner, "score": result.score, **kills, "ended": result.ended, "ticks": result.ticks}


@cache
def _halves_of_ticks() -> tuple[dict[bytes, bytes], dict[bytes, bytes]]:
    """The text of Red's half of a tick and of Blue's, for the letters of each action."""
    messages = {
        letters: msgspec.json.encode(action_at(letters, 0).message())
        for letters in map(bytes, product(b"NSEW.", repeat=ANTS_PER_TEAM))
    }
    openings = {letters: b'\n{"red":' + message for letters, message in messages.items()}
    closings = {letters: b',"blue":' + message + b"}" for letters, message in messages.items()}
    return openings, closings
