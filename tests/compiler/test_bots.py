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
