"""A tournament's static site, which works from a folder as well as from a server."""

import hashlib
import os
import re
import shlex
from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import suppress
from pathlib import Path
from typing import NamedTuple

from foray.files import writing
from foray.formats.compiled.failure import Reason
from foray.formats.compiled.judgement import Ground
from foray.formats.maps import rng_seed_text
from foray.game.basics import Team
from foray.league.points import half_points
from foray.league.public import PublicMatch, PublicResults
from foray.league.sheets import SHEETS, write_sheets
from foray.league.standings import Standing
from foray.outputs import FileKind, starts_like
from foray.viewer.bundle import (
    GAMES_FOLDER,
    PACKED_MATCH_FILE,
    PAGE_FILE,
    VIEWER_FILE,
    game_link,
    page,
    write_game,
    write_viewer,
)

INDEX_FILE, BOTS_FOLDER = "index.html", "bots"
CROSS_TABLE_BOTS = 60
GROUNDS = {
    Ground.SWEPT: "swept",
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
SITE_PAGE = FileKind(
    "a tournament's page", starts_like(rb'<!doctype html>.{,200}<meta name="generator" content="Foray">')
)
PAGE_OF_0_1_0 = starts_like(
    rb'<!doctype html>\s<html lang="en">\s<head>\s<meta charset="utf-8">\s<meta name="viewport".*?'
    rb"Foray tournament</title>\s<style>\s:root \{ color-scheme: light dark; --win"
)
OWN_NAME = re.compile(r"b[0-9a-f]{15}\.html|g[0-9a-f]{15}\.js")


class _Line(NamedTuple):
    """A match as one of its sides saw it."""

    link: str
    id: str
    opponent: str
    team: Team
    map: str
    rng_seed: str
    fate: str
    ground: str
    scored: int
    conceded: int
    ticks: int
    peak_fuel: int
    forfeit: str | None
    """The kind of this side's forfeit, in words."""

    @staticmethod
    def of(match: PublicMatch, name: str) -> "_Line":
        team = Team.RED if match.participants.red == name else Team.BLUE
        forfeit = match.forfeit_of(team)
        return _Line(
            link=f"../{game_link(match.id)}",
            id=match.id,
            opponent=match.participants.of(team.other),
            team=team,
            map=match.setup.map.id,
            rng_seed=rng_seed_text(match.setup.rng_seed),
            fate=("loss", "draw", "win")[half_points(match.verdict, team)],
            ground=GROUNDS[match.verdict.by],
            scored=match.result.score.of(team),
            conceded=match.result.score.of(team.other),
            ticks=match.result.ticks,
            peak_fuel=match.peak_fuel.of(team),
            forfeit=REASONS[forfeit.reason] if forfeit and forfeit.reason else None,
        )


def site_files(site: Path, names: Iterable[str]) -> list[tuple[Path, FileKind]]:
    """The files to claim before writing a site for entries of these names."""
    pages = [site / INDEX_FILE, *(site / BOTS_FOLDER / _page_name(name) for name in names)]
    sheets = [(site / name, kind) for name, kind in SHEETS.items()]
    # No match has this name. Claiming it shows that the matches' folder can be written.
    any_match = site / GAMES_FOLDER / f"g{0:015}.js", PACKED_MATCH_FILE
    return [*((path, SITE_PAGE) for path in pages), *sheets, (site / VIEWER_FILE, PAGE_FILE), any_match]


def write_site(site: Path, standings: Sequence[Standing], results: PublicResults, options: Sequence[str] = ()) -> None:
    """Write the site, keeping the files of matches that it has already.

    `options` are the words of a command line that ask for the run's rules and limits.
    """
    from jinja2 import Environment, PackageLoader, StrictUndefined

    pages = {standing.name: _page_name(standing.name) for standing in standings}
    order = {standing.name: index for index, standing in enumerate(standings)}
    rated = [standing for standing in standings if standing.rank is not None]
    templates = Environment(
        loader=PackageLoader(__package__),
        autoescape=True,
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    templates.filters["grouped"] = "{:,}".format
    sharing = Counter(standing.rank for standing in rated)
    templates.globals.update(
        pages=pages, standings=standings, rated=rated, sharing=sharing, options=shlex.join(options)
    )

    def render(template: str, path: Path, **values: object) -> None:
        with writing(path) as file:
            file.writelines(map(str.encode, templates.get_template(template).generate(values)))

    _write_matches(site, results)
    write_sheets(site, standings, results.matches())
    for bot in standings:
        render(
            "bot.html",
            site / BOTS_FOLDER / pages[bot.name],
            bot=bot,
            opponents=[standings[index] for index in sorted(order[name] for name in bot.against)],
            forfeits=_kinds_of_forfeit(_lines(results, bot.name)) if bot.forfeits else [],
            missing=results.missing(bot.name),
            matches=_lines(results, bot.name),
        )
    current = set(pages.values())
    _remove_own(site / BOTS_FOLDER, lambda file: file.name not in current)
    ends = [end for bot in rated for end in (bot.low, bot.high) if end is not None] or [0]
    scale = {"low": min(ends), "span": max(ends) - min(ends) or 1}
    render("index.html", site / INDEX_FILE, crossed=rated[:CROSS_TABLE_BOTS], **scale)


def remove_matches(site: Path) -> None:
    """Remove the files of the site's matches, so that `write_site` writes them afresh."""
    _remove_own(site / GAMES_FOLDER, lambda file: True)


def remove_site_of_0_1_0(folder: Path) -> None:
    """Foray 0.1.0 put its pages, which quoted source, at the top of the folder. Remove those and nothing else."""
    index, viewer = folder / INDEX_FILE, folder / VIEWER_FILE
    had_matches = _remove_own(folder / GAMES_FOLDER, lambda file: True)
    had_pages = _remove_own(folder / BOTS_FOLDER, PAGE_OF_0_1_0)
    for name, was_ours in ((GAMES_FOLDER, had_matches), (BOTS_FOLDER, had_pages)):
        if was_ours:
            with suppress(OSError):  # It holds files of the user's too.
                (folder / name).rmdir()
    if had_index := index.is_file() and PAGE_OF_0_1_0(index):
        index.unlink()
    is_in_use = any((folder / GAMES_FOLDER).glob("*.js"))
    if (had_matches or had_index) and not is_in_use and viewer.is_file() and PAGE_FILE.recognises(viewer):
        viewer.unlink()


def _write_matches(site: Path, results: PublicResults) -> None:
    viewer, folder = site / VIEWER_FILE, site / GAMES_FOLDER
    if not viewer.is_file() or viewer.read_bytes() != page():
        remove_matches(site)
        write_viewer(site)
    for match in results.matches():
        if not (folder / f"{match.id}.js").exists():
            write_game(site, match.id, results.replay(match))
    _remove_own(folder, lambda file: not results.lists(file.stem))


def _lines(results: PublicResults, name: str) -> Iterator[_Line]:
    return (_Line.of(match, name) for match in results.matches(name))


def _kinds_of_forfeit(lines: Iterable[_Line]) -> list[tuple[_Line, int]]:
    """The first match with each kind of forfeit, and how many there were of that kind."""
    kinds: dict[str, tuple[_Line, int]] = {}
    for line in lines:
        if line.forfeit:
            first, times = kinds.get(line.forfeit, (line, 0))
            kinds[line.forfeit] = first, times + 1
    return list(kinds.values())


def _page_name(name: str) -> str:
    return f"b{hashlib.sha256(name.encode()).hexdigest()[:15]}.html"


def _remove_own(folder: Path, is_unwanted: Callable[[Path], bool]) -> bool:
    """Remove the unwanted ones among the files that have names of our making, and say whether there were any."""
    has_removed = False
    with suppress(FileNotFoundError, NotADirectoryError), os.scandir(folder) as files:
        for file in map(Path, files):
            if OWN_NAME.fullmatch(file.name) and is_unwanted(file):
                file.unlink()
                has_removed = True
    return has_removed
