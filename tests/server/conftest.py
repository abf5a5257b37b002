"""Django is set up once, on SQLite or on the PostgreSQL of FORAY_TEST_DATABASE. Each test gets an empty contest."""

import atexit
import os
import shutil
import tempfile
from pathlib import Path

import pytest
from django.conf import settings
from django.core.management import call_command

from foray.server.folder import ContestFolder
from foray.server.startup import migrate, start

HOME = Path(tempfile.mkdtemp(prefix="foray-contest-"))
atexit.register(shutil.rmtree, HOME, ignore_errors=True)
if database := os.environ.get("FORAY_TEST_DATABASE"):
    (HOME / "contest.toml").write_text(f"[server]\ndatabase = '{database}'\n")
# The real hasher is slow on purpose, and WhiteNoise would list its files again for each client.
start(HOME, PASSWORD_HASHERS=["django.contrib.auth.hashers.MD5PasswordHasher"], WHITENOISE_AUTOREFRESH=True)


@pytest.fixture(scope="session")
def tables():
    migrate()


@pytest.fixture
def contest(tables, tmp_path, monkeypatch):
    """The folder of the contest that this process serves. Its database is empty, and is not in that folder."""
    call_command("flush", interactive=False, verbosity=0, inhibit_post_migrate=True)
    folder = ContestFolder(tmp_path / "contest")
    folder.make()
    monkeypatch.setattr(settings, "CONTEST_FOLDER", folder)
    return folder


@pytest.fixture
def new_team(contest):
    """A function that makes a team with one member. With `source`, that is its first version, still unchecked."""
    from foray.server.submissions.models import Submission
    from foray.server.teams.models import Person, Team

    def make(name, source=None):
        team = Team.objects.add(name)
        person = Person.objects.add(f"{name}-member", team)
        if source is not None:
            Submission.objects.submit(team, person, "bot.py", source.encode())
        return team

    return make
