"""What the source of a typed-Python game adds: exceptions' lines, offered moves, decoded states and unreached lines."""

import hashlib
import json
import re
from pathlib import Path

import pytest

from foray.arcade.blob import FUNCTIONS, load_blob
from foray.arcade.kit import commit, practice_commitments, practice_openings, reveal
from tests.arcade.blobs import EXAMPLES
from tests.arcade.planted import IN_PYTHON
from tests.arcade.test_commands import arcade

UNDERCUT = (EXAMPLES / "undercut.py").read_text()
SALT = bytes(range(32))


@pytest.fixture(autouse=True)
def folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def build(text):
    Path("game.py").write_text(text, "utf-8")
    arcade("build", "game.py")


def check(*options, status):
    return json.loads(arcade("check", "rules.wasm", "--json", *options, status=status).stdout)


def line_of(text, file="game.py"):
    return next(number for number, line in enumerate(Path(file).read_text("utf-8").split("\n"), 1) if text in line)


def test_the_example_of_commit_and_reveal_is_sound_with_no_moves_and_has_no_helper_export():
    build(UNDERCUT)
    report = check("--seats", "2-4", "--strict", "--effort", 0.05, status=0)
    assert (report["sound"], report["findings"], report["unreached"]) == (True, [], [])
    assert set(load_blob("rules.wasm").exports) == {*FUNCTIONS, "memory"}

    Path("rules.wasm.source").unlink()
    output = arcade("check", "rules.wasm", "--effort", 0.02).output
    assert "2 seats: untested" in output
    assert "is sound" not in output
    arcade("check", "rules.wasm", "--effort", 0.02, "--strict", status=1)


@pytest.mark.parametrize(("old", "new", "code"), IN_PYTHON.values(), ids=IN_PYTHON)
def test_a_fault_beyond_the_reveals_is_found_with_no_moves_given(old, new, code):
    assert old in UNDERCUT
    build(UNDERCUT.replace(old, new))
    [finding] = check("--seats", 4 if code == "trap" else 2, status=1)["findings"]
    assert finding["code"] == code
    if code == "trap":
        assert f"raised ValueError at game.py:{line_of('min(lone)')}" in finding["detail"]


PILE = """
class Pile:
    def __init__(self, sticks: int) -> None:
        self.sticks = sticks

def taken(pile: Pile, number: int) -> int:
    if number > 200 and pile.sticks > 200: return len("é")
    return number // min(pile.sticks, 1)
"""


def test_a_game_in_two_files_has_its_exception_its_states_and_its_unreached_lines():
    arcade("new", ".")
    Path("pile.py").write_text(PILE, "utf-8")
    text = Path("game.py").read_text().replace("STICKS = 21", "from pile import Pile, taken\nSTICKS = 21")
    text = text.replace("self.sticks -= move[0]", "self.sticks -= taken(Pile(self.sticks - 3), move[0])")
    build(text)
    exception = f"raised ZeroDivisionError at pile.py:{line_of('//', 'pile.py')}"
    output = arcade("run", "rules.wasm", "--moves", "moves.txt", "--states", status=1).output
    assert "Game(seats=2, sticks=18, turns=1, timed_out=False)" in output
    assert re.search(f"step 7: .*{exception}", output)

    Path("rules.wasm.source").rename("kept")
    assert "unreachable" in arcade("run", "rules.wasm", "--moves", "moves.txt", status=1).output
    report = check("--source", "game.py", status=1)
    assert any(exception in finding["detail"] for finding in report["findings"])
    assert [(line["file"], line["number"]) for line in report["unreached"]] == [("pile.py", line_of("é", "pile.py"))]

    kept = json.loads(Path("kept").read_text("utf-8"))
    Path("rules.wasm.source").write_text(json.dumps(kept | {"sha256": "0" * 64}))
    assert check(status=1)["unreached"] is None
    Path("rules.wasm.source").write_text(json.dumps(kept | {"sources": {"main": "../a.py", "files": {"../a.py": ""}}}))
    assert "is not one of its Python files" in arcade("check", "rules.wasm", status=1).output


def test_a_commitment_opens_only_as_it_was_made():
    sealed = commit(b"tag", 1, 258, b"rock", SALT)
    assert sealed == hashlib.sha256(b"tag\x01\x02\x01\0\0rock" + SALT).digest()
    assert reveal(b"tag", 1, 258, b"rock" + SALT, sealed) == b"rock"
    for tag, seat, round_, opening in [
        (b"gat", 1, 258, b"rock" + SALT),
        (b"tag", 0, 258, b"rock" + SALT),
        (b"tag", 1, 2, b"rock" + SALT),
        (b"tag", 1, 258, b"sock" + SALT),
        (b"tag", 1, 258, b"rock" + bytes(32)),
        (b"tag", 1, 258, b"rock"),
    ]:
        assert reveal(tag, seat, round_, opening, sealed) is None
    with pytest.raises(ValueError, match="32 bytes"):
        commit(b"tag", 1, 258, b"rock", b"short")


def test_only_a_practice_commitment_has_a_practice_opening():
    choices = [b"a", b"b"]
    sealed = practice_commitments(b"tag", 0, 0, choices)[1]
    assert practice_openings(b"tag", 0, 0, choices, sealed) == [b"b" + bytes(32)]
    assert practice_openings(b"tag", 0, 0, choices, commit(b"tag", 0, 0, b"b", SALT)) == []
