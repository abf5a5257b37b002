"""One file makes the same moves compiled, on the sandboxed CPython and in process."""

import random
import sys
from pathlib import Path

import pytest

import foray
from foray.artifacts.bots import REFERENCES, build_bot, reference_source
from foray.game.basics import Team
from foray.sandbox.cpython.in_process import InProcessBot

EXAMPLES = Path(__file__).parents[2] / "examples"
SEED = 11


def play(red, blue="border-soldier", ticks=300, **options):
    match = foray.play(red, blue, seed=SEED, simulation=foray.Simulation(max_ticks=ticks), **options)
    assert not match.record.forfeits, match.record.forfeits[0].detail
    return match


def built(source):
    Path("built.wasm").write_bytes(build_bot(source))
    return "built.wasm"


@pytest.mark.parametrize("name", REFERENCES)
def test_a_reference_bot(name):
    source = reference_source(name)
    assert (
        play(name).replay.moves
        == play(source).replay.moves
        == play(InProcessBot(str(source), "red", SEED)).replay.moves
    )


def test_the_look_ahead_example(write):
    source = EXAMPLES / "look_ahead.py"
    compiled = play(built(source)).replay
    assert compiled.moves == play(source).replay.moves == play(InProcessBot(source, Team.RED, SEED)).replay.moves
    assert compiled.result.winner is Team.RED


def test_the_look_ahead_example_under_fog(write):
    source, fog = EXAMPLES / "look_ahead.py", foray.Rules(fog=True)
    ways = built(source), source, InProcessBot(source, Team.RED, SEED)
    assert len({play(way, ticks=100, rules=fog).replay.moves for way in ways}) == 1


def test_the_plain_example_which_uses_random():
    source = EXAMPLES / "plain_python" / "bot.py"
    sandboxed = play(source, "greedy-raider").replay
    assert sandboxed.moves == play(InProcessBot(source, Team.RED, SEED), "greedy-raider").replay.moves
    assert sandboxed.result.score.red > 0


def test_prints_drawings_and_random_numbers_are_the_same_compiled(write):
    source = write("""
        from foray.sdk import Action, Random, World, draw
        dice = Random(5)
        def tick(world: World) -> Action:
            print("at", world.tick, dice.random(), dice.randint(1, 6), end="")
            draw.label((1, 2), 'a "b"\\n', "red")
            draw.path([(1, 1), (1, 2)])
            draw.tile((3, 3), "url(x)")
            return Action()
    """)
    log = play(source, ticks=2).record.logs.red
    assert log == play(built(source), ticks=2).record.logs.red
    assert [(mark.kind, mark.tiles, mark.text) for mark in log.ticks[1].marks] == [
        ("label", [(1, 2)], 'a "b"\n'),
        ("path", [(1, 1), (1, 2)], ""),
    ]
    assert log.ticks[1].text.startswith("at 1 0.")
    assert "not a valid drawing" in log.ticks[1].text


def test_two_copies_in_process_share_nothing_with_each_other_or_the_host(write):
    write("calls = []", "memory.py")
    source = write("""
        import random, time
        from foray.bots import random as wanderer
        def tick(world):
            import memory
            memory.calls.append(world.tick)
            assert memory.calls == list(range(world.tick + 1))
            assert world.tick <= time.time_ns() / 16_000_000 <= world.tick + 1
            return random.choice("NS"), *wanderer.tick(world)[1:]
    """)
    state = random.getstate()
    copies = [InProcessBot(source, team, SEED) for team in Team]
    assert play(*copies, ticks=40).replay.moves == play(source, source, ticks=40).replay.moves
    assert (sys.modules["random"], random.getstate()) == (random, state)
    assert "memory" not in sys.modules


def test_the_references_stay_within_the_limits_on_the_largest_board():
    largest = foray.Map("largest", foray.MazeParameters(width=256, height=256), SEED)
    play("fuel-probe", "border-soldier", ticks=500, map=largest)
