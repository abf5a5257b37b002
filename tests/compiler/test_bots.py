"""What the wrapper around a bot accepts."""

import pytest

import foray
from foray.artifacts.bot_build import build_artifact
from foray.compiler import BuildError

MIXED_ANTS = """
from foray.sdk import Action, Dir, Enemy, World

class Raid:
    def move(self) -> Dir: return Dir.E

class Guard:
    def move(self) -> Dir: return Dir.W

def job(number: int) -> Raid | Guard:
    return Raid() if number % 2 else Guard()

def row(ant: Enemy) -> int:
    return ant.tile[1]

def tick(world: World) -> Action:
    rows = [row(ant) for ant in world.my_agents + world.enemies if ant.tile]
    print(rows, row(world.my_agents[0]))
    return Action(*(job(number + world.tick // 5).move() for number in rows[:3]))
"""


def test_a_bot_may_mix_classes_that_its_annotations_keep_apart(tmp_path):
    source, module = tmp_path / "mixed.py", tmp_path / "mixed.wasm"
    source.write_text(MIXED_ANTS)
    module.write_bytes(build_artifact(source, profile=False).data)
    plain, compiled = (foray.play(bot, "random", simulation=foray.Simulation(max_ticks=20)) for bot in (source, module))
    assert not plain.record.forfeits and not compiled.record.forfeits
    assert compiled.replay.moves == plain.replay.moves


@pytest.mark.parametrize("text", ["def tick(): pass", "def tick(world): return 1", "def tick(world): pass"])
def test_a_wrong_tick_is_refused_at_its_own_line(tmp_path, text):
    (tmp_path / "bot.py").write_text(f"\n{text}")
    with pytest.raises(BuildError, match=r"bot.py:2:1: `tick` must take the world and return an Action"):
        build_artifact(tmp_path / "bot.py", profile=False)


def test_a_tick_from_a_missing_module_blames_only_the_import(tmp_path):
    (tmp_path / "bot.py").write_text("from brain import tick\n")
    with pytest.raises(BuildError, match=r"^bot.py:1:1: cannot import `brain`") as caught:
        build_artifact(tmp_path / "bot.py", profile=False)
    assert "must take" not in str(caught.value)


INHERITED = """
from foray.sdk import Action

class Base:
    def setup(self, world): self.ready = eval("1")
    def tick(self, world): return Action()

class Bot(Base):
    pass
"""


def test_a_class_plays_with_the_methods_that_it_inherits(tmp_path):
    (tmp_path / "bot.py").write_text(INHERITED)
    with pytest.raises(BuildError, match=r"bot.py:5:.*`eval`"):
        build_artifact(tmp_path / "bot.py", profile=False)


ANY_THREE_MOVES = """
import random
from foray.sdk import Action, Dir

def tick(world):
    if world.tick == 0: return Action(Dir.N)
    if world.tick == 1: return Dir.N, "S", "Stop"
    if world.tick == 2: return (Dir.E for ant in world.my_agents)
    if world.tick == 9: return WRONG
    return [random.choice(["N", "S", "E", "W"]) for ant in world.my_agents]
"""


@pytest.mark.parametrize(("wrong", "said"), [("['N', 'S']", "gave 2 moves"), ("['N', 'S', 'up']", "the move 'up'")])
def test_tick_may_return_any_three_moves_and_nothing_else(tmp_path, wrong, said):
    source, module = tmp_path / "bot.py", tmp_path / "bot.wasm"
    source.write_text(ANY_THREE_MOVES.replace("WRONG", wrong))
    module.write_bytes(build_artifact(source, profile=False).data)
    plain, compiled = (foray.play(bot, "random") for bot in (source, module))
    assert compiled.replay.moves == plain.replay.moves and compiled.replay.ticks == 9
    assert said in compiled.record.forfeits[0].detail
