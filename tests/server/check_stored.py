"""A contest's folder as release 0.2.0 wrote it. It is never regenerated: every release opens it."""

import json
import shutil
import sqlite3
from contextlib import closing
from pathlib import Path

import pytest

from tests.league.bots import sheet, write
from tests.server.serving import foray, served

STORED = Path(__file__).parents[1] / "formats/stored/contest-1"
TOKEN = "foray_Snyu5hrE8JQQ9-ewAKcr4HJwmCtAwt2eMKd-ABRHx6A"
"""That of the stored contest's one team."""


@pytest.fixture
def folder(tmp_path):
    folder = tmp_path / "contest"
    for name, text in json.loads((STORED / "uploads.json").read_bytes()).items():
        write(folder / "uploads" / name, text)
    shutil.copy(STORED / "contest.toml", folder)
    with closing(sqlite3.connect(folder / "contest.sqlite")) as database:
        database.executescript((STORED / "contest.sql").read_text("utf-8"))
    return folder


def test_its_ladder_and_its_uploads_are_whole(folder, tmp_path):
    foray("admin", folder, "backup", tmp_path / "backup")
    foray("admin", tmp_path / "restored", "restore", tmp_path / "backup")
    foray("admin", tmp_path / "restored", "export", tmp_path / "site")
    standings, matches = (sheet(name, tmp_path / "site") for name in ("standings.csv", "games.csv"))
    assert [(row["name"], row["wins"], row["losses"]) for row in standings] == [
        ("random", "4", "0"),
        ("Ants", "0", "4"),
    ]
    assert [row["red_fuel"] for row in matches] == ["273107", "6254613", "262591", "6218639"]
    assert all((tmp_path / "site/games" / f"{row['game']}.js").exists() for row in matches)


def test_its_team_still_gets_in_and_has_its_versions(folder):
    with served(folder, "--jobs", 1) as server:
        first, second = (server.api(f"submissions/{number}", TOKEN) for number in (1, 2))
    assert (first["accepted"], first["plays_as"], first["playing"]) == (True, "plain", 1)
    assert not second["accepted"] and "ValueError at bot.py:2: oops" in second["problem"]
