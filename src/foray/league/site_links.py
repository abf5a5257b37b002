"""Where each page of a static site lies, and the relative links between them."""

import hashlib
from dataclasses import dataclass
from functools import lru_cache

from foray.viewer.bundle import game_link

INDEX_FILE = "index.html"
# A host with clean URLs turns site/index.html into /site, from where no relative link works. So pages link to a copy.
LEADERBOARD_FILE = "leaderboard.html"
BRACKET_FILE = "knockout.html"
ASSETS_FOLDER, BOTS_FOLDER = "assets", "bots"
MATCHES_FOLDER, PAIRINGS_FOLDER, CROSS_TABLE_FOLDER = "matches", "pairings", "cross-table"
PAGE_FOLDERS = (BOTS_FOLDER, MATCHES_FOLDER, PAIRINGS_FOLDER, CROSS_TABLE_FOLDER)
NAMES_KEPT = 1 << 14


@dataclass(frozen=True, slots=True)
class SiteLinks:
    """The links on the page at `here`, which `up` leads from to the top of the site. With neither, they are paths."""

    here: str | None = None
    up: str = ""

    @staticmethod
    def on(here: str) -> "SiteLinks":
        return SiteLinks(LEADERBOARD_FILE if here == INDEX_FILE else here, "../" * here.count("/"))

    def asset(self, name: str) -> str:
        return f"{self.up}{ASSETS_FOLDER}/{name}"

    def leaderboard(self) -> str:
        return self.up + LEADERBOARD_FILE

    def entry(self, name: str) -> str:
        return f"{self.up}{BOTS_FOLDER}/b{_digits(name)}.html"

    def matches(self, name: str, page: int = 1) -> str:
        return f"{self.up}{MATCHES_FOLDER}/m{_digits(name)}-{page}.html"

    def pairing(self, first: str, second: str, page: int = 1) -> str:
        return f"{self.up}{PAIRINGS_FOLDER}/p{_digits(min(first, second))}{_digits(max(first, second))}-{page}.html"

    def match(self, id: str) -> str:
        return self.up + game_link(id, back=self.here)

    def cross_table(self, rows: int = 1, columns: int = 1) -> str:
        return f"{self.up}{CROSS_TABLE_FOLDER}/c{rows}-{columns}.html"

    def bracket(self) -> str:
        return self.up + BRACKET_FILE


@lru_cache(NAMES_KEPT)
def _digits(name: str) -> str:
    return hashlib.sha256(name.encode()).hexdigest()[:15]
