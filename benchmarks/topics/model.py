"""The fuel of the forward model in a compiled bot. No figure is a timing."""

from collections.abc import Iterator
from pathlib import Path

import foray
from benchmarks.timing import Row
from foray.loading.bot_code import read_code
from foray.loading.bot_spec import BotSpec

TRIES = 20
# On each tick it tries TRIES random moves from the real position. The moves are drawn whether or not they are played,
# so that two runs differ by the work on the model alone.
SEARCHER = """
from foray.bots import greedy_raider
from foray.sdk import COMPASS, Action, Model, Random, Team, Tracker, World

STEPS = 0
BRANCHES = 0
tracker, dice, total = Tracker(), Random(1), 0

def wander() -> Action:
    return Action(dice.choice(COMPASS), dice.choice(COMPASS), dice.choice(COMPASS))

def read(model: Model, team: Team) -> int:
    mixed = 0
    for ant in model.ants(team):
        x, y = ant.tile
        mixed ^= x ^ y ^ ant.load ^ ant.immune_ticks ^ ant.charge
    return mixed

def tick(world: World) -> Action:
    global total
    model = tracker.update(world)
    moves = [(wander(), wander()) for _ in range(20)]
    for mine, theirs in moves[:STEPS]:
        model.step(mine, theirs)
    for mine, theirs in moves[:BRANCHES]:
        branch = model.after(mine, theirs)
        total ^= read(branch, Team.RED) ^ read(branch, Team.BLUE)
    return Action() if total < 0 else greedy_raider.tick(world)
"""


def measure(folder: Path) -> Iterator[Row]:
    source, built = folder / "searcher.py", folder / "searcher.wasm"
    source.write_text(SEARCHER)

    def fuel(**constants: str) -> float:
        built.write_bytes(read_code(BotSpec(source, constants), compile=True))
        record = foray.play(built, "random", rules=foray.Rules(symmetric=False)).record
        assert not record.forfeits, record.forfeits
        return record.fuel.red.total / record.result.ticks

    idle = fuel()
    yield Row("a step", (fuel(STEPS=str(TRIES)) - idle) / TRIES, "fuel", 2000)
    yield Row("a branch, with a read of all six ants", (fuel(BRANCHES=str(TRIES)) - idle) / TRIES, "fuel", 3500)
