"""A bot is its folder: its data files, and every way to import its own code."""

import json
import shutil
import tarfile
from pathlib import Path

import pytest

import foray
from foray.game.basics import Team
from foray.league.entries import submitted_entries
from foray.league.roster import read_roster
from foray.loading.bot_code import read_code
from foray.loading.bot_spec import BotSpec
from foray.loading.opening import open_bot
from foray.sandbox.cpython.in_process import InProcessBot
from foray.sandbox.side import LoadError
from tests.authoring.test_plain_python import STOP, play, printed

READER = f"def tick(world):\n    print(open('go.txt').read()){STOP}"
EAST = "GO = 'E'"
WAYS = {
    "open": ("import json, os\nGO = json.load(open(os.path.join(os.path.dirname(__file__), 'w.json')))['go']", {}),
    "pathlib": ("from pathlib import Path\nGO = (Path(__file__).resolve().parent / 'nets/go.txt').read_text()", {}),
    "glob": ("from pathlib import Path\n(GO,) = [each.read_text() for each in Path().rglob('*.txt')]", {}),
    "walk": (
        "import os\n(GO,) = [open(f'{at}/go.txt').read() for at, _, names in os.walk('.') if 'go.txt' in names]",
        {},
    ),
    "data": ("from foray.sdk import data\nGO = data('./nets/go.txt').decode()", {}),
    "relative": ("from .helpers import GO", {"helpers.py": EAST, "__init__.py": ""}),
    "relative to __init__": ("from . import GO", {"__init__.py": EAST}),
    "one module under both names": (
        "from . import (\n    a,\n)\nimport b\nGO = a.b.GO if a.b is b and b.a is a else None",
        {"a.py": "from . import b", "b.py": f"from . import a\n{EAST}"},
    ),
    "up from a package": ("from kit.deep import GO", {"kit/deep.py": "from ..helpers import GO", "helpers.py": EAST}),
    "sys.path": (
        "import os, sys\nsys.path.append(os.path.join(os.path.dirname(__file__), 'my.lib'))\nfrom paths import GO",
        {"my.lib/paths.py": EAST},
    ),
    "dynamic": ("import importlib\nGO = importlib.import_module('plans.' + 'rush').GO", {"plans/rush.py": EAST}),
    "by location": (
        "import importlib.util as u\nspec = u.spec_from_file_location('x', 'plans/rush.py')\n"
        "spec.loader.exec_module(x := u.module_from_spec(spec))\nGO = x.GO",
        {"plans/rush.py": EAST},
    ),
}


def moves(bot):
    match = foray.play(bot, "random", simulation=foray.Simulation(max_ticks=1))
    assert match.record.forfeits == []
    return " ".join(next(match.replay.actions())[0])


@pytest.mark.parametrize(("start", "files"), WAYS.values(), ids=WAYS)
def test_each_way_to_reach_its_own_files_works_in_the_sandbox_and_in_process(write, start, files):
    for name, text in (files | {"w.json": '{"go": "E"}', "nets/go.txt": "E"}).items():
        write(text, f"ann/{name}")
    bot = write(f"{start}\ndef tick(world):\n    return [GO] * 3", "ann/bot.py")
    assert moves("ann") == moves(InProcessBot(bot, Team.RED, 0)) == "E E E"


def test_data_and_relative_imports_compile(write):
    Path("all.bin").write_bytes(bytes(range(256)) * 2), write("", "nets/empty"), write("NAME = 'all.bin'", "names.py")
    write("from . import names\ndef name() -> str:\n    return names.NAME", "helpers.py")
    bot = write("""
        from foray.sdk import Action, World, data
        from .helpers import name
        def tick(world: World) -> Action:
            print(list(data(name())), data("./nets//empty"))
            for missing in ("nets", "/all.bin", "../all.bin", "bot.py"):
                try:
                    data(missing)
                except FileNotFoundError as error:
                    print(error)
            return Action()
    """)
    plain = printed(play(bot, ticks=1))
    assert plain.startswith(f"{[*range(256)] * 2} b''\n") and plain.count("the bot has no file") == 4
    assert printed(play(open_bot(bot, compile=True), ticks=1)) == plain


@pytest.mark.parametrize(
    ("statement", "error"),
    [
        ("open('../secret.txt')", "PermissionError"),
        ("open('/etc/passwd')", "PermissionError"),
        ("open('go.txt', 'w')", "PermissionError"),
        ("open('go.txt', 'r+')", "PermissionError"),
        ("open('link.txt')", "FileNotFoundError"),
        ("open('.env')", "FileNotFoundError"),
        ("open('GO.txt')", "FileNotFoundError"),
    ],
)
def test_nothing_else_can_be_read_and_nothing_written(write, statement, error):
    write("swordfish", "secret.txt"), write("E", "ann/go.txt"), write("swordfish", "ann/.env")
    Path("ann/link.txt").symlink_to("../secret.txt")
    (forfeit,) = play(write(f"def tick(world):\n    {statement}", "ann/bot.py")).forfeits
    assert forfeit.detail.startswith(error)


