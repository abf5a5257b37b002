"""The tests that need Node and Rust. `make test-arcade-toolchains` runs them."""

import os
import re
import subprocess
from pathlib import Path

import pytest

from tests.arcade.blobs import EXAMPLES, HERE, harvest, race, tally
from tests.arcade.test_commands import arcade


@pytest.fixture(autouse=True)
def folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def trace(blob, moves, *options):
    Path("rules.wasm").write_bytes(blob.wasm)
    Path("moves.txt").write_text(moves)
    arcade("run", "rules.wasm", "--moves", "moves.txt", "--trace-out", "game.trace", *options)


def test_the_engines_agree_on_moves_timeouts_and_weights():
    trace(harvest(), (EXAMPLES / "harvest.moves").read_text(), "--seats", 3)
    assert "agree on every byte of 14 states" in arcade("agree", "rules.wasm", "game.trace").output
    output = arcade("submission", "rules.wasm", "--seats", 3, "--trace", "game.trace", "--effort", 0.02).output
    assert "V8 on game.trace: passed" in output


def test_the_bits_of_a_nan_tell_the_engines_apart():
    """wasmtime makes every NaN the same, and V8 keeps its payload."""
    nan = "(f32.add (f32.reinterpret_i32 (i32.or (local.get $size) (i32.const 0x7fc00000))) (f32.const 1))"
    move = "(call $extend (local.get $handle) (i32.const 1) (local.get $out))"
    trace(tally(move, move.replace("(i32.const 1)", f"(i32.add (i32.const 1) (i32.reinterpret_f32 {nan}))")), "01")
    output = arcade("agree", "rules.wasm", "game.trace", status=1).output
    assert "`arcade_apply_move` gives 0201 in wasmtime, and 0202 in V8" in output


def test_a_trace_of_other_rules_fails_before_v8_is_asked():
    trace(race(), "01\ntimeout\n01", "--seats", 3)
    Path("rules.wasm").write_bytes(race("drops_mask").wasm)
    assert "differs from the trace's" in arcade("agree", "rules.wasm", "game.trace", status=1).output


def test_the_remedy_for_rusts_default_output_works():
    def build(*flags):
        target = ("--target", "wasm32-unknown-unknown", "--crate-type", "cdylib", "--edition", "2021", "-O")
        subprocess.run([os.environ["RUSTC"], *target, *flags, HERE / "nim.rs", "-o", "rules.wasm"], check=True)

    build()
    output = arcade("check", "rules.wasm", status=1).output
    assert "reference-types" in output
    build(*re.search(r'RUSTFLAGS="(.*?)"', output)[1].split())
    assert "The blob is sound." in arcade("check", "rules.wasm").output
