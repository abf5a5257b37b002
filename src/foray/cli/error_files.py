"""The private files in which each entry of a tournament finds the full errors of its own forfeits."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from pathlib import Path

from foray.cli.terminal import printable
from foray.files import writing
from foray.formats.record import Forfeit
from foray.league.file_names import file_names
from foray.league.store import Store
from foray.outputs import FileKind, starts_like

HEADING = "Foray tournament: the forfeits of "
ERROR_FILE = FileKind("a list of an entry's errors", starts_like(HEADING.encode()))


def error_files(folder: Path, names: Iterable[str]) -> dict[str, Path]:
    """The path of each entry's file, by the entry's name."""
    names = sorted(names)
    return {name: folder / f"{stem}.txt" for name, stem in zip(names, file_names(names), strict=True)}


def write_error_files(folder: Path, names: Sequence[str], stores: Sequence[Store]) -> bool:
    """Write a file for each entry that forfeited a match, in the place of earlier runs' files. Say if there is any."""
    for file in folder.glob("*.txt"):
        if file.is_file() and ERROR_FILE.recognises(file):
            file.unlink()
    losers = {name for store in stores for name in store.forfeiting()}
    for name, path in error_files(folder, names).items():
        if name in losers:
            folder.mkdir(mode=0o700, exist_ok=True)
            lines = _lines(name, (forfeit for store in stores for forfeit in store.forfeits(name)))
            with writing(path) as output:
                output.writelines(f"{printable(line)}\n".encode() for line in lines)
    return bool(losers)


def _lines(name: str, forfeits: Iterable[tuple[str, str, Forfeit]]) -> Iterator[str]:
    """Each different error once, followed by the matches that it ended."""
    matches = defaultdict(list)
    for id, opponent, forfeit in forfeits:
        where = f"  in match {id}, as {forfeit.team} against {opponent}, at tick {forfeit.tick:,}"
        matches[f"{forfeit.reason}: {forfeit.detail}"].append(where)
    yield HEADING + name
    for error, places in matches.items():
        yield from ("", *error.rstrip("\n").split("\n"), *places)
