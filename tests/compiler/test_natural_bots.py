"""Bots that were written with no thought of the compiler build as they are, and play as they do uncompiled."""

from pathlib import Path

import pytest

import foray
from foray.artifacts.bot_build import build_artifact

BOTS = sorted(Path(__file__).with_name("bots").glob("*.py"))
TICKS = 100
AMPLE = foray.Limits(fuel_per_tick=2_000_000_000)


@pytest.mark.parametrize("source", BOTS, ids=lambda path: path.stem)
def test_a_bot_makes_the_same_moves_and_prints_the_same_both_ways(source, tmp_path):
    assert len(source.read_text("utf-8").splitlines()) >= 200
    wasm = tmp_path / f"{source.stem}.wasm"
    wasm.write_bytes(build_artifact(source, False).data)
    simulation = foray.Simulation(max_ticks=TICKS)
    plain, built = (
        foray.play(bot, "greedy-raider", seed=4, simulation=simulation, limits=AMPLE) for bot in (source, wasm)
    )
    assert not plain.record.forfeits and not built.record.forfeits
    assert plain.record.result.ticks == TICKS and plain.record.result.score.red > 0
    assert built.replay.moves == plain.replay.moves
    assert built.record.logs == plain.record.logs
