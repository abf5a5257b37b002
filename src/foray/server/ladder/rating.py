"""Fitting a stage's ratings from the sums of its pairings, and keeping the ladder's history."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from statistics import fmean

import msgspec
from django.db import transaction
from django.db.models import QuerySet

from foray.league.standings import Standing
from foray.server.ladder.models import LADDER_ID, Leaderboard, Pairing, RatingPoint, Stage
from foray.server.ladder.storing import SUMS
from foray.server.teams.models import TeamKind

CHARTED_CHANGE = 10
"""The history gets a point when a rating has moved this far since the last one."""


@dataclass(slots=True)
class TeamStanding(Standing):
    """A team's row of a leaderboard. Its name, kind and rank are filled in when it is read. The keys never change."""

    team_id: int = 0
    kind: str = ""
    bot_id: int = 0
    version: int | None = None
    """The version that the figures are about. A newer one takes its place once it has a rating."""
    plays_as: str = ""
    charted: float | None = None
    """The rating at the latest point of its history."""


_decoder = msgspec.json.Decoder(list[TeamStanding])


def stored_rows(stage: int) -> list[TeamStanding]:
    content = Leaderboard.objects.filter(stage=stage).values_list("content", flat=True).first()
    return [] if content is None else _decoder.decode(content)


def counted_pairings(stage: int) -> QuerySet[Pairing]:
    """The pairings that a stage's ratings rest on: those between the bots that are now its entries."""
    return Pairing.objects.filter(stage=stage, bot__entries__stage=stage, opponent__entries__stage=stage)


def refit(stage: Stage, least_matches: int) -> list[TeamStanding]:
    """Fit and store the standings. A team whose bot has fewer than `least_matches` keeps the row that it had."""
    entries = stage.entries.order_by("team").values_list("team", "team__kind", "bot", "version", "bot__plays_as")
    fresh = {
        bot: TeamStanding(team_id=team, kind=kind, bot_id=bot, version=version, plays_as=plays_as)
        for team, kind, bot, version, plays_as in entries
    }
    withdrawn = set(stage.entries.filter(team__is_withdrawn=True).values_list("bot", flat=True))
    _rate({bot: row for bot, row in fresh.items() if bot not in withdrawn}, counted_pairings(stage.pk))
    anchor(fresh.values(), [row for row in fresh.values() if row.kind == TeamKind.SHIPPED])
    earlier = {row.team_id: row for row in stored_rows(stage.pk) if row.rating is not None}
    rows, points = [], []
    for row in fresh.values():
        before = earlier.get(row.team_id)
        if row.matches < least_matches:
            rows.append(before or replace(row, rating=None, low=None, high=None))
            continue
        rows.append(row)
        if before is not None and (before.bot_id, before.version) == (row.bot_id, row.version):
            row.charted = before.charted
        assert row.rating is not None and row.low is not None and row.high is not None and row.version is not None
        if stage.pk == LADDER_ID and (row.charted is None or abs(row.rating - row.charted) >= CHARTED_CHANGE):
            row.charted = row.rating
            figures = {"rating": row.rating, "low": row.low, "high": row.high}
            points.append(RatingPoint(team_id=row.team_id, version=row.version, **figures))
    with transaction.atomic():
        Leaderboard(stage=stage, revision=stage.revision, content=msgspec.json.encode(rows)).save()
        RatingPoint.objects.bulk_create(points)
    return rows


def anchor(standings: Iterable[Standing], anchors: Sequence[Standing]) -> None:
    """Shift the ratings so that the anchors' mean is 1500. The scale then stays put as the field improves."""
    from foray.league.ratings import MEAN_RATING

    shift = MEAN_RATING - fmean([each.rating for each in anchors if each.rating is not None] or [MEAN_RATING])
    for each in standings:
        if each.rating is not None and each.low is not None and each.high is not None:
            each.rating, each.low, each.high = (round(x + shift, 1) for x in (each.rating, each.low, each.high))


def _rate(rows: dict[int, TeamStanding], pairings: QuerySet[Pairing]) -> None:
    """Add the pairings up into the rows of their bots, and rate those that have played."""
    # The web server reads this module, and has no need of NumPy.
    from foray.league.ratings import Meetings, fit_ratings

    sums: dict[int, list[list[int]]] = {}
    meetings = {}
    columns = pairings.values_list("bot", "opponent", "splits", "peak_fuel", *SUMS)
    for bot, opponent, splits, peak_fuel, *values in columns.iterator():
        # The entries may have changed since they were read.
        if bot in rows and opponent in rows:
            sums.setdefault(bot, []).append(values)
            rows[bot].peak_fuel = max(rows[bot].peak_fuel, peak_fuel)
            if bot < opponent:
                wins, losses, draws = values[:3]
                meetings[bot, opponent] = Meetings(
                    wins + losses + draws, wins + draws / 2, wins + losses + draws, splits
                )
    numbers = {bot: number for number, bot in enumerate(sorted(sums))}
    ratings = fit_ratings(len(numbers), {(numbers[a], numbers[b]): met for (a, b), met in sorted(meetings.items())})
    for bot, fitted in zip(numbers, ratings, strict=True):
        row = rows[bot]
        row.rating, row.low, row.high = fitted.rating, fitted.low, fitted.high
        for name, total in zip(SUMS, map(sum, zip(*sums[bot], strict=True)), strict=True):
            setattr(row, name, total)
