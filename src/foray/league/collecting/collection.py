"""Writing the folder of `foray collect`: everybody's files, and a roster that says what was found."""

import errno
from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from unicodedata import normalize

from foray.errors import ForayError, MachineError
from foray.files import MIB, new_folder
from foray.league.class_list import ClassList, Person
from foray.league.collecting.choosing import chosen_files
from foray.league.collecting.exports import Author
from foray.league.entries import submitted_entries
from foray.league.file_names import file_names
from foray.league.sheets import write_sheet
from foray.loading.bot_spec import BotSpec
from foray.sandbox.side import LoadError

ROSTER_FILE, ENTRIES_FOLDER = "roster.csv", "entries"
COLUMNS = ("name", "bot", "late", "problem", "notes")
MAX_TOTAL_BYTES = 4096 * MIB
NOTES_KEPT = 10
NAME_ERRORS = (errno.EEXIST, errno.EISDIR, errno.ENOTDIR, errno.ENAMETOOLONG, errno.EINVAL, errno.EILSEQ)


@dataclass
class Collected:
    """A row of the roster. `problem` says why the bot cannot be read, and `cells` are those of the class list."""

    name: str
    bot: str = ""
    is_late: bool = False
    problem: str = ""
    notes: list[str] = field(default_factory=list)
    cells: dict[str, str] = field(default_factory=dict)


def collect(authors: Sequence[Author], out: Path, class_list: ClassList | None, skips_late: bool) -> list[Collected]:
    """Write the folder, whole or not at all. It must be new, since files in an old one may have been mended."""
    with new_folder(out) as draft:
        return _write(authors, draft, class_list, skips_late)


def _write(authors: Sequence[Author], out: Path, class_list: ClassList | None, skips_late: bool) -> list[Collected]:
    pairs = sorted(_matched(authors, class_list), key=lambda pair: pair[0].name.casefold())
    _name_apart([row for row, _ in pairs])
    room = MAX_TOTAL_BYTES
    for (row, author), folder in zip(pairs, file_names(row.name for row, _ in pairs), strict=True):
        row.is_late = any(upload.is_late for upload in author.uploads)
        uploads = [upload for upload in author.uploads if not (skips_late and upload.is_late)]
        files, main = chosen_files(uploads, row.notes)
        if (room := room - sum(map(len, files.values()))) < 0:
            raise ForayError(f"the files come to more than {MAX_TOTAL_BYTES // MIB:,} MiB")
        _save(files, out / ENTRIES_FOLDER / folder, row.notes)
        if files:
            row.bot = f"{ENTRIES_FOLDER}/{folder}/{main}".removesuffix("/")
        else:
            row.problem = "it was handed in late" if author.uploads and not uploads else "no file was handed in"
        row.notes[NOTES_KEPT:] = [f"and {len(row.notes) - NOTES_KEPT:,} more"] if row.notes[NOTES_KEPT:] else []
    rows = [row for row, _ in pairs]
    _try_reading([row for row in rows if row.bot], out)
    theirs = class_list.columns if class_list else []
    headings = [f"{column} in the class list" if column.lower() in COLUMNS else column for column in theirs]
    write_sheet(out / ROSTER_FILE, [*COLUMNS, *headings], (_cells(row, theirs) for row in rows))
    return rows


def _cells(row: Collected, columns: Sequence[str]) -> list[str]:
    own = row.name, row.bot, "yes" if row.is_late else "", row.problem, "; ".join(row.notes)
    return [cell.encode(errors="replace").decode() for cell in (*own, *(row.cells.get(each, "") for each in columns))]


def _matched(authors: Sequence[Author], class_list: ClassList | None) -> Iterator[tuple[Collected, Author]]:
    """A row for each author, and for each person of the list who is none of them."""
    people = {person.line: person for person in class_list.people} if class_list else {}
    lines = defaultdict(set)
    for person in people.values():
        for key in _keys(person):
            lines[key].add(person.line)
    # Ids go first, so that nobody's row is taken by somebody of the same name.
    found: dict[int, Person] = {}
    for keys in ([f"id {author.id}" for author in authors], [_letters(author.name) for author in authors]):
        uses = Counter(key for index, key in enumerate(keys) if index not in found)
        for index, key in enumerate(keys):
            if index not in found and uses[key] == 1 and len(free := people.keys() & lines.get(key, ())) == 1:
                found[index] = people.pop(free.pop())
    for index, author in enumerate(authors):
        if index in found:
            yield Collected(_public_name(found[index]), notes=author.notes, cells=found[index].cells), author
        else:
            unlisted = ["nobody in the class list fits"] if class_list else []
            yield Collected(author.name, notes=[*unlisted, *author.notes]), author
    yield from ((Collected(_public_name(each), cells=each.cells), Author(each.name)) for each in people.values())


def _public_name(person: Person) -> str:
    """A list with no names calls people by their email addresses, which must not get onto a site."""
    return person.name.partition("@")[0] if person.name == person.email else person.name


def _keys(person: Person) -> set[str]:
    """What an export may call a person. Moodle's grading worksheet gives an id as "Participant 4711"."""
    words = person.name.split()
    names = person.name, "".join([*words[1:], *words[:1]]), " ".join(reversed(person.name.split(",")))
    logins = [cell for column, cell in person.cells.items() if "login" in column.lower() or "user" in column.lower()]
    keys = {*map(_letters, (*names, person.id, person.email.partition("@")[0], *logins))} - {""}
    return keys | {f"id {id}" for id in person.id.split()[-1:]}


def _letters(name: str) -> str:
    return "".join(filter(str.isalnum, normalize("NFKD", name).casefold()))


def _name_apart(rows: list[Collected]) -> None:
    """An id would tell two people of one name apart too, but the names go on a public site."""
    taken: Counter[str] = Counter()
    for row in rows:
        text = normalize("NFC", row.name).encode(errors="replace").decode().replace("\0", "")
        row.name = wanted = " ".join(text.split()) or "no name"
        while row.name in taken:
            taken[wanted] += 1
            row.name = f"{wanted} ({taken[wanted]})"
        taken[row.name] = 1


def _save(files: dict[str, bytes], folder: Path, notes: list[str]) -> None:
    for path, data in files.items():
        try:
            (folder / path).parent.mkdir(parents=True, exist_ok=True)
            with (folder / path).open("xb") as file:
                file.write(data)
        except OSError as error:
            if error.errno not in NAME_ERRORS:
                raise
            notes.append(f"{path:.100} is left out: {error.strerror}")


def _try_reading(rows: list[Collected], out: Path) -> None:
    """Read the bots as a tournament would, which unpacks their own archives in a limited child."""
    entries = submitted_entries([], [(row.name, BotSpec(out / row.bot)) for row in rows], compile=False)
    for row, entry in zip(rows, entries, strict=True):
        if isinstance(entry.code, LoadError | MachineError):
            row.problem = str(entry.code)
