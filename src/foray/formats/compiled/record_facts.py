"""All that a match record states but the logs, and the bytes that bind it to its replay."""

from dataclasses import dataclass

from foray.formats.compiled.failure import Reason
from foray.formats.compiled.judgement import Ground, Judgement, PublicForfeit, Tiebreak, Verdict
from foray.formats.compiled.limits import Limits
from foray.game.basics import Tally, Team
from foray.game.layout import Layout
from foray.game.outcome import Result
from foray.game.replay import Participants
from foray.game.rules import Rules, Simulation
from foray.typed.json import encode

RECORD_VERSION = 1


@dataclass(frozen=True, slots=True)
class Forfeit:
    """A bot's failure. `tick` is that of the world that it failed on."""

    team: Team
    tick: int
    reason: Reason
    detail: str


@dataclass(frozen=True, slots=True)
class FuelUse:
    """One side's fuel. `total` is `loading` plus all of `ticks`, which includes a tick that ended in a forfeit."""

    peak: int
    total: int
    loading: int
    ticks: list[int]

    def adds_up(self) -> bool:
        # By subtracting, since a sum of hostile numbers could overflow in compiled code.
        rest = self.total
        for burned in [self.loading, *self.ticks]:
            if not 0 <= burned <= rest:
                return False
            rest -= burned
        return rest == 0 and self.peak == max([0, *self.ticks])


@dataclass(frozen=True, slots=True)
class Fuel:
    """The fuel that each side burned."""

    red: FuelUse
    blue: FuelUse

    def of(self, team: Team) -> FuelUse:
        return self.red if team is Team.RED else self.blue


@dataclass(frozen=True, slots=True)
class RecordFacts:
    """A match record without its logs. A record from Foray 0.1.0 has no `tiebreak` and no `match_sha256`."""

    version: int
    map: str
    seed: str
    participants: Participants
    limits: Limits
    result: Result
    verdict: Verdict
    forfeits: list[Forfeit]
    fuel: Fuel
    fog: bool = False
    tiebreak: Tiebreak | None = None
    match_sha256: str | None = None
    """The hash of the `bound_bytes` of its replay."""

    def judgement(self) -> Judgement:
        """The public part of the record, in the form that a replay holds."""
        fuel, tiebreak = Tally(self.fuel.red.total, self.fuel.blue.total), self.tiebreak
        if tiebreak is None:
            # In Foray 0.1.0 fuel broke every tie, unless a side was a function, which burned none.
            is_unmetered = min(fuel.red, fuel.blue) == 0 and self.verdict.by is Ground.DRAW
            tiebreak = Tiebreak.DRAW if is_unmetered else Tiebreak.FUEL
        forfeits = [PublicForfeit(forfeit.team, forfeit.reason) for forfeit in self.forfeits]
        return Judgement(self.verdict, forfeits, fuel, tiebreak, self.limits)


@dataclass(frozen=True, slots=True)
class _Start:
    layout: Layout
    rng_seed: int
    rules: Rules
    simulation: Simulation


def bound_bytes(layout: Layout, signed_rng_seed: int, rules: Rules, simulation: Simulation, moves: bytes) -> bytes:
    """A match's set-up and moves, in a form that does not depend on how its replay's JSON was laid out.

    Stored records hold the SHA-256 of this, so it must stay the same for every match that can be played today. That is
    why the stalemate rule is named only when it is on.
    """
    start = encode(_Start(layout, signed_rng_seed, rules, simulation)).decode()
    return start.replace(',"stalemate_ticks":0}', "}").encode() + moves
