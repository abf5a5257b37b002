"""A tournament's standings and games as CSV files."""

import csv
import io
from collections.abc import Iterable, Sequence
from pathlib import Path

from foray.files import writing
from foray.formats.compiled.judgement import Tiebreak
from foray.formats.maps import rng_seed_text
from foray.league.standings import COLUMNS, Standing
from foray.league.store import StoredMatch

GAME_COLUMNS = (
    *("game", "red", "blue", "map", "seed", "winner", "by"),
    *("red_score", "blue_score", "ticks", "red_fuel", "blue_fuel"),
)
FORMULA_STARTS = ("=", "+", "-", "@")


def write_sheets(folder: Path, standings: Sequence[Standing], games: Iterable[StoredMatch], tiebreak: Tiebreak) -> None:
    ranked = ([rank, *standing.row().values()] for rank, standing in enumerate(standings, 1))
    _write(folder / "standings.csv", ("rank", *COLUMNS), ranked)
    _write(folder / "games.csv", GAME_COLUMNS, (game_row(game, tiebreak) for game in games))


def game_row(game: StoredMatch, tiebreak: Tiebreak) -> list[object]:
    outcome, verdict = game.outcome, game.outcome.judged(tiebreak)
    score, fuel = outcome.result.score, outcome.total_fuel
    where = [
        game.id,
        game.participants.red,
        game.participants.blue,
        game.setup.map.id,
        rng_seed_text(game.setup.rng_seed),
    ]
    return [*where, verdict.winner, verdict.by, score.red, score.blue, outcome.result.ticks, fuel.red, fuel.blue]


def _write(path: Path, columns: Sequence[str], rows: Iterable[Sequence[object]]) -> None:
    # The mark at the start is how Excel knows UTF-8.
    with writing(path) as file, io.TextIOWrapper(file, "utf-8-sig", newline="") as text:
        writer = csv.writer(text)
        writer.writerow(columns)
        writer.writerows(map(_inert, row) for row in rows)


def _inert(cell: object) -> object:
    """Text that a spreadsheet would run as a formula gets an apostrophe before it."""
    return f"'{cell}" if isinstance(cell, str) and cell.lstrip().startswith(FORMULA_STARTS) else cell
