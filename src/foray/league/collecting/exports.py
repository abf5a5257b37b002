"""Finding out whose files are whose in an export, from the way that Canvas and Moodle name them."""

import re
from collections.abc import Callable, Iterator
from dataclasses import dataclass, field
from functools import partial
from pathlib import Path

from foray.errors import ForayError
from foray.files import read_file
from foray.league.class_list import MAX_PEOPLE
from foray.loading.archives import MAX_ARCHIVE_BYTES, tar_folder, zip_folder
from foray.loading.bot_spec import is_folder
from foray.loading.main_file import MAIN_FILES
from foray.sandbox.folders import DiskFolder, Folder
from foray.sandbox.own_files import ARCHIVE_SUFFIXES, LITTER, visible_files
from foray.sandbox.side import LoadError

MAX_WRAPPERS = 3
BOT_SUFFIXES = (".py", ".wasm", *ARCHIVE_SUFFIXES)
# Moodle: Ann Lee_4711_assignsubmission_file_bot.py, or a folder that is named like that up to the file's own name.
MOODLE = re.compile(r"(?P<name>.*?)_(?P<id>\d+)_assignsubmission_[a-z]+_?(?P<file>.*)", re.DOTALL)
# Canvas: leeann_LATE_4711_98765_bot-1.py, where the second number grows with each upload.
CANVAS = [
    re.compile(pattern, re.DOTALL)
    for pattern in (
        r"(?P<late>LATE_)?(?P<name>anon_(?P<id>[A-Za-z0-9]{5}))_(?P<upload>\d{1,20})_(?P<file>.+)",
        r"(?P<name>[^_]*?)(?P<id>\d+)_question_\d+_(?P<upload>\d{1,20})_(?P<file>.+)",
        r"(?P<name>.*?)_(?P<late>(?:LATE|late)_)?(?P<id>\d+)_(?:(?P<upload>\d{1,20})_|(?=(?:text|link)\.html$))(?P<file>.+)",
    )
]


@dataclass(frozen=True)
class Upload:
    """A file that was handed in. Of two, the later has the greater `number`, if the export tells."""

    path: str
    read: Callable[[int], bytes]
    """Gives up to so many bytes, and one more if there is one."""
    number: int = 0
    is_late: bool = False


@dataclass
class Author:
    """A student or a group, as the export names them."""

    name: str
    id: str = ""
    uploads: list[Upload] = field(default_factory=list)
    notes: list[str] = field(default_factory=list)


def read_export(path: Path) -> tuple[list[Author], list[str]]:
    """Everybody's files, and the names of what belongs to nobody. Call it under `blaming`."""
    folder, title = _opened(path), path.resolve().name
    items = _items(folder)
    for _ in range(MAX_WRAPPERS):
        if list(items.values()) != [True] or MOODLE.fullmatch(only := next(iter(items))):
            break
        if not set(MAIN_FILES).isdisjoint(folder.list(only)):
            break
        folder, title = folder.inner(only), only
        items = _items(folder)
    if not set(MAIN_FILES).isdisjoint(items):
        raise ForayError("it is one bot; give the folder or the download that holds everybody's")
    named = {item: found for item, is_inner in items.items() if (found := _parsed(item, is_inner))}
    # Among clones, a file such as scores_2027_01_a.csv only looks like one from Canvas.
    if 2 * len(named) < sum(items.values()):
        named = {}
    owners = named or {item: _plain(item, title, is_inner) for item, is_inner in items.items()}
    authors: dict[str, Author] = {}
    for item, facts in owners.items():
        if facts:
            author = authors.setdefault(facts["id"] or item, Author(facts["name"] or facts["id"], facts["id"]))
            if len(authors) > MAX_PEOPLE:
                raise ForayError(f"it holds the work of more than {MAX_PEOPLE:,} people")
            try:
                author.uploads += _uploads(folder, item, items[item], facts)
            except LoadError as error:
                author.notes.append(str(error))
    if not authors:
        raise ForayError("it holds no files from Canvas or Moodle, no folders and no bots")
    return list(authors.values()), [item for item in items if not owners.get(item)]


def _opened(path: Path) -> Folder:
    if is_folder(path):
        return DiskFolder(path)
    if path.exists() and not path.name.lower().endswith(ARCHIVE_SUFFIXES):
        raise ForayError("it is not a folder, a zip or a tar file")
    if path.is_file() and path.stat().st_size > MAX_ARCHIVE_BYTES:
        raise ForayError("it is too large to be read as an archive; unpack it, and give the folder")
    return (zip_folder if path.suffix.lower() == ".zip" else tar_folder)(read_file(path, MAX_ARCHIVE_BYTES))


def _items(folder: Folder) -> dict[str, bool]:
    return {name: is_inner for name, is_inner in folder.list("").items() if not LITTER.fullmatch(name)}


def _parsed(item: str, is_inner: bool) -> dict[str, str]:
    patterns = [MOODLE] if is_inner else [MOODLE, *CANVAS]
    return next((found.groupdict("") for pattern in patterns if (found := pattern.fullmatch(item))), {})


def _plain(item: str, title: str, is_inner: bool) -> dict[str, str]:
    """A folder or a bot that is named after its author."""
    if is_inner:
        # GitHub Classroom clones into ASSIGNMENT-submissions/ASSIGNMENT-USER.
        assignment = title.removesuffix("submissions") if title.endswith("-submissions") else ""
        return {"name": item.removeprefix(assignment) or item, "id": ""}
    suffix = next((suffix for suffix in BOT_SUFFIXES if item.lower().endswith(suffix)), None)
    return {"name": item[: -len(suffix)], "id": "", "file": f"bot{suffix}"} if suffix else {}


def _uploads(folder: Folder, item: str, is_inner: bool, facts: dict[str, str]) -> Iterator[Upload]:
    if is_inner:
        # A link in it can then lead to nobody else's files.
        own = folder.inner(item)
        yield from (Upload(path, partial(own.read, path)) for path in visible_files(own))
    elif facts["file"]:
        yield Upload(facts["file"], partial(folder.read, item), int(facts.get("upload") or 0), bool(facts.get("late")))
