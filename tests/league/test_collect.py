import io
import zipfile
from pathlib import Path

import pytest

from foray.league.collecting import choosing
from tests.league import bots
from tests.league.bots import IDLE, sheet


def zipped(files):
    data = io.BytesIO()
    with zipfile.ZipFile(data, "w", zipfile.ZIP_DEFLATED) as archive:
        for name, content in files.items():
            archive.writestr(name, content)
    return data.getvalue()


@pytest.fixture
def collect(run):
    """Collects a zip of these files, and gives the roster's rows by name."""

    def invoke(files, *options):
        Path("export.zip").write_bytes(zipped(files))
        run("collect", "export.zip", "-o", "class", *options)
        return {row["name"]: row for row in sheet("roster.csv", "class")}

    return invoke


def files_of(name):
    folder = Path("class/entries", name)
    return {path.relative_to(folder).as_posix(): data.decode("latin-1") for path, data in bots.contents(folder).items()}


CANVAS = {
    "leeann_101_9001_bot.py": "# The first try.",
    "leeann_101_10003_bot-2.py": "from paths import tick\nopen('weights-1.txt')",
    "leeann_101_9002_paths-1.py": IDLE,
    "leeann_101_9004_weights-1.txt": "1",
    "raybob_LATE_102_9005_my_2_3_ants (1).py": IDLE,
    "oneilcat_103_9006_first.zip": b"broken",
    "oneilcat_103_9007_second-1.zip": zipped({"ants/bot.py": IDLE, "__MACOSX/ants/._bot.py": ""}),
    "wudan_104_link.html": "<a>",
    "leeann_105_9008_bot-0f8fad5b-d9cb-469f-a165-70867728950e.py": IDLE,
    "notes.txt": "",
}


def test_a_download_from_canvas(collect, run_json):
    rows = collect(CANVAS)
    assert {name: (row["bot"], row["late"], row["problem"][:15]) for name, row in rows.items()} == {
        "leeann": ("entries/leeann", "", ""),
        "leeann (2)": ("entries/leeann-2", "", ""),
        "oneilcat": ("entries/oneilcat/second.zip", "", ""),
        "raybob": ("entries/raybob", "yes", ""),
        "wudan": ("entries/wudan", "", "it holds no bot"),
    }
    latest = CANVAS["leeann_101_10003_bot-2.py"]
    assert files_of("leeann") == {"bot.py": latest, "paths.py": IDLE, "weights-1.txt": "1"}
    assert files_of("raybob") == files_of("leeann-2") == {"bot.py": IDLE}
    assert rows["leeann"]["notes"] == "bot-2.py replaces an earlier bot.py"
    reports = run_json("validate", "--roster", "class/roster.csv", "--against", "random", "--max-ticks", 1)
    assert [report["sound"] for report in reports] == [True, True, True, True, False]


def test_a_gradebook_gives_the_names_and_says_who_is_missing(collect):
    people = '"Lee, Ann",105,B\n"Lee, Ann",101,A\n"Ray, Bob",102,A\n"Zed, Eve",106,B\n'
    grades = bots.write("grades.csv", f"Student,ID,Notes\n    Points Possible,,\n{people}")
    rows = collect(CANVAS, "--class-list", grades, "--skip-late")
    assert [(name, row["ID"], row["Notes in the class list"]) for name, row in rows.items()] == [
        *(("Lee, Ann", "101", "A"), ("Lee, Ann (2)", "105", "B"), ("oneilcat", "", "")),
        *(("Ray, Bob", "102", "A"), ("wudan", "", ""), ("Zed, Eve", "106", "B")),
    ]
    assert [(rows[name]["bot"], rows[name]["problem"]) for name in ("Ray, Bob", "Zed, Eve")] == [
        ("", "it was handed in late"),
        ("", "no file was handed in"),
    ]
    assert "nobody in the class list fits" in rows["wudan"]["notes"]


def test_an_email_address_does_not_become_the_public_name_of_an_entry(collect):
    people = bots.write("people.csv", "email\nann@example.org\nbob@example.org\n")
    assert list(collect({"ann/bot.py": IDLE}, "--class-list", people)) == ["ann", "bob"]


