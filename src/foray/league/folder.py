"""A tournament's folder: what lies where in it, and which part is public."""

from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

from foray.errors import ForayError
from foray.league import site
from foray.league.copies import COLUMNS as COPY_COLUMNS
from foray.league.copies import Copy
from foray.league.knockout import Bracket
from foray.league.sheets import SHEETS, sheet_kind, write_sheet, write_sheets
from foray.league.site_links import INDEX_FILE
from foray.league.standings import Standing
from foray.league.store import Store
from foray.league.store_file import FILE_NAME, STORE_FILE
from foray.outputs import FileKind, claim_outputs

COPIES_FILE = sheet_kind("copies", COPY_COLUMNS)


@dataclass(frozen=True)
class TournamentFolder:
    path: Path

    @property
    def site(self) -> Path:
        """The only part that may be published."""
        return self.path / "site"

    @property
    def private(self) -> Path:
        return self.path / "private"

    @property
    def copies(self) -> Path:
        """It is not among the private files, which go to the entries' authors."""
        return self.path / "copies.csv"

    def claim(
        self, names: Sequence[str], inputs: Sequence[Path], has_knockout: bool, *others: tuple[Path, FileKind]
    ) -> None:
        """Raise a ForayError if a run with these entries and input files would destroy or publish the wrong thing."""
        index, public = self.path / INDEX_FILE, self.site.resolve()
        if index.is_file() and site.SITE_PAGE.recognises(index):
            raise ForayError(f"{self.path} is a tournament's public site, so a store cannot be kept in it")
        for path in inputs:
            if path.exists() and path.resolve().is_relative_to(public):
                raise ForayError(f"{path} lies in {self.site}, which is public. Move it, or choose another --out")
        claim_outputs(
            (self.path / FILE_NAME, STORE_FILE),
            *((self.path / name, kind) for name, kind in SHEETS.items()),
            (self.copies, COPIES_FILE),
            *site.site_files(self.site, names, has_knockout),
            *others,
            inputs=inputs,
        )

    def write_copies(self, copies: Sequence[Copy]) -> None:
        if copies:
            write_sheet(self.copies, COPY_COLUMNS, (copy.row().values() for copy in copies))
        else:
            self.copies.unlink(missing_ok=True)

    def write(
        self,
        standings: Sequence[Standing],
        store: Store,
        title: str,
        facts: Sequence[tuple[str, str]],
        knockout: tuple[Bracket, Store] | None,
    ) -> None:
        """Write the sheets and the site."""
        site.remove_site_of_0_1_0(self.path)
        write_sheets(self.path, standings, store.matches())
        # A match's id stands for all that its file holds, except for the tiebreak.
        if store.setting("tiebreak of the site") != store.tiebreak:
            site.remove_matches(self.site)
            store.remember("tiebreak of the site", store.tiebreak)
        site.write_site(self.site, standings, store, title, facts, knockout)
