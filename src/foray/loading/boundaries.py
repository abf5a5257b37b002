"""Which files belong to which of many bots, so that none of them can read another's."""

import os
from collections import Counter
from collections.abc import Sequence, Set
from dataclasses import dataclass
from pathlib import Path

from foray.loading.bot_spec import is_folder
from foray.loading.main_file import MAIN_FILES


@dataclass(frozen=True)
class Holding:
    """Where one bot lies, with all links followed except for a link that is the bot's own file."""

    main: Path
    folder: Path
    root: Path
    """The highest folder on its path that holds no other bot. If there is none, it is the bot's file or folder."""
    is_loose: bool
    """Whether it was named by its file, and another bot's file or folder lies beside it."""
    strays: bool
    """Whether a link on its path leads out of its root, or into another bot's."""
    owns_folder: bool
    """Whether all of its folder is its own. Otherwise it gets only the files that it imports."""
    roster: Path | None

    def may_read(self, path: Path, claims: Set[Path], *, shares: bool) -> bool:
        """Whether it gets a path below its own folder. Unless it `shares`, a loose bot gets only its own file."""
        if path == self.main:
            return True
        if (self.is_loose and not shares) or path == self.roster:
            return False
        steps = (path, *path.parents)
        return claims.isdisjoint(steps[: len(path.parts) - len(self.folder.parts)])


def holdings_of(places: Sequence[Path], roster: Path | None = None) -> dict[Path, Holding]:
    """The holding of the bot at each place."""
    absolute = {place: place.absolute() for place in places}
    uses = Counter(step for path in set(absolute.values()) for step in (path, *path.parents))
    shared = {step for step, count in uses.items() if count > 1} | {Path.cwd(), *Path.cwd().parents}
    roots = {place: _root(path, shared) for place, path in absolute.items()}
    # A root that is itself a link was named by the organiser, who may well keep the bot somewhere else.
    real_roots = {_real(root) for root in roots.values() if not os.path.islink(root)}  # noqa: PTH114
    mains = {place: _main(place) for place in places}
    # A bot lies in the folder of its main file, and also in the one that holds its root.
    homes = {(main, home) for place, main in mains.items() for home in (main.parent, _real(roots[place].parent))}
    neighbours = Counter(home for _, home in homes)
    roster = roster and _real(roster)
    # A folder that holds the roster or several bots is the organiser's.
    held = Counter(step for path in {*mains.values(), roster} if path is not None for step in path.parents)
    holdings = {}
    for place, main in mains.items():
        named, is_file = roots[place], not is_folder(place)
        if is_file and named == absolute[place]:
            root, strays = main, False
        else:
            root = _real(named)
            is_taken = os.path.islink(named) and not real_roots.isdisjoint((root, *root.parents))  # noqa: PTH114
            strays = is_taken or not main.is_relative_to(root)
        is_loose = is_file and neighbours[main.parent] > 1
        owns_folder = not is_file or (main.name == MAIN_FILES[0] and held[main.parent] == 1 and not is_loose)
        holdings[place] = Holding(main, main.parent, root, is_loose, strays, owns_folder, roster)
    return holdings


def claims_of(holdings: Sequence[Holding]) -> frozenset[Path]:
    """Every file and folder that belongs to one of the bots."""
    honest = [holding for holding in holdings if not holding.strays]
    return frozenset(path for holding in honest for path in (holding.main, holding.folder, holding.root))


def _root(path: Path, shared: set[Path]) -> Path:
    own = [step for step in (path, *path.parents) if step not in shared]
    # With nothing in common but the top of the disk, there is no telling which folders are the organiser's.
    return own[-1] if own and len(own[-1].parts) > 2 else path


def _main(place: Path) -> Path:
    return _real(place) / MAIN_FILES[0] if is_folder(place) else _real(place.parent) / place.name


def _real(path: Path) -> Path:
    # A path that leads nowhere is left as it is, and fails when it is read.
    return Path(os.path.realpath(path)) if os.path.exists(path) else path.absolute()  # noqa: PTH110
