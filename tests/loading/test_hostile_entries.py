"""Whatever an entry holds, it forfeits alone, and it gets no file that is not its own."""

import os
import stat
import tarfile
import zipfile
from pathlib import Path

import pytest
from click.testing import CliRunner

import foray
from foray.cli import main
from foray.league.entries import submitted_entries
from foray.league.roster import read_roster
from foray.loading.bot_code import read_code
from foray.loading.bot_spec import BotSpec
from foray.loading.constants import with_constants
from foray.sandbox.side import LoadError
from tests.league.bots import IDLE, write


@pytest.fixture(autouse=True)
def _in_an_empty_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def codes(*bots):
    """What a roster of these bots reads."""
    roster = [(str(number), BotSpec.parse(str(bot))) for number, bot in enumerate(bots)]
    return [entry.code for entry in submitted_entries([], roster, compile=False)]


def zipped(name, members, compression=zipfile.ZIP_DEFLATED):
    with zipfile.ZipFile(name, "w", compression) as archive:
        for path, text in members.items():
            archive.writestr(path, text)
    return name


def link(path, target):
    Path(path).parent.mkdir(parents=True, exist_ok=True)
    Path(path).symlink_to(target)
    return path


def test_each_bad_entry_forfeits_alone_and_its_message_holds_no_path(tmp_path):
    for pipe in ("pipe.py", "pipe.wasm", "pipe.zip", "piped/bot.py"):
        Path(pipe).parent.mkdir(exist_ok=True)
        os.mkfifo(pipe)
    for name in ("huge.py", "huge.wasm", "huge.zip"):
        with Path(name).open("wb") as sparse:
            sparse.truncate(1 << 40)
    write("deep/bot.py", "import a"), write("deep/" + "a/" * 200 + "b.py")
    for number in range(1001):
        write(f"many/parts/part{number}.py", "")
    expected = {
        **dict.fromkeys(["pipe.py", "pipe.wasm", "pipe.zip", "piped", "/dev/zero"], "not a plain file"),
        "huge.py": "at most 4,194,304 bytes",
        "huge.wasm": "limit of 32 MiB",
        "huge.zip": "limit of 256 MiB",
        "deep": "longer than 255 bytes",
        write("many/bot.py", "import parts"): "at most 1,000 files",
        write("idna.py", "# coding: idna\n" + IDLE): "names idna",
        write("slow.py", "# coding: punycode\n-" + "9" * 4_000_000): "names punycode",
        write("escaped.py", "#!python\n# coding=unicode_escape\n'\\ud800'"): "names unicode-escape",
        write("zlib.py", "# coding: zlib\n"): "names zlib",
        zipped("bomb.zip", {"bot.py": " " * (5 << 20)}): "at most 4,194,304 bytes",
        zipped("bzip.zip", {"bot.py": IDLE}, zipfile.ZIP_BZIP2): "with deflate",
        zipped("climbs.zip", {"../bot.py": IDLE}): "holds no bot.py",
        zipped("long.zip", {"bot.py": "import a", f"a/{'b' * 300}.py": ""}): "longer than 255 bytes",
        link("loop.py", "loop.py"): "Too many levels",
        "missing/bot.py": "No such file",
        "x" * 300 + ".py": "too long",
        "a/" * 50_000 + "bot.py": "too long",
        f"{write('typo.py', 'DEPTH = 1')}:DEPHT=2": "no constant DEPHT",
        f"{write('float.py', 'GREED = 0.5')}:GREED={'9' * 400}": "too large",
    }
    *errors, good = codes(*(tmp_path / bot for bot in expected), tmp_path / write("good.py"))
    for error, message in zip(errors, expected.values(), strict=True):
        assert isinstance(error, LoadError) and message in str(error) and tmp_path.name not in str(error)
    assert good.files == {"good.py": IDLE}


def test_an_entry_that_is_too_dear_to_parse_forfeits_alone(monkeypatch):
    monkeypatch.setattr("foray.loading.reading.MAX_READ_BYTES", 100 << 20)
    dear = write("dear.py", "DEPTH = 1\nTABLE = [" + "1," * 2_000_000 + "]")
    error, good = codes(f"{dear}:DEPTH=2", write("good.py"))
    assert (type(error), str(error)) == (LoadError, "reading it takes more than 100 MiB of memory")
    assert good.files == {"good.py": IDLE}


