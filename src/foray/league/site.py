"""Writing a tournament's static site, which works from a folder as well as from a server."""

import os
import re
from collections.abc import Callable, Iterable, Sequence
from contextlib import suppress
from functools import cache
from pathlib import Path

from jinja2 import Environment, StrictUndefined

from foray.files import writing
from foray.league.knockout import Bracket
from foray.league.pages.contents import Site
from foray.league.pages.rendering import STATIC_FOLDER, configure
from foray.league.public import PublicResults
from foray.league.sheets import SHEETS, write_sheets
from foray.league.site_links import BOTS_FOLDER, INDEX_FILE, PAGE_FOLDERS, SiteLinks
from foray.league.site_pages import PATHS, site_pages
from foray.league.standings import Standing
from foray.outputs import FileKind, starts_like
from foray.viewer.bundle import (
    GAMES_FOLDER,
    PACKED_MATCH_FILE,
    PAGE_FILE,
    VIEWER_FILE,
    match_script,
    page,
    write_viewer,
)

TITLE = "Foray tournament"
ASSETS = ("site.css", "site.js", "ant.png")
ASSET_FILE = FileKind("a part of a tournament's site", starts_like(rb"/\* Foray's pages|\x89PNG"))
SITE_PAGE = FileKind(
    "a tournament's page", starts_like(rb'<!doctype html>.{,200}<meta name="generator" content="Foray">')
)
PAGE_OF_0_1_0 = starts_like(
    rb'<!doctype html>\s<html lang="en">\s<head>\s<meta charset="utf-8">\s<meta name="viewport".*?'
    rb"Foray tournament</title>\s<style>\s:root \{ color-scheme: light dark; --win"
)
OWN_NAME = re.compile(r"(b[0-9a-f]{15}|(m[0-9a-f]{15}|p[0-9a-f]{30}|c\d+)-\d+)\.html|g[0-9a-f]{15}\.js")


def site_files(site: Path, names: Iterable[str], has_bracket: bool = False) -> list[tuple[Path, FileKind]]:
    """The files to claim before writing a site for entries of these names."""
    pages = [INDEX_FILE, PATHS.leaderboard(), PATHS.cross_table(), *map(PATHS.entry, names)]
    # No entry or match has these names. Claiming them shows that their folders can be written.
    pages += [PATHS.matches(""), PATHS.pairing("", ""), *([PATHS.bracket()] if has_bracket else [])]
    return [
        *((site / path, SITE_PAGE) for path in pages),
        *((site / name, kind) for name, kind in SHEETS.items()),
        *((site / PATHS.asset(name), ASSET_FILE) for name in ASSETS),
        (site / VIEWER_FILE, PAGE_FILE),
        (site / GAMES_FOLDER / f"g{0:015}.js", PACKED_MATCH_FILE),
    ]


def write_site(
    site: Path,
    standings: Sequence[Standing],
    results: PublicResults,
    title: str = TITLE,
    facts: Sequence[tuple[str, str]] = (),
    knockout: tuple[Bracket, PublicResults] | None = None,
) -> None:
    """Write the site, keeping the files of matches that it has already. A `knockout` comes with its own matches."""
    _write_matches(site, [results] if knockout is None else [results, knockout[1]])
    write_sheets(site, standings, results.matches())
    for name in ASSETS:
        _write(site / PATHS.asset(name), (STATIC_FOLDER / name).read_bytes())
    written = set()
    for path, contents in site_pages(standings, results, knockout[0] if knockout else None):
        common = Site(title, SiteLinks.on(path), facts, knockout is not None, "league/static.html")
        _write(site / path, _templates().get_template(contents.template).render(site=common, page=contents).encode())
        written.add(path)
    for folder in PAGE_FOLDERS:
        _remove_own(site / folder, lambda file: f"{file.parent.name}/{file.name}" not in written)
    if knockout is None and (bracket := site / PATHS.bracket()).is_file() and SITE_PAGE.recognises(bracket):
        bracket.unlink()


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


@cache
def _templates() -> Environment:
    return configure(Environment(undefined=StrictUndefined, auto_reload=False))


def _write(path: Path, data: bytes) -> None:
    """A file that is right already is left alone, so that publishing the site again copies only what changed."""
    with suppress(OSError):
        if path.read_bytes() == data:
            return
    with writing(path) as file:
        file.write(data)


def _write_matches(site: Path, runs: Sequence[PublicResults]) -> None:
    viewer, folder = site / VIEWER_FILE, site / GAMES_FOLDER
    if not viewer.is_file() or viewer.read_bytes() != page():
        remove_matches(site)
        write_viewer(site)
    for results in runs:
        for match in results.matches():
            if not (path := folder / f"{match.id}.js").exists():
                _write(path, match_script(results.replay(match)))
    _remove_own(folder, lambda file: not any(results.lists(file.stem) for results in runs))


def _remove_own(folder: Path, is_unwanted: Callable[[Path], bool]) -> bool:
    """Remove the unwanted ones among the files that have names of our making, and say whether there were any."""
    has_removed = False
    with suppress(FileNotFoundError, NotADirectoryError), os.scandir(folder) as files:
        for file in map(Path, files):
            if OWN_NAME.fullmatch(file.name) and is_unwanted(file):
                file.unlink()
                has_removed = True
    return has_removed
