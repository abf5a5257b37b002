"""A tournament's folder: what lies where in it, and which part is public."""

from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

from foray.errors import ForayError
from foray.league import site
from foray.league.sheets import SHEETS, write_sheets
from foray.league.standings import Standing
from foray.league.store import Store
from foray.league.store_file import FILE_NAME, STORE_FILE
from foray.outputs import FileKind, claim_outputs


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

    def claim(self, names: Sequence[str], inputs: Sequence[Path], *others: tuple[Path, FileKind]) -> None:
        """Raise a ForayError if a run with these entries and input files would destroy or publish the wrong thing."""
        index, public = self.path / site.INDEX_FILE, self.site.resolve()
        if index.is_file() and site.SITE_PAGE.recognises(index):
            raise ForayError(f"{self.path} is a tournament's public site, so a store cannot be kept in it")
        for path in inputs:
            if path.exists() and path.resolve().is_relative_to(public):
                raise ForayError(f"{path} lies in {self.site}, which is public. Move it, or choose another --out")
        claim_outputs(
            (self.path / FILE_NAME, STORE_FILE),
            *((self.path / name, kind) for name, kind in SHEETS.items()),
            *site.site_files(self.site, names),
            *others,
            inputs=inputs,
        )

    def write(self, standings: Sequence[Standing], store: Store, options: Sequence[str]) -> None:
        """Write the sheets and the site."""
        site.remove_site_of_0_1_0(self.path)
        write_sheets(self.path, standings, store.matches())
        # A match's id stands for all that its file holds, except for the tiebreak.
        if store.setting("tiebreak of the site") != store.tiebreak:
            site.remove_matches(self.site)
            store.remember("tiebreak of the site", store.tiebreak)
        site.write_site(self.site, standings, store, options)