def test_a_folder_with_too_many_names_is_refused(monkeypatch):
    monkeypatch.setattr("foray.sandbox.folders.MAX_NAMES", 10)
    for number in range(11):
        write(f"data/{number}.txt")
    with pytest.raises(LoadError, match="more than 10 files"):
        read_code(BotSpec(write("bot.py", "import data")))


@pytest.mark.parametrize("encoding", ["utf-8-sig", "latin-1", "cp1252", "shift_jis", "mac_roman"])
def test_the_encodings_of_editors_are_read(encoding):
    text = ("" if encoding == "utf-8-sig" else f"# coding: {encoding}\n") + "SIGN = '§'\n"
    Path("bot.py").write_bytes(text.replace("\n", "\r\n").encode(encoding))
    assert read_code(BotSpec(Path("bot.py"))).files == {"bot.py": text}


def test_what_a_mac_or_an_editor_leaves_is_not_part_of_a_bot():
    files = {"bot.py": "import parts", "parts/__init__.py": "", "parts/brain.py": IDLE}
    litter = ["._bot.py", "parts/._brain.py", "parts/__MACOSX/._brain.py", "parts/.ipynb_checkpoints/brain.py"]
    saved = {name: text.encode() for name, text in files.items()} | dict.fromkeys(litter, b"\0\5\26\7\xff\xfe")
    for name, data in saved.items():
        write(f"ann/{name}").write_bytes(data)
    link("ann/parts/.#brain.py", "nowhere")
    wrapped = {f"ann/{name}": data for name, data in saved.items()} | {"__MACOSX/bot.py": b"\xff"}
    assert [code.files for code in codes("ann", zipped("bob.zip", wrapped))] == [files, files]


@pytest.mark.parametrize("encoding", ["utf-8", "cp437"])
def test_a_zip_need_not_say_how_its_names_are_spelt(encoding):
    name = "données.txt".encode(encoding)
    archive = Path(zipped("ann.zip", {"bot.py": "open('x')", "X" * len(name): "7"}))
    archive.write_bytes(archive.read_bytes().replace(b"X" * len(name), name))
    assert read_code(BotSpec(archive)).data == {"données.txt": b"7"}


@pytest.mark.parametrize("ending", ["\n", "\r\n", "\r"])
def test_a_constant_is_written_into_a_file_with_any_line_ending(ending):
    source = f"# Mine{ending}DEPTH = 1  # é{ending}\fGREED = 2{ending}"
    assert with_constants(source, {"DEPTH": "30", "GREED": "4"}) == source.replace("1", "30").replace("2", "4")


@pytest.mark.parametrize(("name", "method"), [("ann.txz", "xz"), ("ann.tbz2", "bz2"), ("ann.TAR.GZ", "gz")])
def test_a_tar_file_is_read_under_any_usual_name(name, method):
    with tarfile.open(name, f"w:{method}") as archive:
        archive.add(write("bot.py"))
    spec = BotSpec.parse(name)
    assert (spec.name, read_code(spec).files) == ("ann", {"bot.py": IDLE})


@pytest.mark.parametrize(("name", "advice"), [("ann.7z", "a zip"), ("ann.RAR", "a zip"), ("bot.py.txt", "rename it")])
def test_a_file_that_is_nearly_a_bot_is_told_what_to_do(name, advice):
    with pytest.raises(LoadError, match=advice):
        read_code(BotSpec(write(name)))


def test_odd_names_in_a_zip_do_no_harm():
    shortcut = zipfile.ZipInfo("parts/shortcut.py")
    shortcut.external_attr = (stat.S_IFLNK | 0o777) << 16
    members = {"./bot.py": "import parts", "parts\\a.py": "", "parts/a.py/b.py": "", "parts/../../c.py": ""}
    (code,) = codes(zipped("odd.zip", members | {shortcut: "/etc/passwd", "/": "", ".": ""}))
    assert list(code.files) == ["bot.py", "parts/a.py"]


