"""What pages read. No function here reads more matches than it gives, and only those that say so give anything private.

A `stage` of None is the ladder.
"""

import re
import shutil
import zlib
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from typing import NamedTuple

import msgspec
from django.db.models import Min, QuerySet, Sum

from foray.files import MIB
from foray.formats.compiled.failure import Reason
from foray.formats.logs import SideLog
from foray.formats.record import Forfeit, Fuel, MatchRecord
from foray.formats.replay import Replay
from foray.game.basics import Team as Colour
from foray.game.replay import Participants
from foray.league.points import Results
from foray.league.public import MatchLine, PublicMatch
from foray.league.standings import ranked
from foray.league.standings import standings_json as as_json
from foray.pool.outcome import Outcome, PlayedMatch
from foray.server.current import contest
from foray.server.ladder.conditions import StoredTerms
from foray.server.ladder.models import (
    LADDER_ID,
    Bot,
    Entry,
    ForfeitCause,
    Match,
    Pairing,
    Practice,
    PracticeResult,
    RatingPoint,
    Stage,
    Terms,
    Trouble,
)
from foray.server.ladder.rating import TeamStanding, stored_rows
from foray.server.submissions.models import Submission
from foray.server.teams.models import Team

MOST_POINTS = 300
MOST_CAUSES = 20
RESERVED_BYTES = 256 * MIB
"""No match is played while the disk has less than this free, so that there is room for uploads."""

_outcomes = msgspec.json.Decoder(Outcome)


@dataclass(frozen=True, slots=True)
class ListedMatch:
    """All that is public about a stored match, but its moves."""

    public: PublicMatch
    red_team_id: int
    blue_team_id: int
    red_version: int
    blue_version: int
    maze: int | None

    @property
    def line(self) -> MatchLine:
        return replace(MatchLine.of(self.public), note=f"v{self.red_version} v v{self.blue_version}")


class OwnForfeit(NamedTuple):
    match_id: str
    opponent: str
    forfeit: Forfeit
    times: int


class Status(NamedTuple):
    waiting_checks: int
    waiting_builds: int
    problem: str


def current_submission(team: Team) -> Submission | None:
    return Submission.objects.filter(team=team, is_playing=True).first()


def standings(stage: Stage | None = None) -> list[TeamStanding]:
    """The standings, best first, under the teams' present names and without the withdrawn ones. `against` is empty."""
    teams = {id: facts for id, *facts in Team.objects.filter(is_withdrawn=False).values_list("pk", "name", "kind")}
    rows = [row for row in stored_rows(_id(stage)) if row.team_id in teams]
    for row in rows:
        row.name, row.kind = teams[row.team_id]
    return ranked(rows)


