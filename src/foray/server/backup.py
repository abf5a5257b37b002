"""Backing a contest up while it runs, and restoring it.

A backup is itself a contest's folder, with a SQLite database, whichever database the contest has.
"""

import os
import shutil
import sqlite3
from collections.abc import Iterator
from contextlib import closing, contextmanager
from itertools import islice
from pathlib import Path

from django.apps import apps
from django.core.management import call_command
from django.core.management.color import no_style
from django.db import DatabaseError, connection, connections, transaction

from foray.errors import ForayError
from foray.files import new_folder
from foray.server.current import contest
from foray.server.folder import PRIVATE_FILE, PRIVATE_FOLDER, ContestFolder
from foray.server.startup import database_of, migrate, start

LEFT_OUT = ("contest.sqlite*", "*.lock", "address.txt", "site", ".*.part")
"""The database is copied in another way, and the rest can be made again."""
TARGET = "target"
ROWS_AT_ONCE = 500


def back_up(out: Path) -> None:
    """Copy the contest that this process serves, as it is at one moment, into a new folder."""
    source = contest()
    with _new_folder(out, source.path) as backup:
        # An upload is written before its row and never changes, so files that are copied later cover every row.
        backup.database_file.touch(PRIVATE_FILE)
        if connection.vendor == "sqlite":
            _copy_sqlite(source.database_file, backup.database_file)
        else:
            with _target(backup, ""):
                _copy_tables()
        _copy_files(source.path, backup.path)
        if source.settings.server.database:
            backup.change_settings(server={"database": ""})


def restore(backup: Path, folder: Path, database_url: str | None = None) -> None:
    """Make a new folder for the contest of a backup. With a URL, its tables go into that empty PostgreSQL database."""
    source = ContestFolder(backup)
    for path in (source.settings_file, source.secrets_file, source.database_file):
        if not path.is_file():
            raise ForayError(f"{backup} is not a backup of a contest, as it has no {path.name}")
    with _new_folder(folder, backup) as restored:
        _copy_files(source.path, restored.path)
        restored.change_settings(server={"database": ""})
        restored.database_file.touch(PRIVATE_FILE)
        _copy_sqlite(source.database_file, restored.database_file)
        start(restored.path)
        migrate()
        _check(restored)
        if database_url:
            restored.change_settings(server={"database": database_url})
            with _target(restored, database_url):
                _copy_tables()
        connection.close()
        if database_url:
            restored.database_file.unlink()


@contextmanager
def _new_folder(path: Path, source: Path) -> Iterator[ContestFolder]:
    """A folder that gets its name only when the block has ended well, so that half a copy is never taken for one."""
    if path.resolve().is_relative_to(source.resolve()):
        raise ForayError(f"{path} lies inside {source}; name a folder somewhere else")
    with new_folder(path, PRIVATE_FOLDER) as draft:
        try:
            yield ContestFolder(draft)
        except (DatabaseError, sqlite3.Error) as error:
            raise ForayError(f"the database cannot be copied: {str(error).splitlines()[0]}") from None
        except shutil.Error as error:
            raise ForayError(f"{path}: cannot be written: {error.args[0][0][2]}") from None


def _copy_files(source: Path, target: Path) -> None:
    def copy(old: str, new: str) -> None:
        with Path(shutil.copy(old, new)).open("rb") as file:
            os.fsync(file.fileno())

    shutil.copytree(source, target, ignore=shutil.ignore_patterns(*LEFT_OUT), copy_function=copy, dirs_exist_ok=True)
    target.chmod(PRIVATE_FOLDER)


def _copy_sqlite(source: Path, target: Path) -> None:
    """In one step, which reads a snapshot and holds no writer up. The copy has no log beside it to lose."""
    with closing(sqlite3.connect(source, timeout=60)) as old, closing(sqlite3.connect(target)) as new:
        old.backup(new)
        new.execute("PRAGMA journal_mode=DELETE")


@contextmanager
def _target(folder: ContestFolder, url: str) -> Iterator[None]:
    """Make TARGET name an empty database with the contest's tables."""
    connections.settings[TARGET] = connections.configure_settings({"default": database_of(folder, url)})["default"]
    try:
        if connections[TARGET].introspection.table_names():
            raise ForayError("that database has tables already; name an empty one")
        call_command("migrate", database=TARGET, verbosity=0, interactive=False, skip_checks=True)
        call_command("flush", database=TARGET, verbosity=0, interactive=False, inhibit_post_migrate=True)
        yield
    finally:
        connections[TARGET].close()
        del connections[TARGET], connections.settings[TARGET]


def _copy_tables() -> None:
    models, target = apps.get_models(include_auto_created=True), connections[TARGET]
    with transaction.atomic(), transaction.atomic(TARGET):
        if connection.vendor == "postgresql":
            connection.cursor().execute("SET TRANSACTION ISOLATION LEVEL REPEATABLE READ, READ ONLY")
        for model in models:
            rows = model._base_manager.iterator(ROWS_AT_ONCE)
            while batch := list(islice(rows, ROWS_AT_ONCE)):
                model._base_manager.using(TARGET).bulk_create(batch)
        for statement in target.ops.sequence_reset_sql(no_style(), models):
            target.cursor().execute(statement)


def _check(restored: ContestFolder) -> None:
    """Find out now, and not in the middle of the final, if the backup has been damaged."""
    from foray.server.submissions.models import Submission

    with connection.cursor() as cursor:
        cursor.execute("PRAGMA quick_check(1)")
        if cursor.fetchone()[0] != "ok":
            raise ForayError("the backup's database is damaged")
    for names in Submission.objects.values_list("upload", "module"):
        for name in filter(None, names):
            if not restored.is_whole(name):
                raise ForayError(f"the backup's file uploads/{name} is missing or damaged")