def test_no_link_leads_out_of_an_entry():
    write("staff/bot.py"), write("bob/src/bot.py"), write("elsewhere/bot.py"), write("fay.py")
    write("ann/bot.py", "import taken, package, own, parts"), write("ann/real.py")
    link("ann/taken.py", "../staff/bot.py"), link("ann/package", "../staff"), link("ann/own.py", "real.py")
    link("ann/parts/up", ".."), link("ann/parts/taken.py", "../../staff/bot.py")
    thieves = [
        link("cat/bot.py", "../staff/bot.py"),
        link("dan/src", "../staff") + "/bot.py",
        link("eve", "bob/src"),
        link("gus.py", "fay.py"),
        link("hal/bot.wasm", "../staff/bot.py").removesuffix("/bot.wasm"),
        link("ida/bot.zip", "../" + zipped("staff/bot.zip", {"bot.py": IDLE})),
    ]
    ann, bob, fay, kept_elsewhere, *refused = codes("ann", "bob/src", "fay.py", link("joe", "elsewhere"), *thieves)
    assert list(ann.files) == ["bot.py", "own.py"]
    assert [list(code.files.values()) for code in (bob, fay, kept_elsewhere)] == [[IDLE]] * 3
    assert all(isinstance(error, LoadError) and "link" in str(error) for error in refused)


@pytest.mark.parametrize(
    "command",
    [
        "simulate --blue random --red BOT",
        "build BOT",
        "profile BOT",
        "debug replay.json BOT --as red",
        "arcade build BOT",
        "compare BOT random",
    ],
)
def test_no_command_follows_a_link_out_of_a_folder(command):
    foray.play("random", "random", simulation=foray.Simulation(max_ticks=1)).replay.save("replay.json")
    write("secret.py", "the password is swordfish")
    said = CliRunner().invoke(main, command.replace("BOT", link("ann/bot.py", "../secret.py")).split())
    assert said.exit_code == 1 and "leads out of its folder" in said.output and "swordfish" not in said.output


@pytest.mark.parametrize(("command", "refusal"), [("build", "cannot import `taken`"), ("arcade build", "needs")])
def test_the_compiler_gets_no_file_through_a_link(command, refusal):
    write("secret.py", "the password is swordfish"), link("ann/taken.py", "../secret.py")
    write("ann/bot.py", "from taken import Game, tick")
    said = CliRunner().invoke(main, [*command.split(), "ann/bot.py"])
    assert said.exit_code == 1 and refusal in said.output and "swordfish" not in said.output


def test_entries_of_a_roster_share_no_loose_file():
    for name in ("ann.py", "bob.py", "cat/bot.py", "old/dan.py"):
        write(name, "import helper, cat, eve")
    for name in ("helper.py", "cat/helper.py", "old/helper.py", "old/eve/secret.py", "old/eve/src/bot.py"):
        write(name)
    read = codes("ann.py", "bob.py", "cat/bot.py", "cat", "old/dan.py", "old/eve/src")
    expected = [["ann.py"], ["bob.py"], *[["bot.py", "helper.py"]] * 2, ["dan.py"], ["bot.py"]]
    assert [list(code.files) for code in read] == expected


def test_the_only_file_among_folders_gets_no_loose_file_but_one_in_a_folder_of_its_own_does():
    for name in ("class/spy.py", "class/ann/ann.py"):
        write(name, "import staff")
    write("class/staff.py"), write("class/ann/staff.py")
    spy, ann = codes("class/spy.py", "class/ann/ann.py")
    assert (list(spy.files), list(ann.files)) == (["spy.py"], ["ann.py", "staff.py"])


def test_an_empty_cell_forfeits_its_entry_alone():
    roster = read_roster(write("class.csv", "name,bot\nAnn,\nBob\n,random\nCat,random\n"))
    entries = submitted_entries([], roster, compile=False)
    assert [entry.name for entry in entries] == ["Ann", "Bob", "line 4 of the roster", "Cat"]
    assert [type(entry.code) for entry in entries] == [LoadError] * 3 + [bytes]


def test_a_file_that_spells_out_a_rivals_code_does_not_get_its_key():
    rival = BotSpec(write("house/bot.py"))
    twin = BotSpec(write("twin/bot.wasm", ascii(read_code(rival))))
    first, second = submitted_entries([twin, rival], [], compile=False)
    assert first.key != second.key