def standings_json(stage: Stage | None = None) -> dict[str, object]:
    """What `tournament --json` prints. `matches` counts those that the ratings rest on."""
    rows = standings(stage)
    return as_json(rows, sum(row.matches for row in rows) // 2, 0)


def fill_against(
    rows: Sequence[TeamStanding], columns: Sequence[TeamStanding] | None = None, stage: Stage | None = None
) -> None:
    """Set `against` of these rows to their results against the columns, or else against all that they have met."""
    own = {row.bot_id: row for row in rows}
    pairings = Pairing.objects.filter(stage=_id(stage), bot__in=own)
    if columns is not None:
        pairings = pairings.filter(opponent__in=[column.bot_id for column in columns])
    names = {column.bot_id: column.name for column in (standings(stage) if columns is None else columns)}
    for row in rows:
        row.against = {}
    for bot, opponent, *results in pairings.values_list("bot", "opponent", "wins", "losses", "draws"):
        if opponent in names:
            own[bot].against[names[opponent]] = Results(*results)


def results(team: Team, opponent: Team, stage: Stage | None = None) -> Results:
    """A team's results against another, over all of their versions."""
    bots = Bot.objects.values("pk")
    found = Pairing.objects.filter(stage=_id(stage), bot__in=bots.filter(team=team), opponent__team=opponent)
    return Results(**found.aggregate(**{name: Sum(name, default=0) for name in ("wins", "losses", "draws")}))


def match_count(team: Team | None = None, opponent: Team | None = None, stage: Stage | None = None) -> int:
    if team is None:
        return sum(Stage.objects.filter(pk=_id(stage)).values_list("match_count", flat=True))
    return 2 * _as_red(team, opponent, stage).count()


def matches(
    team: Team | None = None, opponent: Team | None = None, stage: Stage | None = None, start: int = 0, stop: int = 100
) -> list[MatchLine]:
    """A slice of the matches of a stage, of a team or of a pairing, newest first."""
    numbers: Sequence[int]
    if team is None:
        numbers = range(match_count(stage=stage))[::-1][start:stop]
    else:
        reds = _as_red(team, opponent, stage).order_by("-number").values_list("number", flat=True)
        pairs = reds[start // 2 : (stop + 1) // 2]
        numbers = [each for number in pairs for each in (number | 1, number & ~1)][start % 2 :][: stop - start]
    found = Match.objects.filter(stage=_id(stage), number__in=numbers).order_by("-number")
    return [each.line for each in listed(found)]


def match_key(id: str) -> int:
    """The key of the match that an id such as `g12` names. It is 0, which no match has, if that is no id."""
    return int(id[1:]) if re.fullmatch(r"g[1-9][0-9]{0,17}", id) else 0


def match(id: str) -> ListedMatch | None:
    return next(listed(Match.objects.filter(pk=match_key(id))), None)


def listed(found: QuerySet[Match]) -> Iterator[ListedMatch]:
    terms: dict[int, StoredTerms] = {}
    rows = found.values_list(
        *("pk", "number", "red_team__name", "blue_team__name", "terms", "signed_rng_seed", "outcome"),
        *("red_team", "blue_team", "red_version", "blue_version", "maze"),
    )
    for key, number, red, blue, terms_id, signed_rng_seed, text, *more in rows.iterator():
        if terms_id not in terms:
            terms[terms_id] = StoredTerms.of(Terms.objects.get(pk=terms_id))
        facts = terms[terms_id].setup(signed_rng_seed), _outcomes.decode(text), terms[terms_id].tiebreak
        yield ListedMatch(PublicMatch.of(number, f"g{key}", Participants(red, blue), *facts), *more)


def replay(id: str) -> Replay:
    """The replay of a match that exists."""
    row = Match.objects.select_related("terms", "red_team", "blue_team").get(pk=match_key(id))
    return _replay(row, Participants(row.red_team.name, row.blue_team.name))


def forfeits(team: Team, stage: Stage | None = None) -> list[OwnForfeit]:
    """The commonest errors of the team's current bot, each once. They are private to that team."""
    found = []
    commonest = _causes(team, stage).order_by("-times", "pk")[:MOST_CAUSES]
    for cause in commonest.select_related("first__red_team", "first__blue_team").defer("first__packed_moves"):
        first = cause.first
        colour, opponent = (Colour.RED, first.blue_team) if first.red_team == team else (Colour.BLUE, first.red_team)
        if forfeit := _outcomes.decode(first.outcome).forfeit_of(colour):
            found.append(OwnForfeit(f"g{first.pk}", opponent.name, forfeit, cause.times))
    return found


def forfeit_kinds(team: Team, stage: Stage | None = None) -> list[tuple[Reason, int, MatchLine]]:
    """Each reason for which the team's current bot has forfeited, how often, and the first such match."""
    kinds = _causes(team, stage).values("reason").annotate(count=Sum("times"), key=Min("first")).order_by("key")
    return [
        (Reason(kind["reason"]), kind["count"], first.line)
        for kind in kinds
        for first in listed(Match.objects.filter(pk=kind["key"]))
    ]


def history(team: Team) -> list[RatingPoint]:
    """The team's rating over time, oldest first. A long one is thinned, and keeps the last point of each version."""
    points = list(RatingPoint.objects.filter(team=team).order_by("pk").values_list("pk", "version"))
    ends = list({version: key for key, version in points}.values())
    kept = {*_thinned(ends, MOST_POINTS // 2), *_thinned([key for key, _ in points], MOST_POINTS // 2)}
    return list(RatingPoint.objects.filter(pk__in=kept).order_by("pk"))


def practice_view(practice: Practice, sees_all: bool) -> tuple[Replay, MatchRecord] | None:
    """A practice for the viewer, or None if it has no result, or no longer has one. It is private to its team.

    Unless the reader `sees_all`, the record has only what is public about the opponent.
    """
    result = PracticeResult.objects.filter(practice=practice).select_related("terms").first()
    if result is None:
        return None
    names = practice.team.name, practice.opponent.name
    shown = _replay(result, Participants(*(names if result.is_red else names[::-1])))
    record = msgspec.json.decode(zlib.decompress(result.packed_record), type=MatchRecord)
    forfeits, fuel, logs = record.forfeits, record.fuel, record.logs
    if not sees_all and practice.opponent != practice.team:
        theirs, nothing = Colour.BLUE if result.is_red else Colour.RED, SideLog([], 0)
        forfeits = [replace(each, detail="") if each.team is theirs else each for each in forfeits]
        logs = replace(logs, blue=nothing) if result.is_red else replace(logs, red=nothing)
        # The fuel of each tick would tell what makes the opponent think, and so how to run it out of fuel.
        sums = replace(fuel.of(theirs), loading=0, ticks=[])
        fuel = Fuel(fuel.red, sums) if result.is_red else Fuel(sums, fuel.blue)
    return shown, MatchRecord.of(shown, forfeits, fuel, logs)


def is_disk_full() -> bool:
    return shutil.disk_usage(contest().path).free < RESERVED_BYTES


def status() -> Status:
    """How the work is going. The problem is for organisers only."""
    problems = [f"{each.work}: {each.cause}" for each in Trouble.objects.order_by("work")[:MOST_CAUSES]]
    if spoilt := contest().settings_problem:
        problems.insert(0, spoilt)
    if is_disk_full():
        problems.insert(0, f"The disk has less than {RESERVED_BYTES // MIB} MiB free, so no matches are being played.")
    return Status(Submission.objects.undecided().count(), Submission.objects.to_build().count(), "\n".join(problems))


def _id(stage: Stage | None) -> int:
    return LADDER_ID if stage is None else stage.pk


def _as_red(team: Team, opponent: Team | None, stage: Stage | None) -> QuerySet[Match]:
    found = Match.objects.filter(stage=_id(stage), red_team=team)
    return found if opponent is None else found.filter(blue_team=opponent)


def _causes(team: Team, stage: Stage | None) -> QuerySet[ForfeitCause]:
    bot = Entry.objects.filter(stage=_id(stage), team=team).values("bot")
    return ForfeitCause.objects.filter(stage=_id(stage), bot__in=bot)


def _replay(row: Match | PracticeResult, participants: Participants) -> Replay:
    played = PlayedMatch(_outcomes.decode(row.outcome), bytes(row.packed_moves))
    return StoredTerms.of(row.terms).replay(played, row.signed_rng_seed, participants)


def _thinned(keys: list[int], most: int) -> list[int]:
    """At most so many, evenly spread, and always the last."""
    return keys[:: -(len(keys) // most + 1)]
