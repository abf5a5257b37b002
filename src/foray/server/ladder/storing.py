"""Storing pairs of matches. A pair and its summaries are written in one transaction, so each counts exactly once."""

import hashlib
from collections.abc import Sequence
from dataclasses import dataclass

import msgspec
from django.db import transaction
from django.db.models import F

from foray.formats.setup import Setup
from foray.game.basics import Team as Colour
from foray.league.points import half_points
from foray.league.standings import Standing
from foray.pool.outcome import PlayedMatch
from foray.server.ladder.conditions import Conditions
from foray.server.ladder.models import Entry, ForfeitCause, Match, Pairing, Stage

SUMS = ("wins", "losses", "draws", "efficiency_wins", "forfeit_wins", "forfeits", "ticks", "total_fuel")
"""What a `Pairing` and a `Standing` both add up."""
LARGEST_SUM = 2**63 - 1


@dataclass(frozen=True, eq=False)
class DuePair:
    """Two matches to play on one maze, in which `first` is Red and then Blue."""

    stage: int
    first: Entry
    second: Entry
    setup: Setup
    maze: int | None = None

    @property
    def teams(self) -> tuple[int, int]:
        return self.first.team_id, self.second.team_id

    @property
    def sides(self) -> tuple[tuple[Entry, Entry], ...]:
        """Red and Blue of each match."""
        return (self.first, self.second), (self.second, self.first)


@dataclass(frozen=True)
class PlayedPair:
    due: DuePair
    matches: Sequence[PlayedMatch]


@transaction.atomic
def store(pairs: Sequence[PlayedPair], conditions: Conditions) -> None:
    for id in sorted({pair.due.stage for pair in pairs}):
        stage = Stage.objects.select_for_update(no_key=True).get(pk=id)
        own = [pair for pair in pairs if pair.due.stage == id]
        _add_matches(stage, own, conditions)
        _add_sums(stage, own, conditions)
        Stage.objects.filter(pk=id).update(match_count=stage.match_count + 2 * len(own), revision=stage.revision + 1)


def _add_matches(stage: Stage, pairs: Sequence[PlayedPair], conditions: Conditions) -> None:
    rows: list[Match] = []
    for pair in pairs:
        due = pair.due
        for (red, blue), played in zip(due.sides, pair.matches, strict=True):
            row = Match(stage_id=stage.pk, number=stage.match_count + len(rows), maze=due.maze)
            row.red_team_id, row.red_bot_id, row.red_version = red.team_id, red.bot_id, red.version
            row.blue_team_id, row.blue_bot_id, row.blue_version = blue.team_id, blue.bot_id, blue.version
            row.terms_id, row.signed_rng_seed = conditions.terms_of(due.setup).pk, due.setup.signed_rng_seed
            row.outcome, row.packed_moves = msgspec.json.encode(played.outcome), played.packed_moves
            rows.append(row)
    Match.objects.bulk_create(rows)
    for row, played in zip(rows, (played for pair in pairs for played in pair.matches), strict=True):
        for forfeit in played.outcome.forfeits:
            cause = {
                "stage": stage,
                "bot_id": row.red_bot_id if forfeit.team is Colour.RED else row.blue_bot_id,
                "digest": hashlib.sha256(msgspec.json.encode([forfeit.reason, forfeit.detail])).hexdigest(),
            }
            if not ForfeitCause.objects.filter(**cause).update(times=F("times") + 1):
                ForfeitCause.objects.create(**cause, reason=forfeit.reason, first=row)


def _add_sums(stage: Stage, pairs: Sequence[PlayedPair], conditions: Conditions) -> None:
    keys = {(own.bot_id, other.bot_id) for pair in pairs for own, other in pair.due.sides}
    bots = {bot for bot, _ in keys}
    rows = {key: Pairing(stage_id=stage.pk, bot_id=key[0], opponent_id=key[1]) for key in keys}
    columns = (*SUMS, "peak_fuel", "splits")
    stored = Pairing.objects.filter(stage=stage, bot__in=bots, opponent__in=bots)
    for bot, opponent, *values in stored.values_list("bot", "opponent", *columns):
        if row := rows.get((bot, opponent)):
            vars(row).update(zip(columns, values, strict=True))
    for pair in pairs:
        for (own, other), colour in zip(pair.due.sides, Colour, strict=True):
            _add_pair(rows[own.bot_id, other.bot_id], pair.matches, colour, conditions)
    Pairing.objects.bulk_create(
        rows.values(), update_conflicts=True, unique_fields=["stage", "bot", "opponent"], update_fields=columns
    )


def _add_pair(row: Pairing, matches: Sequence[PlayedMatch], colour: Colour, conditions: Conditions) -> None:
    """`colour` is that of the row's bot in the first match."""
    standing, points = Standing(), 0.0
    for played, team in zip(matches, (colour, colour.other), strict=True):
        outcome = played.outcome
        verdict = outcome.judged(conditions.tiebreak)
        standing.count(outcome, verdict, team)
        points += half_points(verdict, team) / 2
    for name in SUMS:
        setattr(row, name, min(getattr(row, name) + getattr(standing, name), LARGEST_SUM))
    row.peak_fuel = max(row.peak_fuel, standing.peak_fuel)
    row.splits += points * (2 - points)
