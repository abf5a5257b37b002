"""What `new`, `build` and `docs` do for other languages before any toolchain runs."""

import inspect
import re
import zipfile
from pathlib import Path

import pytest

from foray import sdk
from foray.languages.bindings.shapes import functions
from foray.languages.catalogue import LANGUAGES
from foray.languages.compiled.crossing import Held
from foray.languages.finishing import BUILT_MARK, finished
from foray.languages.library import KIT
from foray.sandbox.rewriting.encoding import sized
from tests.cli.running import run

each_language = pytest.mark.parametrize("language", LANGUAGES.values(), ids=LANGUAGES)


@each_language
def test_other_commands_say_to_build_first(language):
    assert "foray build ants" in run(f"new ants --lang {language.name}")
    assert f"foray docs --lang {language.name}" in Path("ants/README.md").read_text("utf-8")
    source = next(
        path
        for path in sorted(Path("ants").glob("[!.]*/*")) + sorted(Path("ants").iterdir())
        if path.suffix in language.suffixes
    )
    with zipfile.ZipFile("ants.zip", "w") as archive:
        archive.write(source)
    for bot in ("ants", source, "ants.zip"):
        message = run(f"simulate --red {bot} --blue random", status=1)
        assert f"source code in {language.title}; compile it with `foray build` first" in message


def test_new_says_to_fetch_a_compiler_before_building_with_it():
    assert "  npm install --prefix ants\n  foray build ants\n" in run("new ants --lang assemblyscript")


@each_language
def test_new_overwrites_nothing(language):
    Path("README.md").write_text("mine")
    assert "exists already" in run(f"new . --lang {language.name}", status=1)
    assert [path.name for path in Path().iterdir()] == ["README.md"]


@each_language
def test_the_page_has_the_rules_and_is_short(language):
    page = run(f"docs --lang {language.name}")
    assert "## Rules" in page and language.title in page and "foray.sdk" not in page
    assert len(page) < 24_000


def test_the_pages_show_every_function():
    page = run("docs --lang c")
    assert [each.name for each in functions() if f"foray_{each.name}(" not in page] == []
    crate = "".join(path.read_text("utf-8") for path in KIT.glob("rust/src/*.rs") if path.stem != "entry")
    page = run("docs --lang rust")
    assert [name for name in re.findall(r"pub (?:const )?fn \w+\(", crate) if name not in page] == []
    assert "unsafe" not in page


def test_a_missing_toolchain_is_named_with_its_remedy(monkeypatch):
    run("new ants --lang rust")
    monkeypatch.setenv("PATH", "")
    assert "`cargo` is not installed, or is not on the PATH. Install Rust" in run("build ants/src/lib.rs", status=1)
    monkeypatch.chdir("ants")
    assert "ants: `cargo` is not installed" in run("build", status=1)


def test_build_refuses_what_it_cannot_build_or_must_not_replace():
    Path("lone.rs").touch()
    assert "needs a Cargo.toml; `foray new NAME --lang rust`" in run("build lone.rs", status=1)
    assert "gone.c: no such file" in run("build gone.c", status=1)
    run("new ants --lang c")
    assert "only the constants of a Python bot" in run("build ants:FULL_LOAD=2", status=1)
    assert "it exists already" in run("build ants -o ants/bot.c", status=1)
    Path("ants/bot.wasm").write_bytes(b"\0asm\1\0\0\0")
    assert "it exists already" in run("build ants", status=1)


def test_too_much_data_is_refused():
    run("new ants --lang c")
    Path("ants/data").mkdir()
    for name in "ab":
        Path("ants/data", name).write_bytes(bytes(9 << 20))
    assert "data/b: with this file, the bot's data comes to more than 16 MiB" in run("build ants", status=1)


def test_a_built_module_keeps_its_names_and_loses_its_dwarf():
    names, dwarf = (b"\0" + sized(sized(name) + b"/home/ann") for name in (b"name", b".debug_str"))
    start = b"\0asm\1\0\0\0\1" + sized(b"\0")
    assert finished(start + dwarf + names) == start + names + BUILT_MARK


def test_the_library_offers_every_method_and_the_crate_and_the_probe_use_them():
    offered = {function.name for function in functions()}
    for cls in (sdk.Maze, sdk.Routes, sdk.Model, sdk.Tracker):
        methods = [name for name, _ in inspect.getmembers(cls) if not name.startswith("_")]
        assert {f"{cls.__name__.lower()}_{name}" for name in methods} <= offered
    crate = "".join(path.read_text("utf-8") for path in KIT.glob("rust/src/*.rs"))
    assert {name for name in offered if f"raw::foray_{name}(" not in crate} == set()
    probe = (Path(__file__).with_name("probes") / "probe.c").read_text("utf-8")
    tested_apart = {"draw_tile", "draw_path", "draw_label", "data", "fuel_left"}
    assert {name for name in offered if not re.search(rf"foray_{name}\b", probe)} == tested_apart


def test_a_handle_is_good_until_it_is_freed_even_if_its_slot_is_used_again():
    held = Held("a word")
    first, second = held.add("one"), held.add("two")
    held.free(first)
    third = held.add("three")
    assert (held.get(second), held.get(third)) == ("two", "three")
    for handle in (first, 0, 99):
        with pytest.raises(ValueError, match="a word was used after it was freed"):
            held.get(handle)
