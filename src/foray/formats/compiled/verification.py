"""Comparing what a replay claims with what its moves give. The commands and the viewer both use this."""

from dataclasses import dataclass, field
from enum import StrEnum

from foray.formats.compiled.failure import Reason
from foray.formats.compiled.judgement import (
    Judgement,
    PublicForfeit,
    Tiebreak,
    Verdict,
    forfeiting_teams,
    judge,
    verdict_of,
)
from foray.formats.compiled.limits import LARGEST_LIMIT
from foray.game.basics import Tally, Team
from foray.game.outcome import Ending, Result
from foray.game.playback import PlayedOut
from foray.game.replay import RecordedResult
from foray.game.rules import out_of_range


class Claim(StrEnum):
    """Something that a replay may state, and that its moves cannot always prove."""

    VERDICT = "verdict"
    FORFEITS = "forfeits"
    FUEL = "fuel"


@dataclass(frozen=True, slots=True)
class Verification:
    """What checking a replay found."""

    result: Result | None
    """What the moves give. It is None if they stop before the match is over."""
    differences: list[str]
    """Each way in which the replay contradicts its moves or itself."""
    verdict: Verdict | None = None
    """The replay's verdict, or what the moves alone give if there are differences. It is None if neither says."""
    unproved: list[Claim] = field(default_factory=list)
    """The claims that were taken on trust."""

    @property
    def ok(self) -> bool:
        return not self.differences


def check_claims(played: PlayedOut, recorded: RecordedResult, judgement: Judgement | None) -> Verification:
    """Compare a replay's result and judgement with what its moves played out to."""
    result = played.result
    if result is None:
        return Verification(None, [f"the moves stop at tick {played.ticks}, before the match is over"])
    differences = result_differences(recorded, result, "the moves give")
    if played.ticks > result.ticks:
        differences.append(f"the moves run to tick {played.ticks}, past the end of the match at tick {result.ticks}")
    if judgement is not None and not differences:
        differences = contradictions(judgement, result)
    trusted = None if differences else judgement
    verdict = verdict_of(result.winner, result.ended, trusted)
    return Verification(result, differences, verdict, _unproved(result, trusted))


def unproved_text(claims: list[Claim]) -> str:
    """The claims as the end of a sentence, such as "the verdict or the fuel totals"."""
    words = [_claim_text(claim) for claim in claims]
    return ", ".join(words[:-1]) + " or " + words[-1] if len(words) > 1 else "".join(words)


def result_differences(recorded: RecordedResult, actual: Result, source: str) -> list[str]:
    """Each part in which a recorded result differs from the actual one. `source` is such as "the moves give"."""
    recorded_kills = actual.kills if recorded.kills is None else recorded.kills
    parts = [
        ("winner", _team_text(recorded.winner), _team_text(actual.winner)),
        ("score", _tally_text(recorded.score), _tally_text(actual.score)),
        ("kills", _tally_text(recorded_kills), _tally_text(actual.kills)),
        ("ended", recorded.ended.value, actual.ended.value),
        ("ticks", str(recorded.ticks), str(actual.ticks)),
    ]
    return _unequal(parts, source)


def judgement_differences(recorded: Judgement, actual: Judgement, source: str) -> list[str]:
    """Each claim in which a recorded judgement differs from the actual one. Fuel counts only if it is recorded."""
    parts = [
        ("verdict", _verdict_text(recorded.verdict), _verdict_text(actual.verdict)),
        ("forfeits", _forfeits_text(recorded.forfeits), _forfeits_text(actual.forfeits)),
    ]
    if recorded.fuel is not None:
        parts.append(("fuel", _tally_text(recorded.fuel), _tally_text(actual.fuel)))
    return _unequal(parts, source)


def contradictions(judgement: Judgement, result: Result) -> list[str]:
    """Each way in which a judgement cannot be true of a match with this result."""
    fuel, limits = judgement.fuel, judgement.limits
    problem = None if limits is None else limits.problem()
    if fuel is not None:
        for total in (fuel.red, fuel.blue):
            problem = problem or out_of_range("a fuel total", total, 0, LARGEST_LIMIT)
    elif judgement.tiebreak is Tiebreak.FUEL:
        problem = "the tiebreak is fuel, but there are no fuel totals"
    if result.ticks > 0 and any(forfeit.reason is Reason.LOAD for forfeit in judgement.forfeits):
        problem = "a bot that did not load cannot have played a tick"
    if problem is not None:
        return [f"judgement: {problem}"]
    claimed = " and ".join([forfeit.team.value for forfeit in judgement.forfeits])
    forfeiting = " and ".join([team.value for team in forfeiting_teams(result.winner, result.ended)])
    verdict = judge(result.winner, result.ended, fuel, judgement.tiebreak)
    parts = [
        ("verdict", _verdict_text(judgement.verdict), _verdict_text(verdict)),
        ("forfeits", claimed or "none", forfeiting or "none"),
    ]
    return _unequal(parts, "the result and the fuel totals give")


def _unproved(result: Result, judgement: Judgement | None) -> list[Claim]:
    claims: list[Claim] = []
    if result.ended is Ending.FORFEIT:
        claims += [Claim.VERDICT, Claim.FORFEITS]
    elif result.winner is None and judgement is not None:
        claims.append(Claim.VERDICT)
    if judgement is not None and judgement.fuel is not None:
        claims.append(Claim.FUEL)
    return claims


def _unequal(parts: list[tuple[str, str, str]], source: str) -> list[str]:
    return [f"{name}: recorded {claim}, but {source} {fact}" for name, claim, fact in parts if claim != fact]


def _claim_text(claim: Claim) -> str:
    if claim is Claim.VERDICT:
        return "the verdict"
    return "who forfeited" if claim is Claim.FORFEITS else "the fuel totals"


def _team_text(team: Team | None) -> str:
    return "none" if team is None else team.value


def _tally_text(tally: Tally | None) -> str:
    return "none" if tally is None else f"{tally.red}-{tally.blue}"


def _verdict_text(verdict: Verdict) -> str:
    return f"{_team_text(verdict.winner)} by {verdict.by.value}"


def _forfeits_text(forfeits: list[PublicForfeit]) -> str:
    return " and ".join([_forfeit_text(forfeit) for forfeit in forfeits]) or "none"


def _forfeit_text(forfeit: PublicForfeit) -> str:
    reason = forfeit.reason
    return forfeit.team.value if reason is None else f"{forfeit.team.value} ({reason.value})"
