"""Checking that a match record belongs to a replay. The commands and the viewer both use this."""

from foray.formats.compiled.record_facts import RECORD_VERSION, RecordFacts
from foray.formats.compiled.replay_file import ReplayFile
from foray.formats.compiled.verification import contradictions, judgement_differences, result_differences
from foray.game.outcome import Ending
from foray.game.rng_seed import parse_rng_seed
from foray.typed.json import Raw


def record_problem(record: RecordFacts, replay: ReplayFile[Raw], replay_sha256: str) -> str | None:
    """The reason that a record cannot be this replay's, or None if it can."""
    if record.version != RECORD_VERSION:
        return unknown_record_version(record.version)
    differing = _differing_parts(record, replay, replay_sha256)
    if differing:
        return f"the record is of another match: it differs from the replay in {', '.join(differing)}"
    found = contradictions(record.judgement(), record.result)
    ticks_asked = record.result.ticks + int(record.result.ended is Ending.FORFEIT)
    if not all(use.adds_up() and len(use.ticks) == ticks_asked for use in (record.fuel.red, record.fuel.blue)):
        found.append("its fuel for each tick does not add up")
    if any(forfeit.tick != record.result.ticks for forfeit in record.forfeits):
        found.append("a forfeit is not at the last tick")
    return f"the record contradicts itself: {'; '.join(found)}" if found else None


def unknown_record_version(version: int) -> str:
    return f"it is a record of version {version}, and only version {RECORD_VERSION} can be read"


def _differing_parts(record: RecordFacts, replay: ReplayFile[Raw], replay_sha256: str) -> list[str]:
    agreements = [
        ("the map", record.map == replay.map),
        ("the seed", parse_rng_seed(record.seed) == parse_rng_seed(replay.seed)),
        ("the fog", record.fog == replay.rules.fog),
        ("the names", record.participants == replay.participants),
        ("the result", not result_differences(replay.result, record.result, "")),
        ("the moves or the set-up", record.match_sha256 is None or record.match_sha256 == replay_sha256),
    ]
    judgement = replay.judgement
    if judgement is not None:
        limits = judgement.limits
        agreements.append(("the limits", limits is None or limits == record.limits))
        agreements.append(("the judgement", not judgement_differences(judgement, record.judgement(), "")))
    return [part for part, agrees in agreements if not agrees]
