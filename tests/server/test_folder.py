import codecs
import stat
from datetime import UTC, datetime

import pytest
from django.core.management import call_command

from foray.errors import ForayError
from foray.server.folder import FIRST_SETTINGS, ContestFolder
from foray.server.settings import Settings, parse_settings
from tests.server.visitors import organiser, text_of


def test_every_change_to_a_model_has_its_migration(tables):
    call_command("makemigrations", check=True, dry_run=True, verbosity=0)


def test_a_new_folder_is_private_and_has_the_default_settings(contest):
    contest.keep(b"pass", ".py")
    for path in (contest.path, *contest.path.rglob("*")):
        assert stat.S_IMODE(path.stat().st_mode) == (0o700 if path.is_dir() else 0o600), path
    assert contest.settings == Settings()
    assert contest.settings.matches.rules.stalemate_ticks == 1500


def test_making_a_folder_again_keeps_its_secrets(contest):
    before = contest.secrets
    again = ContestFolder(contest.path)
    again.make()
    assert again.secrets == before


def test_a_folder_of_other_things_is_left_alone(tmp_path):
    (tmp_path / "thesis.tex").write_text("")
    with pytest.raises(ForayError, match="holds other files"):
        ContestFolder(tmp_path).make()
    assert [path.name for path in tmp_path.iterdir()] == ["thesis.tex"]


def test_the_comments_in_the_first_settings_are_valid_settings():
    lines = [
        line.removeprefix("# ") if " = " in line or "[[" in line else line
        for line in FIRST_SETTINGS.read_text().splitlines()
    ]
    shown = parse_settings("\n".join(lines))
    assert (shown.limits, shown.ladder, shown.final) == (Settings().limits, Settings().ladder, Settings().final)
    for name in ("rules", "simulation", "limits", "maps", "tiebreak"):
        assert getattr(shown.matches, name) == getattr(Settings().matches, name)


def test_settings_saved_by_notepad_are_read_and_can_be_changed(contest):
    contest.settings_file.write_bytes(codecs.BOM_UTF8 + '# Mine\r\ntitle = "Été"\r\n[limits]\r\n'.encode())
    assert contest.settings.title == "Été"
    contest.change_settings(public_standings=True, limits={"upload_mib": 2})
    assert (contest.settings.public_standings, contest.settings.limits.upload_mib) == (True, 2)
    assert "# Mine" in contest.settings_file.read_text()


def test_the_deadline_is_in_the_organisers_time_zone():
    settings = parse_settings('time_zone = "America/New_York"\ndeadline = 2030-07-01 17:00:00')
    assert not settings.is_closed(datetime(2030, 7, 1, 21, 0, 0, tzinfo=UTC))
    assert settings.is_closed(datetime(2030, 7, 1, 21, 0, 1, tzinfo=UTC))


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("titel = 'x'", "unknown field `titel`"),
        ("time_zone = 'Paris'", "time_zone must be a name such as Europe/Paris"),
        *((f"deadline = {typed}", "such as 2030-05-17 17:00:00") for typed in ("2030-01-01", "2030-01-01 17:00")),
        ("deadline = '17 May'", "no quotes"),
        ("deadline = 9999-12-31 23:59:59", "in a year from"),
        ("version = 2", "upgrade Foray"),
        ("[server]\nurl = 'contest.example.org'", "url must be an address"),
        ("[server]\ndatabase = 'mysql://x'", "postgresql://"),
        ("[matches]\nrules = { foggy = true }", "no rule named 'foggy'"),
        ("[matches]\nrules = { fog = 3 }", "fog"),
        ("[matches]\nmax_ticks = 0", "max_ticks must be from 1"),
    ],
)
def test_a_bad_setting_is_named(text, cause):
    with pytest.raises(ForayError, match=cause):
        parse_settings(text)


@pytest.mark.parametrize(("text", "cause"), [("title = ", "not TOML"), ("", "it is empty")])
def test_a_spoilt_file_leaves_the_settings_as_they_were_and_the_organiser_is_told(contest, caplog, text, cause):
    contest.change_settings(title="Spring")
    assert contest.settings.title == "Spring"
    contest.settings_file.write_text(text)
    assert contest.settings.title == "Spring"
    assert cause in caplog.text and cause in text_of(organiser().get("/organiser/"))
    contest.settings_file.write_text("title = 'Summer'")
    assert cause not in text_of(organiser().get("/organiser/"))
