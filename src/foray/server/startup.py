"""Setting Django up for a contest's folder."""

from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

import dj_database_url
import django
from django.conf import settings
from django.core.files import locks
from django.core.management import call_command
from django.db import DatabaseError

from foray.errors import ForayError
from foray.server.current import contest
from foray.server.folder import ContestFolder
from foray.server.web_settings import WEB_APPS, web_settings

APPS = ["teams", "submissions", "ladder", "final"]
"""The packages of `foray.server` that have models. Each may refer only to those before it."""
LOCK_SECONDS = 60

MODEL_SETTINGS: dict[str, Any] = {
    "INSTALLED_APPS": [
        "django.contrib.contenttypes",
        "django.contrib.auth",
        "django.contrib.sessions",
        *(f"foray.server.{app}" for app in APPS),
    ],
    "AUTH_USER_MODEL": "teams.Person",
    "DEFAULT_AUTO_FIELD": "django.db.models.BigAutoField",
    "USE_TZ": True,
    "TIME_ZONE": "UTC",
    "USE_I18N": False,
}
"""The settings that the models need, which are the same for every contest."""


def start(path: Path, **more: Any) -> ContestFolder:
    """Make this process serve the contest in a folder, which is made if need be. `more` are settings of Django's."""
    folder = ContestFolder(path)
    folder.make()
    own = {
        "CONTEST_FOLDER": folder,
        "SECRET_KEY": folder.secrets.signing_key,
        "DATABASES": {"default": database_of(folder, folder.settings.server.database)},
    }
    own["INSTALLED_APPS"] = [*MODEL_SETTINGS["INSTALLED_APPS"], *WEB_APPS]
    settings.configure(**MODEL_SETTINGS | web_settings(folder) | own | more)
    django.setup()
    return folder


def migrate() -> None:
    """Make the database's tables, or bring those of an earlier release up to date."""
    # Two commands may be started on a new folder at once.
    with (contest().path / "migrate.lock").open("wb") as file, database_errors():
        locks.lock(file, locks.LOCK_EX)
        call_command("migrate", verbosity=0, interactive=False, skip_checks=True)


@contextmanager
def database_errors() -> Iterator[None]:
    try:
        yield
    except DatabaseError as error:
        raise ForayError(f"the contest's database cannot be used: {str(error).splitlines()[0]}") from None


def database_of(folder: ContestFolder, url: str) -> dict[str, Any]:
    """Django's settings for the database at a URL, or with none for the folder's own."""
    if url:
        try:
            return dict(dj_database_url.parse(url, conn_max_age=None, conn_health_checks=True))
        except ValueError:
            raise ForayError(f"{folder.settings_file}: database is not a valid URL") from None
    # A transaction that takes the lock at its start waits for its turn, where one that takes it later would fail.
    options = {"transaction_mode": "IMMEDIATE", "timeout": LOCK_SECONDS}
    options["init_command"] = "PRAGMA journal_mode=WAL; PRAGMA synchronous=FULL"
    return {
        "ENGINE": "django.db.backends.sqlite3",
        "NAME": folder.database_file,
        "CONN_MAX_AGE": None,
        "OPTIONS": options,
    }
