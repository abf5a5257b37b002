"""The pages of a static site, each with its path."""

from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from itertools import product

from foray.formats.compiled.failure import Reason
from foray.league.knockout import Bracket
from foray.league.pages.contents import (
    BracketPage,
    CrossTablePage,
    EntryPage,
    ForfeitKind,
    LeaderboardPage,
    MatchesPage,
    Opponent,
    Page,
    Paging,
    PairingPage,
)
from foray.league.public import MatchLine, PublicResults
from foray.league.sheets import MATCHES_FILE, STANDINGS_FILE
from foray.league.site_links import INDEX_FILE, SiteLinks
from foray.league.standings import Standing

CROSS_TABLE_SIZE = 160
"""A large class fits in one block, and a browser still draws it quickly."""
FIRST_MATCHES = 10
DOWNLOADS = (("Standings as CSV", STANDINGS_FILE), ("Matches as CSV", MATCHES_FILE))
PATHS = SiteLinks()


def site_pages(
    standings: Sequence[Standing], results: PublicResults, bracket: Bracket | None
) -> Iterator[tuple[str, Page]]:
    """The leaderboard comes last, so that it never links to a page that is not written yet."""
    order = {bot.name: index for index, bot in enumerate(standings)}
    rated = [bot for bot in standings if bot.rank is not None]
    sharing = Counter(bot.rank for bot in rated)
    for bot in standings:
        lines = list(map(MatchLine.of, results.matches(bot.name)))
        others = [standings[index] for index in sorted(order[name] for name in bot.against)]
        opponents = [Opponent(other.name, other.rating, bot.against[other.name]) for other in others]
        troubles = _kinds_of_forfeit(bot.name, lines), list(results.missing(bot.name)) if bot.unfinished else []
        entry = EntryPage(bot, len(rated), opponents, lines[:FIRST_MATCHES], *troubles, sharing[bot.rank] > 1)
        yield PATHS.entry(bot.name), entry
        for paging, part in _pages_of(lines):
            yield PATHS.matches(bot.name, paging.number), MatchesPage(bot.name, part, paging)
        for other, met in _by_opponent(bot.name, lines).items():
            for paging, part in _pages_of(met) if order[bot.name] < order[other] else ():
                pairing = PairingPage(bot.name, other, bot.against[other], part, paging)
                yield PATHS.pairing(bot.name, other, paging.number), pairing
    for rows, columns in product(Paging(len(rated), size=CROSS_TABLE_SIZE).all(), repeat=2):
        block = CrossTablePage(rated[rows.start : rows.stop], rated[columns.start : columns.stop], rows, columns)
        yield PATHS.cross_table(rows.number, columns.number), block
    tags = {}
    if bracket is not None:
        yield PATHS.bracket(), BracketPage(bracket, set(bracket.knockout.seeds) - order.keys())
        tags = {bracket.champion: "champion"} if bracket.champion else {}
    for path in (PATHS.leaderboard(), INDEX_FILE):
        yield path, LeaderboardPage(standings, downloads=DOWNLOADS, tags=tags)


def _pages_of(lines: list[MatchLine]) -> Iterator[tuple[Paging, list[MatchLine]]]:
    return ((paging, lines[paging.start : paging.stop]) for paging in Paging(len(lines)).all())


def _by_opponent(name: str, lines: list[MatchLine]) -> dict[str, list[MatchLine]]:
    met = defaultdict(list)
    for line in lines:
        met[line.participants.of(line.team_of(name).other)].append(line)
    return met


def _kinds_of_forfeit(name: str, lines: list[MatchLine]) -> list[ForfeitKind]:
    kinds: dict[Reason, list[MatchLine]] = defaultdict(list)
    for line in lines:
        for forfeit in line.forfeits:
            if forfeit.team is line.team_of(name) and forfeit.reason:
                kinds[forfeit.reason].append(line)
    return [ForfeitKind(reason, len(lost), lost[0]) for reason, lost in kinds.items()]
