"""Opening a store's SQLite file: to read it as it is, or to write to it once it is sound and up to date."""

import os
import shutil
import sqlite3
from collections.abc import Iterator
from contextlib import ExitStack, closing, contextmanager
from itertools import count
from pathlib import Path
from tempfile import TemporaryDirectory
from warnings import warn

from foray.errors import ForayError
from foray.files import draft_beside
from foray.league.sheets import MATCHES_FILE
from foray.league.store_format import APPLICATION_ID, FORMAT_VERSION, create_tables
from foray.league.store_repair import copy_sound_rows, is_intact
from foray.outputs import FileKind, starts_like

FILE_NAME = "results.sqlite"
STORE_FILE = FileKind("a tournament's store", starts_like(rb"SQLite format 3\0"))
NEW = 0
"""The format version of a file that holds nothing yet."""


@contextmanager
def reading(folder: Path) -> Iterator[tuple[sqlite3.Connection, int]]:
    """A connection and the store's format version. The folder may be read-only."""
    path = folder / FILE_NAME
    if not path.is_file():
        raise ForayError(f"{folder}: not a tournament's folder: it has no {FILE_NAME}")
    with _one_message(path), ExitStack() as stack:
        if os.access(folder, os.W_OK) and os.access(path, os.W_OK):
            database = _connect(path)
        elif _log_of(path).exists():
            # A killed run left its last matches in the log, which SQLite reads only where it can write.
            scratch = Path(stack.enter_context(TemporaryDirectory()))
            for file in (path, _log_of(path)):
                shutil.copyfile(file, scratch / file.name)
            database = _connect(scratch / FILE_NAME)
        else:
            database = _connect(path, "?immutable=1")
        yield stack.enter_context(closing(database)), _version(database, path)


@contextmanager
def updating(folder: Path) -> Iterator[sqlite3.Connection]:
    """A connection that no other process can share. The store is made, upgraded or repaired as it needs."""
    path = folder / FILE_NAME
    folder.mkdir(parents=True, exist_ok=True)
    if path.exists() and not path.stat().st_size and (folder / MATCHES_FILE).exists():
        warn(f"{path} is damaged: it is empty, so its matches are played again", stacklevel=1)
    with _one_message(path), ExitStack() as stack:
        database = stack.enter_context(closing(_connect(path)))
        if (version := _version(database, path)) != NEW:
            is_damaged = not is_intact(database, version)
            if is_damaged or version < FORMAT_VERSION:
                _rebuild(database, version, path, is_damaged)
                database = stack.enter_context(closing(_connect(path)))
        database.execute("PRAGMA writable_schema = OFF")
        # A commit then needs no wait for the disk, and still survives the death of the process.
        database.execute("PRAGMA journal_mode = WAL")
        database.execute("PRAGMA synchronous = NORMAL")
        if version == NEW:
            create_tables(database)
        yield database


def _rebuild(old: sqlite3.Connection, version: int, path: Path, is_damaged: bool) -> None:
    """Put a new file in the place of the old one, which is closed. A damaged file is kept under another name."""
    draft = draft_beside(path)
    try:
        with closing(_connect(draft)) as new:
            create_tables(new)
            copy_sound_rows(old, version, path, new)
            (saved,) = new.execute("SELECT count(*) FROM games").fetchone()
        old.close()
        shutil.copymode(path, draft)
        if is_damaged:
            kept = next(file for number in count(1) if not (file := path.with_stem(f"damaged-{number}")).exists())
            path.rename(kept)
            if _log_of(path).exists():
                _log_of(path).rename(_log_of(kept))
            fate = f"Foray saved {saved:,} of its matches, and plays any others again. The old file is now {kept}"
            warn(f"{path} was damaged. {fate}", stacklevel=1)
        draft.replace(path)
    finally:
        draft.unlink(missing_ok=True)


def _connect(path: Path, options: str = "") -> sqlite3.Connection:
    database = sqlite3.connect(path.absolute().as_uri() + options, uri=True, timeout=1, isolation_level=None)
    # Damaged text then fails its checksum, and not the query.
    database.text_factory = lambda text: text.decode(errors="replace")
    database.execute("PRAGMA locking_mode = EXCLUSIVE")
    # Only with this does SQLite read what is left of a file that has been cut short.
    database.execute("PRAGMA writable_schema = ON")
    return database


def _version(database: sqlite3.Connection, path: Path) -> int:
    if not database.execute("SELECT 1 FROM sqlite_master").fetchone():
        return NEW
    application, version = (database.execute(f"PRAGMA {m}").fetchone()[0] for m in ("application_id", "user_version"))
    if application != APPLICATION_ID:
        raise ForayError(f"{path}: not a file of Foray's results")
    if not 1 <= version <= FORMAT_VERSION:
        raise ForayError(f"{path}: it has format version {version}, and this Foray reads up to {FORMAT_VERSION}")
    return int(version)


def _log_of(path: Path) -> Path:
    return path.with_name(f"{path.name}-wal")


@contextmanager
def _one_message(path: Path) -> Iterator[None]:
    try:
        yield
    except sqlite3.Error as error:
        causes = {sqlite3.SQLITE_BUSY: "another command is using it", sqlite3.SQLITE_CORRUPT: "it is damaged"}
        raise ForayError(f"{path}: {causes.get(getattr(error, 'sqlite_errorcode', 0), error)}") from None