@pytest.mark.parametrize("joint", ["_", "_/", "/"])
def test_a_download_from_moodle(collect, joint):
    files = {
        f"CS1-Ants-77/Zoë O'Neil_4711_assignsubmission_file{joint}bot.py": "import paths",
        f"CS1-Ants-77/Zoë O'Neil_4711_assignsubmission_file{joint}paths.py": IDLE,
        f"CS1-Ants-77/Zoë O'Neil_4711_assignsubmission_onlinetext{joint}onlinetext.html": "",
        f"CS1-Ants-77/Bob Ray_4712_assignsubmission_file{joint}ants.zip": zipped({"bot.py": IDLE}),
    }
    people = bots.write("people.csv", "First name;Last name;ID number\nZoë;O'Neil;s1\nBob;Ray;s2\n")
    rows = collect(files, "--class-list", people)
    assert [(name, row["bot"], row["ID number"], row["problem"]) for name, row in rows.items()] == [
        ("Bob Ray", "entries/Bob-Ray/ants.zip", "s2", ""),
        ("Zoë O'Neil", "entries/Zoë-O-Neil", "s1", ""),
    ]
    assert sorted(files_of("Zoë-O-Neil")) == ["bot.py", "onlinetext.html", "paths.py"]


def test_a_folder_of_clones_is_copied_without_history_or_other_peoples_files(run):
    for path in ("ann/bot.py", "ann/.git/config", "ann/env/pyvenv.cfg", "bob/src/bot.py", "bob/tools.py"):
        bots.write(f"ants-submissions/ants-{path}")
    bots.write("ants-submissions/cat.py")
    bots.write("ants-submissions/README.md")
    Path("ants-submissions/ants-dan").mkdir()
    Path("ants-submissions/ants-dan/bot.py").symlink_to("../ants-ann/bot.py")
    assert "ignored: README.md" in run("collect", "ants-submissions", "-o", "class").stdout
    assert sorted(files_of("")) == ["ann/bot.py", "bob/src/bot.py", "bob/tools.py", "cat/bot.py"]
    assert [(row["name"], bool(row["problem"])) for row in sheet("roster.csv", "class")] == [
        *(("ann", False), ("bob", False), ("cat", False), ("dan", True))
    ]


def test_hostile_files_harm_only_their_own_entry(collect, monkeypatch):
    monkeypatch.setattr(choosing, "MAX_BYTES", 1 << 20)
    files = {"ann/bot.py": IDLE, "ann/huge.bin": bytes(2 << 20), "ann/../../escaped.py": "", "ann/C:nul": ""}
    files |= {"bob/bot.py": IDLE, "bob/a": "", "bob/a/b": "", f"bob/{'x' * 300}": ""}
    files |= {"cat.zip": zipped({"bot.py": bytes(5 << 20)}), "=cmd()\x1b\n/bot.py": IDLE}
    rows = collect(files)
    assert {name: bool(row["problem"]) for name, row in rows.items()} == {
        **{"'=cmd()\x1b": False, "ann": False, "bob": False, "cat": True}
    }
    assert "from huge.bin on" in rows["ann"]["notes"] and rows["bob"]["notes"].count("left out") == 1
    assert sorted(files_of("")) == ["ann/bot.py", "bob/a/b", "bob/bot.py", "cat/bot.zip", "cmd/bot.py"]
    assert sorted(path.name for path in Path().iterdir()) == ["class", "export.zip"]


@pytest.mark.parametrize(
    ("export", "message"),
    [
        ("missing.zip", "No such file"),
        ("one/bot.py", "not a folder, a zip"),
        ("one", "it is one bot"),
        ("text.zip", "cannot be unpacked"),
        ("notes", "no folders and no bots"),
    ],
)
def test_what_is_no_export_is_explained(run, export, message):
    for path in ("one/bot.py", "text.zip", "notes/a.txt"):
        bots.write(path)
    assert message in run("collect", export, "-o", "class", status=1).stderr
    assert not Path("class").exists()


def test_an_earlier_folder_is_never_written_over(run):
    bots.write("clones/ann/bot.py")
    mended = bots.write("class/entries/ann/bot.py", "mended")
    assert "exists already" in run("collect", "clones", "-o", "class", status=1).stderr
    assert bots.contents("class") == {mended: b"mended"}
