import os

import pytest

from foray.artifacts import cache
from foray.errors import ForayError, MachineError
from foray.sandbox.side import LoadError


@pytest.fixture
def source(tmp_path, monkeypatch):
    """A source file in a package of its own, with an empty cache."""
    monkeypatch.setenv("FORAY_CACHE", str(tmp_path / "cache"))
    monkeypatch.setattr(cache, "PACKAGE", tmp_path)
    for name in ("_source_digest", "_source_stamp"):
        monkeypatch.setattr(cache, name, getattr(cache, name).__wrapped__)
    path = tmp_path / "source.py"
    path.write_text("one")
    return path


def fetch(source, builds):
    def build():
        builds.append(source.read_text())
        return cache.Artifact(source.read_bytes().upper(), [source])

    return cache.cached("thing.bin", build, "the thing")


def test_it_builds_once_for_each_version_of_the_sources(source):
    builds = []
    for text in ("one", "one", "two", "one"):
        source.write_text(text)
        assert fetch(source, builds).read_text() == text.upper()
    assert builds == ["one", "two"]


def test_versions_that_are_made_of_other_files_share_a_cache(source):
    older, newer, builds = source.with_name("older.py"), source.with_name("newer.py"), []
    for present, absent in [(older, newer), (newer, older)] * 2:
        present.write_text(present.stem)
        absent.unlink(missing_ok=True)
        assert fetch(present, builds).read_text() == present.stem.upper()
    assert builds == ["older", "newer"]


@pytest.mark.parametrize("pattern", ["*/thing.bin", "*/thing.bin.sha256", "thing.bin.sources"])
@pytest.mark.parametrize("damage", [b"", b"\xff\x00junk"])
def test_a_damaged_entry_is_built_again(source, pattern, damage):
    builds = []
    (victim,) = fetch(source, builds).parents[1].glob(pattern)
    victim.write_bytes(damage)
    assert fetch(source, builds).read_text() == "ONE"
    assert len(builds) == 2


def test_many_sources_are_read_again_only_when_one_has_been_written(source, monkeypatch):
    sources, read, digest = [source], [], cache._source_digest
    for number in range(cache.MIN_NOTED_SOURCES):
        sources.append(source.with_name(f"{number}.py"))
        sources[-1].touch()
    monkeypatch.setattr(cache, "_source_digest", lambda name: read.append(name) or digest(name))

    def fetch_many():
        read.clear()
        return cache.cached("many.bin", lambda: cache.Artifact(source.read_bytes(), sources), "many things")

    folder = fetch_many().parents[1]
    fetch_many()
    assert fetch_many().read_text() == "one" and not read
    (note,) = folder.glob("*/key")
    note.write_text("../junk")
    assert fetch_many().read_text() == "one" and read.count(source.name) == 1
    source.write_text("two")
    os.utime(source, (1, 1))
    assert fetch_many().read_text() == "two"


def test_what_is_least_used_makes_room(source, monkeypatch):
    monkeypatch.setattr(cache, "MAX_CACHE_BYTES", 1 << 20)
    favourite, builds = fetch(source, []), []
    stranger = favourite.parents[1] / "notes" / "mine.txt"
    stranger.parent.mkdir()
    stranger.write_text("not the cache's")
    for number in range(40):
        latest = cache.keep(f"{number}.bin", cache.Artifact(bytes(100_000), []))
        os.utime(latest, (number, number))
        fetch(source, builds)
        assert sum(path.stat().st_size for path in favourite.parents[1].rglob("*.*")) <= cache.MAX_CACHE_BYTES
    assert latest.exists() and stranger.exists() and not builds
    assert not list(favourite.parents[1].rglob("0.bin*"))


def test_a_refusal_is_remembered_until_the_sources_change_and_a_fault_of_the_machine_never(source):
    errors = [MachineError("no room"), LoadError("bad bot"), LoadError("still bad")]

    def build():
        raise errors.pop(0)

    for text, message in [("one", "no room"), ("one", "bad bot"), ("one", "bad bot"), ("two", "still bad")]:
        source.write_text(text)
        with pytest.raises(ForayError, match=message):
            cache.built_once("bot.wasm", build, LoadError)


def test_a_cache_that_cannot_be_written_says_what_to_do(source, monkeypatch):
    monkeypatch.setenv("FORAY_CACHE", str(source))
    with pytest.raises(ForayError, match=r"cannot write to the cache .* FORAY_CACHE picks another"):
        fetch(source, [])
