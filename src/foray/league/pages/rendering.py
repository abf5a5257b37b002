"""Setting up Jinja for the shared templates."""

from collections.abc import Iterable, Iterator, Sequence
from itertools import takewhile
from pathlib import Path
from typing import NamedTuple

from jinja2 import ChoiceLoader, Environment, FileSystemLoader

from foray.formats.compiled.failure import Reason
from foray.formats.compiled.judgement import Ground
from foray.formats.maps import rng_seed_text
from foray.league.points import half_points
from foray.league.public import MatchLine
from foray.league.standings import Standing

STATIC_FOLDER = Path(__file__).with_name("static")
TEMPLATE_FOLDER = Path(__file__).with_name("templates")
SHORT_NAME = 24
GROUNDS = {
    Ground.SWEPT: "by a sweep",
    Ground.TIME_LIMIT: "at the time limit",
    Ground.EFFICIENCY: "on fuel",
    Ground.FORFEIT: "by forfeit",
    Ground.DRAW: "level",
}
REASONS = {
    Reason.FUEL: "It ran out of fuel",
    Reason.MEMORY: "It ran out of memory",
    Reason.TIME: "It took far more time than its fuel accounts for",
    Reason.TRAP: "It crashed",
    Reason.INVALID_ACTION: "Its answer was not three moves",
    Reason.LOAD: "It did not load",
}


class _Seen(NamedTuple):
    """A match as one of its sides saw it."""

    team: str
    opponent: str
    fate: str
    ground: str
    score: str
    peak_fuel: str


def configure(templates: Environment) -> Environment:
    """Add the templates called `league/...`, and the filters that they use."""
    shared = FileSystemLoader(TEMPLATE_FOLDER)
    templates.loader = shared if templates.loader is None else ChoiceLoader([templates.loader, shared])
    templates.autoescape = templates.trim_blocks = templates.lstrip_blocks = True
    templates.filters.update(
        grouped="{:,}".format,
        counted=_counted,
        maze_seed=rng_seed_text,
        ground=GROUNDS.get,
        reason=REASONS.get,
        seen_by=_seen_by,
        short_names=short_names,
        percentages=_percentages,
    )
    return templates


def short_names(names: Iterable[str]) -> dict[str, str]:
    """A short form of each name, which keeps the place where it first differs from the name that is most like it."""
    ordered, short = sorted(set(names)), {}
    for index, name in enumerate(ordered):
        neighbours = [*ordered[max(0, index - 1) : index], *ordered[index + 1 : index + 2]]
        alike = max((_shared_start(name, other) for other in neighbours), default=0)
        kept = name
        if len(name) > SHORT_NAME and alike >= SHORT_NAME - 4:
            kept = f"{name[:8]}…{name[min(alike - 4, len(name) - SHORT_NAME + 9) :]}"
        short[name] = kept if len(kept) <= SHORT_NAME else f"{kept[: SHORT_NAME - 1]}…"
    return short


def _shared_start(name: str, other: str) -> int:
    return sum(takewhile(bool, map(str.__eq__, name, other)))


def _counted(count: int, one: str, many: str) -> str:
    return f"{count:,} {one if count == 1 else many}"


def _seen_by(match: MatchLine, name: str) -> _Seen:
    team = match.team_of(name)
    return _Seen(
        team=team.value,
        opponent=match.participants.of(team.other),
        fate=("lost", "drawn", "won")[half_points(match.verdict, team)],
        ground=GROUNDS[match.verdict.by],
        score=f"{match.score.of(team)} : {match.score.of(team.other)}",
        peak_fuel="" if match.peak_fuel is None else f"{match.peak_fuel.of(team):,}",
    )


def _percentages(row: Standing, columns: Sequence[Standing]) -> Iterator[tuple[str, int | None]]:
    """Each column's name, and the row's percentage of the points against it if they have met."""
    for column in columns:
        results = row.against.get(column.name)
        yield column.name, round(100 * results.score) if results and results.matches else None
