"""On an empty cache, a match's builds run side by side."""

import time
from functools import partial
from pathlib import Path

import pytest

from foray import first_match
from foray.artifacts import bots, cache, native
from foray.errors import ForayError
from foray.match.compiled.loop import MatchLoop

PLAIN = "from foray.sdk import Action\ndef tick(world): return Action()\n"


@pytest.fixture
def nothing_built(monkeypatch):
    """The builds are started as on an empty cache, and then find their work done."""
    monkeypatch.setattr(native, "is_built", lambda cls: False)
    monkeypatch.setattr(bots, "is_built", lambda name: False)


@pytest.mark.parametrize(
    ("red", "compile", "in_child"),
    [
        ("random", False, ["the bot random"]),
        ("bot.py", False, ["the match loop", "the bot random"]),
        ("random", True, ["the match loop"]),
    ],
)
def test_the_user_is_told_what_the_child_builds(nothing_built, monkeypatch, tmp_path, red, compile, in_child):
    told = []
    monkeypatch.setattr(first_match, "announce", told.append)
    monkeypatch.chdir(tmp_path)
    Path("bot.py").write_text(PLAIN)
    opened = first_match.open_bots([red, "random"], compile=compile)
    assert [bot.name for bot in opened] == [Path(red).stem, "random"]
    assert told == in_child


def test_a_mistake_is_told_before_anything_is_built(nothing_built, capsys):
    with pytest.raises(ForayError, match=r"absent\.py"):
        first_match.open_bots(["random", "absent.py"])
    assert not capsys.readouterr().err


def test_the_child_is_waited_for_and_goes_on_after_a_build_that_fails(tmp_path):
    builds = {"one": partial(Path.read_bytes, tmp_path / "absent"), "other": partial(Path.touch, tmp_path / "made")}
    with first_match._in_child(builds):
        pass
    assert (tmp_path / "made").exists()


def test_a_build_that_a_child_has_begun_is_waited_for_and_not_made_again(monkeypatch, tmp_path, capsys):
    monkeypatch.setenv("FORAY_CACHE", str(tmp_path))
    build = partial(cache.cached, "thing.bin", partial(cache.Artifact, b"the child's", []), "the thing")
    with first_match._begun({"first": partial(time.sleep, 0.3), "the thing": build}, 0):
        path = cache.cached("thing.bin", lambda: pytest.fail("it was built again"), "the thing")
    assert path.read_bytes() == b"the child's" and not cache.under_way
    assert capsys.readouterr().err == "foray: compiling the thing (only this once)\n"


def test_a_block_that_fails_is_told_nothing_and_waits_for_nothing(nothing_built, tmp_path, capsys):
    later = {"endless": partial(time.sleep, 3600), "last": partial(Path.touch, tmp_path / "made")}
    with pytest.raises(ForayError), first_match.building_ahead(later):
        raise ForayError("a mistake")
    assert not capsys.readouterr().err and not cache.under_way and not (tmp_path / "made").exists()


def test_a_library_is_built_once_it_is_in_the_cache(monkeypatch, tmp_path):
    native.compiled(MatchLoop)
    monkeypatch.setattr(native, "_loaded", set())
    assert native.is_built(MatchLoop)
    monkeypatch.setenv("FORAY_CACHE", str(tmp_path))
    assert not native.is_built(MatchLoop)