def test_folders_zips_and_tar_files_are_the_same_bot(write):
    own = {"bot.py": READER, "go.txt": "E", "nets/é.bin": "1", "unused.py": ""}
    litter = [".git/config", "env/pyvenv.cfg", "env/lib/bot.py", "__pycache__/a.txt", "nets/.DS_Store", "go.txt~"]
    for name, text in (own | dict.fromkeys(litter, "x")).items():
        write(text, f"sent/ann/{name}")
    Path("sent/ann/twin.txt").hardlink_to("sent/ann/go.txt")
    forms = ("zip", "tar", "gztar", "bztar", "xztar")
    archives = [shutil.make_archive(f"a{len(top)}", form, top) for form in forms for top in ("sent", "sent/ann")]
    first, *others = (read_code(BotSpec(Path(place))) for place in ("sent/ann", "sent", "sent/ann/bot.py", *archives))
    assert [*first.files, *first.data] == ["bot.py", "unused.py", "go.txt", "nets/é.bin", "twin.txt"]
    assert {code.digest() for code in others} == {first.digest()}
    assert BotSpec.parse("ann.tar.gz").name == "ann"


def test_a_hostile_tar_file_does_no_harm(write, monkeypatch):
    with tarfile.open("links.tar", "w") as archive:
        archive.add(write(READER))
        for name, kind, target in (("go.txt", tarfile.SYMTYPE, "/etc/passwd"), ("../up.txt", tarfile.REGTYPE, "")):
            member = tarfile.TarInfo(name)
            member.type, member.linkname = kind, target
            archive.addfile(member)
    assert read_code(BotSpec.parse("links.tar")).data == {}
    monkeypatch.setattr("foray.loading.archives.MAX_ARCHIVE_BYTES", 1 << 20)
    with tarfile.open("bomb.tgz", "w:gz") as archive:
        archive.add(write("#" * (2 << 20)))
    Path("cut.tgz").write_bytes(Path("bomb.tgz").read_bytes()[:500])
    for name, message in (("bomb.tgz", "unpacks to more than"), ("cut.tgz", "cannot be unpacked")):
        with pytest.raises(LoadError, match=message):
            read_code(BotSpec.parse(name))


@pytest.mark.parametrize(
    ("name", "message"),
    [
        ("Bot.py", "but it has Bot.py; rename that to bot.py"),
        ("work/ants.ipynb", "only the notebook work/ants.ipynb; export its code as bot.py"),
        ("bot.py.txt", "only bot.py.txt"),
        (".hidden/bot.py", "and no other file"),
    ],
)
def test_when_no_bot_is_found_the_message_says_what_was(write, name, message):
    write("", f"ann/{name}")
    for place in ("ann", shutil.make_archive("sent", "zip", "ann")):
        with pytest.raises(LoadError, match=f"^it holds no bot.py or bot.wasm, {message}$"):
            read_code(BotSpec.parse(place))


def test_it_is_said_which_of_two_main_files_plays(run, write):
    write(f"def tick(world):{STOP}", "ann/bot.py"), write("", "ann/bot.wasm")
    assert "it is bot.py that plays" in run("simulate --red ann --blue random --max-ticks 1")
    assert "that plays" not in run("simulate --red ann/bot.py --blue random --max-ticks 1")


def test_a_folder_that_is_too_large_is_named_when_the_bot_reads(write):
    with Path("huge.bin").open("wb") as sparse:
        sparse.truncate(1 << 40)
    write("E", "go.txt")
    assert "with huge.bin they come to more than 16 MiB" in play(write(READER)).forfeits[0].detail
    assert play(write(f"def open(): pass\ndef tick(world):{STOP}")).forfeits == []


def test_the_key_follows_the_data_and_not_what_foray_writes(run, write):
    def key(bot="bot.py"):
        return submitted_entries([BotSpec.parse(bot)], [], compile=False)[0].key

    write(READER), write("E", "go.txt"), write(f"def tick(world):{STOP}", "blind/bot.py")
    before, blind = key(), key("blind")
    run("simulate --red bot.py --blue random --max-ticks 2 --out replay.json.gz --record record.json")
    run("validate random --max-ticks 2 --out reports -j 1")
    run("export replay.json.gz --out page.html")
    for out in ("league", "."):
        run(f"tournament random missing.py --mazes 1 --max-ticks 2 --out {out} -j 1")
    assert key() == before
    write("W", "go.txt"), write("Notes", "blind/README.md")
    assert (key() != before, key("blind")) == (True, blind)


def test_a_match_is_proved_whether_or_not_a_file_had_the_data_beside_it(run, write):
    write(f"import os\ndef tick(world):\n    print(os.path.exists('go.txt')){STOP}", "ann.py"), write("E", "go.txt")
    run("validate ann.py --against random --max-ticks 2 --out out -j 1")
    run("simulate --red ann.py --blue random --max-ticks 2 --out own.json")
    for replay in ("out/against-random.json", "own.json"):
        assert "play this very match" in run(f"verify {replay} --red ann.py --blue random")


def test_an_entry_gets_no_data_of_the_organiser_or_of_another_entry(write):
    for name in ("bot.py", "loose/ann.py", "bob/bot.py", "cat/bot.py", "cat/dan/bot.py"):
        write(READER, name), write(name, str(Path(name).with_name("go.txt")))
    write("", "bob/rival/secret.txt")

    def given(rows):
        roster = write("name,bot\n" + "".join(f"{row},{row}\n" for row in rows), "class.csv")
        entries = submitted_entries([], read_roster(roster), False, 1, [BotSpec(Path("bob/rival"))], roster)
        return [{name: json.dumps(data.decode()) for name, data in entry.code.data.items()} for entry in entries]

    own = [{"go.txt": f'"{name}/bot.py"'} for name in ("bob", "cat", "cat/dan")]
    assert given(["bot.py", "loose/ann.py", "bob", "cat", "cat/dan"]) == [{}, {}, *own]
    assert given(["bot.py"]) == given(["loose/ann.py"]) == [{}]
    assert given(["cat/dan/bot.py"]) == own[2:]
    assert "class.csv" not in given(["."])[0]
