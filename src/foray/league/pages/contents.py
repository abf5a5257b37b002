"""What each page shows. Like the types that they are made of, these have no place for anything private."""

from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass, field
from typing import ClassVar, NamedTuple, Protocol

from foray.formats.compiled.failure import Reason
from foray.league.knockout import Bracket
from foray.league.points import Results
from foray.league.public import MatchLine, MissingMatch
from foray.league.standings import Standing


class Links(Protocol):
    """The addresses of a site's pages. One is asked for in every row and cell, so they must be cheap."""

    def asset(self, name: str) -> str: ...

    def leaderboard(self) -> str: ...

    def entry(self, name: str) -> str: ...

    def matches(self, name: str, page: int = 1) -> str: ...

    def pairing(self, first: str, second: str, page: int = 1) -> str: ...

    def match(self, id: str) -> str: ...

    def cross_table(self, rows: int = 1, columns: int = 1) -> str: ...

    def bracket(self) -> str: ...


@dataclass(frozen=True, slots=True)
class Site:
    """What all of the pages have in common."""

    title: str
    links: Links
    facts: Sequence[tuple[str, str]] = ()
    """Labelled texts about how the matches were played, such as the maps and the kind of pairing."""
    has_bracket: bool = False
    layout: str = "league/base.html"
    """The template that each page extends."""
    refresh_seconds: int = 0
    """How often a page fetches itself, to renew its elements that have an id and `data-live`. With 0 it never does."""


@dataclass(frozen=True, slots=True)
class Paging:
    """One page of a list of `total` items. Pages are numbered from 1, and an empty list has one."""

    total: int
    number: int = 1
    size: int = 100

    @property
    def pages(self) -> int:
        return max(1, -(-self.total // self.size))

    @property
    def exists(self) -> bool:
        return 1 <= self.number <= self.pages

    @property
    def start(self) -> int:
        return (self.number - 1) * self.size

    @property
    def stop(self) -> int:
        return min(self.start + self.size, self.total)

    @property
    def offered(self) -> list[int]:
        """The pages to link to: the first, the last and the nearest."""
        return sorted({1, self.pages, *range(max(1, self.number - 2), min(self.pages, self.number + 2) + 1)})

    def all(self) -> list["Paging"]:
        return [Paging(self.total, number, self.size) for number in range(1, self.pages + 1)]


class Opponent(NamedTuple):
    """`results` are those of the entry whose page it is."""

    name: str
    rating: float | None
    results: Results


@dataclass(frozen=True, slots=True)
class ForfeitKind:
    reason: Reason
    count: int
    first: MatchLine


@dataclass(frozen=True, slots=True)
class LeaderboardPage:
    template: ClassVar = "league/leaderboard.html"
    standings: Sequence[Standing]
    note: str = ""
    downloads: Sequence[tuple[str, str]] = ()
    """The label and the address of each."""
    tags: Mapping[str, str] = field(default_factory=dict)
    """A word to show beside some of the names."""
    own: str | None = None
    """The name of the reader's entry."""
    shown: Sequence[Standing] | None = None
    """The rows of this page, if it does not show them all."""

    @property
    def scale(self) -> tuple[float, float]:
        """The low end of the ratings' axis, and its length."""
        ends = [end for bot in self.standings for end in (bot.low, bot.rating, bot.high) if end is not None] or [0]
        return min(ends), max(ends) - min(ends) or 1


@dataclass(frozen=True, slots=True)
class EntryPage:
    template: ClassVar = "league/entry.html"
    standing: Standing
    rated: int
    """How many entries have a rank."""
    opponents: Sequence[Opponent]
    matches: Sequence[MatchLine]
    """A few of them. A `MatchesPage` has the rest."""
    forfeits: Sequence[ForfeitKind] = ()
    missing: Sequence[MissingMatch] = ()
    is_joint: bool = False
    other_opponents: int = 0
    """How many more it has met than are listed."""


@dataclass(frozen=True, slots=True)
class MatchesPage:
    template: ClassVar = "league/matches.html"
    name: str
    matches: Sequence[MatchLine]
    paging: Paging


@dataclass(frozen=True, slots=True)
class PairingPage:
    template: ClassVar = "league/pairing.html"
    first: str
    second: str
    results: Results
    """Those of the first."""
    matches: Sequence[MatchLine]
    paging: Paging


@dataclass(frozen=True, slots=True)
class CrossTablePage:
    """One block of the table. Only the rows need their `against`."""

    template: ClassVar = "league/cross_table.html"
    rows: Sequence[Standing]
    columns: Sequence[Standing]
    row_paging: Paging
    column_paging: Paging


@dataclass(frozen=True, slots=True)
class BracketPage:
    template: ClassVar = "league/bracket.html"
    bracket: Bracket
    withdrawn: Collection[str] = ()
    """The entries in it that have no page."""


Page = LeaderboardPage | EntryPage | MatchesPage | PairingPage | CrossTablePage | BracketPage
