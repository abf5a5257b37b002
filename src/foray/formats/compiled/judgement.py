"""Who is credited with a match, and the facts besides its moves that this rests on."""

from dataclasses import dataclass
from enum import StrEnum

from foray.formats.compiled.failure import Reason
from foray.formats.compiled.limits import Limits
from foray.game.basics import Tally, Team
from foray.game.outcome import Ending


class Ground(StrEnum):
    """What decided a match."""

    SWEPT = "swept"
    TIME_LIMIT = "time_limit"
    EFFICIENCY = "efficiency"
    FORFEIT = "forfeit"
    DRAW = "draw"


class Tiebreak(StrEnum):
    """What becomes of a match that ends level: the side that burned less fuel wins it, or it is a draw."""

    FUEL = "fuel"
    DRAW = "draw"


@dataclass(frozen=True, slots=True)
class Verdict:
    """Who is credited with the match, and on what ground."""

    winner: Team | None
    by: Ground


@dataclass(frozen=True, slots=True)
class PublicForfeit:
    """A forfeit without its private detail. `reason` is None if the side fell silent or was made to give up."""

    team: Team
    reason: Reason | None


@dataclass(frozen=True, slots=True)
class Judgement:
    """What a replay says that its moves cannot show: the verdict, the forfeits and each side's total fuel.

    `fuel` is None unless both sides were metered. The last three fields are the terms on which the bots played.
    """

    verdict: Verdict
    forfeits: list[PublicForfeit]
    fuel: Tally | None
    tiebreak: Tiebreak
    limits: Limits | None = None
    results_version: int | None = None


def judge(winner: Team | None, ended: Ending, fuel: Tally | None, tiebreak: Tiebreak) -> Verdict:
    """The verdict on a match with this result. A level match with no fuel to compare is a draw."""
    if ended is Ending.FORFEIT:
        return Verdict(winner, Ground.FORFEIT)
    if winner is not None:
        return Verdict(winner, Ground.SWEPT if ended is Ending.SWEPT else Ground.TIME_LIMIT)
    hungrier = None if fuel is None or tiebreak is Tiebreak.DRAW else fuel.leader()
    return Verdict(None, Ground.DRAW) if hungrier is None else Verdict(hungrier.other, Ground.EFFICIENCY)


def verdict_of(winner: Team | None, ended: Ending, judgement: Judgement | None) -> Verdict | None:
    """The judgement's verdict, or else the one that follows from the result. A level result gives none by itself."""
    if judgement is not None:
        return judgement.verdict
    return None if winner is None and ended is not Ending.FORFEIT else judge(winner, ended, None, Tiebreak.DRAW)


def forfeiting_teams(winner: Team | None, ended: Ending) -> list[Team]:
    """The teams that must have forfeited for a match to have this result."""
    return [team for team in (Team.RED, Team.BLUE) if ended is Ending.FORFEIT and team is not winner]
