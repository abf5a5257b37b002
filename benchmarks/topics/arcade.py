"""Foray's rules blob: its size, its dearest call, and the time that checking it takes."""

import json
import os
import subprocess
from collections.abc import Iterator
from pathlib import Path

from benchmarks.timing import EARLIER, FORAY, TURNS, Row, command_seconds
from foray.arcade.blob import Blob
from foray.arcade.build import foray_blob
from foray.arcade.compiled.channel_rules import RED_SEAT, ChannelRules, commitment
from foray.arcade.judge import Judge
from foray.arcade.kit import SALT_BYTES, encode
from foray.arcade.play import play_channel
from foray.arcade.referee import channel_cfg
from foray.arcade.script import write_script
from foray.game.grid import UNREACHABLE

SEALED_SEED = 6610
SEEDS = [*range(200), SEALED_SEED]
STOP = b"..."


def measure(folder: Path) -> Iterator[Row]:
    blob, path, moves = Blob(foray_blob()), folder / "rules.wasm", folder / "moves.txt"
    yield Row("size of Foray's blob", len(blob.wasm) / 1000, "KB", 100)

    judge, salt = Judge(blob), bytes(SALT_BYTES)
    for seed in SEEDS:
        judge.initial_state(2, channel_cfg(seed))
        with judge.parse(2, heaviest_state(seed, salt)) as parsed:
            assert parsed.apply_move(STOP + salt).value and parsed.resolve_timeout(RED_SEAT).value
    name, fuel = max(judge.meter.peaks.items(), key=lambda peak: peak[1])
    detail = f"{fuel:,} fuel in {name}; the heaviest move takes {judge.meter.peaks['arcade_apply_move']:,}"
    yield Row("its worst call", 100 * fuel / blob.limits.fuel, "% of the cap", 10, detail)

    path.write_bytes(blob.wasm)
    yield Row("check it", check_seconds(path), "s", 10)
    for red, blue, target in (("greedy-raider", "random", 10), ("border-soldier", "border-soldier", None)):
        steps = play_channel(red, blue).steps
        write_script(moves, steps)
        yield Row(f"check it with a match of {len(steps):,} moves", check_seconds(path, "--moves", moves), "s", target)
    if EARLIER:
        yield beside_earlier(EARLIER, folder, moves)


def beside_earlier(earlier: str, folder: Path, moves: Path) -> Row:
    """Each release checks its own blob with the same moves, by turns. The new one must reach no fewer positions."""
    blobs = {FORAY: folder / "now.wasm", Path(earlier): folder / "earlier.wasm"}
    seconds: dict[Path, list[float]] = {command: [] for command in blobs}
    coverage = {}
    for command, blob in blobs.items():
        subprocess.run([command, "arcade", "build", "-o", blob], check=True, capture_output=True)
    for _ in range(TURNS):
        for command, blob in blobs.items():
            before = os.times()
            line = [command, "arcade", "check", blob, "--moves", moves, "--strict", "--json"]
            [coverage[command]] = json.loads(subprocess.run(line, check=True, capture_output=True).stdout)["coverage"]
            after = os.times()
            seconds[command].append(
                after.children_user + after.children_system - before.children_user - before.children_system
            )
    (now, then), (ours, theirs) = map(min, seconds.values()), coverage.values()
    assert all(ours[key] >= theirs[key] for key in theirs)
    detail = f"{now:.1f} s for {ours['positions']:,} positions; it took {then:.1f} s for {theirs['positions']:,}"
    return Row("that, in processor time beside 0.1.0", now / then, "of it", 1 / 3, detail)


def check_seconds(*arguments: object) -> float:
    return min(command_seconds(FORAY, "arcade", "check", "--strict", *arguments) for _ in range(3))


def heaviest_state(seed: int, salt: bytes) -> bytes:
    """A state whose reveal does all that a tick can do.

    On each half a raider with every ordinary seed is tagged in the farthest corner, and scatters them. The large seeds
    all drift, and a soldier stands on one, so each needs its walks of the maze.
    """
    game = ChannelRules.start(2, channel_cfg(seed))
    assert game is not None
    state, grid = game.state, game.state.grid
    state.tick = state.simulation.max_ticks - 2
    for owner, raiders in ((state.red, state.blue), (state.blue, state.red)):
        steps = grid.steps_from(raiders.nest)
        half = [cell for cell, far in enumerate(steps) if far != UNREACHABLE and grid.half(cell) is owner.team]
        raiders.ants[0].cell = owner.ants[1].cell = max(half, key=steps.__getitem__)
        raiders.ants[0].carrying = sum(state.seeds[cell] for cell in half)
        owner.ants[2].cell = next(large_seed.cell for large_seed in state.large_seeds if large_seed.half is owner.team)
    state.seeds = bytearray(len(state.seeds))
    for index, large_seed in enumerate(state.large_seeds):
        state.put_large_seed(index, large_seed.cell, ticks_to_drift=1)
    assert game.play(commitment(RED_SEAT, state.tick, STOP, salt)) and game.play(STOP)
    return encode(game)
