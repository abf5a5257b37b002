"""A tournament's static site, which works from a folder as well as from a server."""

import hashlib
import os
import re
import shlex
from collections.abc import Callable, Iterator, Sequence
from functools import partial
from itertools import islice
from pathlib import Path
from typing import NamedTuple

from jinja2 import Environment, PackageLoader, StrictUndefined

from foray.files import writing
from foray.formats.compiled.judgement import Ground, Tiebreak
from foray.formats.maps import rng_seed_text
from foray.formats.record import Forfeit
from foray.game.basics import Team
from foray.league.matches import half_points
from foray.league.standings import Standing
from foray.league.store import Store
from foray.viewer.bundle import GAMES_FOLDER, VIEWER_FILE, game_link, page, write_game, write_viewer

CROSS_TABLE_BOTS = 60
FORFEITS_SHOWN = 20
GROUNDS = {
    Ground.SWEPT: "swept",
    Ground.TIME_LIMIT: "at the time limit",
    Ground.EFFICIENCY: "on fuel",
    Ground.FORFEIT: "by forfeit",
    Ground.DRAW: "level",
}
OWN_FILE = re.compile(r"[bg][0-9a-f]{15}\.(html|js)")


class _Line(NamedTuple):
    """A game as one of its sides saw it."""

    link: str
    id: str
    opponent: str
    team: Team
    map: str
    seed: str
    fate: str
    ground: str
    scored: int
    conceded: int
    ticks: int
    peak_fuel: int
    forfeit: Forfeit | None


def write_site(
    folder: Path, standings: Sequence[Standing], store: Store, tiebreak: Tiebreak, options: Sequence[str] = ()
) -> None:
    """`options` are the words of a command line that ask for the run's rules and limits."""
    pages = {standing.name: _page_name(standing.name) for standing in standings}
    places = {standing.name: place for place, standing in enumerate(standings)}
    templates = Environment(
        loader=PackageLoader(__package__),
        autoescape=True,
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    templates.filters["grouped"] = "{:,}".format
    templates.globals.update(pages=pages, standings=standings, options=shlex.join(options))

    def render(template: str, path: Path, **values: object) -> None:
        with writing(path) as file:
            file.writelines(map(str.encode, templates.get_template(template).generate(values)))

    _write_games(folder, store)
    for rank, bot in enumerate(standings, 1):
        lines = partial(_lines, store, bot.name, tiebreak)
        forfeits = list(islice((line for line in lines() if line.forfeit), min(bot.forfeits, FORFEITS_SHOWN)))
        opponents = [standings[place] for place in sorted(places[name] for name in bot.against)]
        path = folder / "bots" / pages[bot.name]
        render("bot.html", path, bot=bot, rank=rank, opponents=opponents, games=lines(), forfeits=forfeits)
    current = set(pages.values())
    _remove_stale(folder / "bots", lambda file: file.name in current)
    low, high = min(bot.low for bot in standings), max(bot.high for bot in standings)
    render("index.html", folder / "index.html", crossed=standings[:CROSS_TABLE_BOTS], low=low, span=high - low or 1)


def _write_games(folder: Path, store: Store) -> None:
    """A game's id stands for all that its file holds, so a file that was written for this viewer is kept."""
    viewer, games = folder / VIEWER_FILE, folder / GAMES_FOLDER
    games.mkdir(exist_ok=True)
    if not viewer.is_file() or viewer.read_bytes() != page():
        _remove_stale(games, lambda file: False)
        write_viewer(folder)
    for game in store.games():
        if not (games / f"{game.id}.js").exists():
            write_game(folder, game.id, store.replay(game))
    _remove_stale(games, lambda file: store.lists(file.stem))


def _lines(store: Store, name: str, tiebreak: Tiebreak) -> Iterator[_Line]:
    for game in store.games(name):
        team = Team.RED if game.participants.red == name else Team.BLUE
        outcome, verdict, score = game.outcome, game.outcome.judged(tiebreak), game.outcome.result.score
        yield _Line(
            link=f"../{game_link(game.id)}",
            id=game.id,
            opponent=game.participants.of(team.other),
            team=team,
            map=game.setup.map.id,
            seed=rng_seed_text(game.setup.rng_seed),
            fate=("loss", "draw", "win")[half_points(verdict, team)],
            ground=GROUNDS[verdict.by],
            scored=score.of(team),
            conceded=score.of(team.other),
            ticks=outcome.result.ticks,
            peak_fuel=outcome.peak_fuel.of(team),
            forfeit=outcome.forfeit_of(team),
        )


def _page_name(name: str) -> str:
    return f"b{hashlib.sha256(name.encode()).hexdigest()[:15]}.html"


def _remove_stale(folder: Path, is_current: Callable[[Path], bool]) -> None:
    """Remove what an earlier run wrote for an entry or a game that this one does not have."""
    with os.scandir(folder) as files:
        for file in map(Path, files):
            if OWN_FILE.fullmatch(file.name) and not is_current(file):
                file.unlink()
