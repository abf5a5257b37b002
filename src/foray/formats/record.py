"""The match record: the private details of a match, which its replay does not hold."""

import hashlib
from dataclasses import dataclass, field
from pathlib import Path

import msgspec

from foray.files import write_maybe_gzipped
from foray.formats.compiled.record_facts import (
    RECORD_VERSION,
    Forfeit,
    Fuel,
    FuelUse,
    RecordFacts,
    bound_bytes,
)
from foray.formats.logs import Logs
from foray.formats.maps import rng_seed_text
from foray.formats.replay import Replay
from foray.game.outcome import Result
from foray.outputs import FileKind, claim_outputs, starts_like

__all__ = ["RECORD_FILE", "Forfeit", "Fuel", "FuelUse", "MatchRecord", "match_sha256"]

RECORD_START = rb'\s*\{\s*"version":.*"seed":\s*"\w+",\s*"(fog|participants)":'
RECORD_FILE = FileKind("a match record", starts_like(RECORD_START))


@dataclass(frozen=True, slots=True)
class MatchRecord(RecordFacts):
    """A match's result, with the detail of its forfeits, the fuel of each tick and the bots' logs."""

    logs: Logs = field(kw_only=True)

    @staticmethod
    def of(replay: Replay, forfeits: list[Forfeit], fuel: Fuel, logs: Logs) -> "MatchRecord":
        """The record of a match that has just been played, made from its replay and its private details."""
        setup, result, judgement = replay.setup, replay.result, replay.judgement
        assert result.kills is not None and judgement is not None and judgement.limits is not None
        return MatchRecord(
            version=RECORD_VERSION,
            map=setup.map.id,
            seed=rng_seed_text(setup.rng_seed),
            fog=setup.rules.fog,
            participants=replay.participants,
            limits=judgement.limits,
            result=Result(result.winner, result.score, result.kills, result.ended, result.ticks),
            verdict=judgement.verdict,
            forfeits=forfeits,
            fuel=fuel,
            logs=logs,
            tiebreak=judgement.tiebreak,
            match_sha256=match_sha256(replay),
        )

    def save(self, path: str | Path) -> None:
        """Write the record, gzipped if the name ends in `.gz`. It replaces an earlier record, and no other file."""
        claim_outputs((Path(path), RECORD_FILE))
        write_maybe_gzipped(Path(path), [msgspec.json.encode(self), b"\n"])


def match_sha256(replay: Replay) -> str:
    """The hash of a replay's set-up and moves, by which its record names it."""
    setup = replay.setup
    bound = bound_bytes(setup.layout, setup.signed_rng_seed, setup.rules, setup.simulation, replay.moves)
    return hashlib.sha256(bound).hexdigest()
