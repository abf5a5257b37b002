import pytest

from foray.artifacts import cache
from foray.errors import ForayError


@pytest.fixture
def source(tmp_path, monkeypatch):
    """A source file in a package of its own, with an empty cache."""
    monkeypatch.setenv("FORAY_CACHE", str(tmp_path / "cache"))
    monkeypatch.setattr(cache, "PACKAGE", tmp_path)
    monkeypatch.setattr(cache, "_source_digest", cache._source_digest.__wrapped__)
    path = tmp_path / "source.py"
    path.write_text("one")
    return path


def fetch(source, builds):
    def build():
        builds.append(source.read_text())
        return cache.Artifact(source.read_bytes().upper(), [source])

    return cache.cached("thing.bin", build)


def test_it_builds_once_for_each_version_of_the_sources(source):
    builds = []
    for text in ("one", "one", "two", "one"):
        source.write_text(text)
        assert fetch(source, builds).read_text() == text.upper()
    assert builds == ["one", "two"]


@pytest.mark.parametrize("pattern", ["*/thing.bin", "*/thing.bin.sha256", "thing.bin.sources"])
@pytest.mark.parametrize("damage", [b"", b"\xff\x00junk"])
def test_a_damaged_entry_is_built_again(source, pattern, damage):
    builds = []
    (victim,) = fetch(source, builds).parents[1].glob(pattern)
    victim.write_bytes(damage)
    assert fetch(source, builds).read_text() == "ONE"
    assert len(builds) == 2


def test_only_the_latest_builds_are_kept(source):
    for number in range(3 * cache.KEPT_BUILDS):
        source.write_text(str(number))
        path = fetch(source, [])
    assert path.read_text() == source.read_text()
    assert len([entry for entry in path.parents[1].iterdir() if entry.is_dir()]) == cache.KEPT_BUILDS


def test_a_cache_that_cannot_be_written_says_what_to_do(source, monkeypatch):
    monkeypatch.setenv("FORAY_CACHE", str(source))
    with pytest.raises(ForayError, match=r"cannot write to the cache .* FORAY_CACHE picks another"):
        fetch(source, [])
