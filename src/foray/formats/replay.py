"""A replay in memory, and writing it."""

import struct
from collections.abc import Iterable, Iterator
from dataclasses import asdict, dataclass, field
from functools import cache
from itertools import product
from pathlib import Path
from typing import TYPE_CHECKING

import msgspec

from foray.files import write_maybe_gzipped
from foray.formats.compiled.judgement import (
    Judgement,
    PublicForfeit,
    Tiebreak,
    Verdict,
    forfeiting_teams,
    judge,
    verdict_of,
)
from foray.formats.compiled.limits import Limits
from foray.formats.compiled.replay_file import REPLAY_VERSION, RecordedRules, ReplayFile
from foray.formats.maps import rng_seed_text
from foray.formats.setup import Setup
from foray.game.action import Action
from foray.game.basics import ANTS_PER_TEAM, Tally
from foray.game.generator import MazeParameters
from foray.game.layout import Layout
from foray.game.outcome import Result
from foray.game.packed_moves import LETTERS, LETTERS_PER_TICK, RecordedTick, action_at
from foray.game.replay import Participants, RecordedResult
from foray.outputs import FileKind, claim_outputs, starts_like

if TYPE_CHECKING:
    from foray.formats.compiled.record_facts import Forfeit

TICKS_PER_WRITE = 1024
REPLAY_START = rb'\s*\{\s*"version":.*?"seed":\s*"\w+",\s*"timestep_ms":'
REPLAY_FILE = FileKind("a replay", starts_like(REPLAY_START))


@dataclass(frozen=True)
class Replay:
    """A match as its set-up and its moves. `result` and `judgement` are what was recorded, which `verify` checks.

    >>> replay = foray.play("greedy-raider", "random").replay
    >>> replay.participants.red, replay.verdict.winner.value, replay.verdict.by.value
    ('greedy-raider', 'red', 'swept')
    """

    setup: Setup
    participants: Participants
    moves: bytes = field(repr=False)
    """Six letters for each tick, as `foray.game.packed_moves` describes."""
    result: RecordedResult
    judgement: Judgement | None = None
    """None in a replay from the original Foray or from Foray 0.1.0."""

    @staticmethod
    def of(
        setup: Setup,
        participants: Participants,
        moves: bytes,
        result: Result,
        *,
        forfeits: Iterable["Forfeit"] = (),
        fuel: Tally | None = None,
        tiebreak: Tiebreak = Tiebreak.FUEL,
        limits: Limits | None = None,
        results_version: int | None = None,
    ) -> "Replay":
        """The replay of a match that has been played, with its verdict. It keeps no forfeit's detail.

        `fuel` is each side's total. Leave it out unless both sides were metered, and a level match is then a draw.
        """
        winner, ended = result.winner, result.ended
        reasons = {forfeit.team: forfeit.reason for forfeit in forfeits}
        public = [PublicForfeit(team, reasons.get(team)) for team in forfeiting_teams(winner, ended)]
        tiebreak = Tiebreak.DRAW if fuel is None else tiebreak
        judgement = Judgement(judge(winner, ended, fuel, tiebreak), public, fuel, tiebreak, limits, results_version)
        recorded = RecordedResult(winner, result.score, ended, result.ticks, result.kills)
        return Replay(setup, participants, moves, recorded, judgement)

    @property
    def verdict(self) -> Verdict | None:
        """Who is credited with the match. It is None only for a level match whose replay has no judgement."""
        return verdict_of(self.result.winner, self.result.ended, self.judgement)

    @property
    def ticks(self) -> int:
        """How many ticks of moves it holds."""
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
        """Write the replay, gzipped if the name ends in `.gz`. It replaces an earlier replay, and no other file.

        The same match always gives the same bytes.
        """
        claim_outputs((Path(path), REPLAY_FILE))
        write_maybe_gzipped(Path(path), self.json_parts())

    def without_ticks(self) -> ReplayFile[msgspec.Raw]:
        """The replay as it stands in its file, but with an empty list of ticks."""
        setup, plan = self.setup, self.setup.map.plan
        return ReplayFile(
            version=REPLAY_VERSION,
            map=setup.map.id,
            seed=rng_seed_text(setup.rng_seed),
            timestep_ms=setup.simulation.timestep_ms,
            participants=self.participants,
            ticks=msgspec.Raw(b"[]"),
            result=self.result,
            board=MazeParameters() if isinstance(plan, Layout) else plan,
            map_definition=plan if isinstance(plan, Layout) else None,
            rules=RecordedRules(**asdict(setup.rules)),
            simulation=setup.simulation,
            judgement=self.judgement,
        )

    def json_parts(self) -> Iterator[bytes]:
        """The file's JSON in pieces: a line for each key, and one for each tick."""
        keys = self._keys_for_the_original()
        result = keys.pop("result")
        yield b"{\n"
        for key, value in keys.items():
            yield b'"%b":%b,\n' % (key.encode(), msgspec.json.encode(value))
        yield b'"ticks":['
        openings, closings = _halves_of_ticks()
        for index, stretch in enumerate(self.stretches(TICKS_PER_WRITE)):
            halves = list(struct.unpack("3s" * (len(stretch) // ANTS_PER_TEAM), stretch))
            halves[::2], halves[1::2] = map(openings.get, halves[::2]), map(closings.get, halves[1::2])
            yield b"".join(halves).removeprefix(b"" if index else b",")
        yield b'\n],\n"result":%b\n}\n' % msgspec.json.encode(result)

    def _keys_for_the_original(self) -> dict[str, object]:
        """Every key but `ticks`, as the original Foray writes them: what does not apply is left out."""
        keys = msgspec.json.decode(msgspec.json.encode(self.without_ticks()))
        if keys["map_definition"] is not None:
            keys["map_definition"]["seed"] = self.setup.map.seed
            del keys["board"]
        for rule in ("fog", "stalemate_ticks"):
            if not keys["rules"][rule]:
                del keys["rules"][rule]
        if self.result.kills is None:
            del keys["result"]["kills"]
        return {key: value for key, value in keys.items() if value is not None and key != "ticks"}


@cache
def _halves_of_ticks() -> tuple[dict[bytes, bytes], dict[bytes, bytes]]:
    """The text of Red's half of a RecordedTick and of Blue's, by the letters of the action. Joining these is fast."""
    openings, closings = {}, {}
    for letters in map(bytes, product(LETTERS, repeat=ANTS_PER_TEAM)):
        message = action_at(letters, 0).message()
        red, key, blue = msgspec.json.encode(RecordedTick(message, message)).partition(b',"blue":')
        openings[letters], closings[letters] = b",\n" + red, key + blue
    return openings, closings
