"""The observations that are worked out from worlds. tests/env compares them with an environment's."""

import msgspec
import numpy as np

import foray
from foray import Rules, Team
from foray.artifacts.native import compiled
from foray.bots import fuel_probe, greedy_raider
from foray.env.compiled.world_encoder import WorldEncoder
from foray.game.observation.centred import CENTRED_SIZE
from foray.game.observation.from_worlds import Observations
from foray.sdk import World

PICTURE = """
R..#..o..B
.b.#.#.#.y
c....a.x.z
"""
NORTH, SOUTH, AHEAD, BEHIND = np.eye(4)


def shown(world):
    observations = Observations(world, Rules(), 100)
    observations.show(world)
    return observations


def centred(world):
    return np.frombuffer(shown(world).centred(), np.float32).reshape(3, CENTRED_SIZE)


def walk(steps, moves):
    return [128 * 3 // (3 + steps) / 128, steps / 64, *moves]


def test_the_centred_observation_measures_walks_through_the_maze():
    world = World.from_text(PICTURE, carrying={"a": 2})
    first, second, _ = centred(world)
    assert first[:13].tolist() == [1, 0, 0, 1, 2 / 8, 0, 1, 0, 0, 0, 0, 1, 1]
    seed, jelly, home, safe_seed, _, safe_home, _, _, abroad = first[20:74].reshape(9, 6).tolist()
    assert (seed, home, abroad) == (walk(3, AHEAD), walk(1, BEHIND), walk(0, [0] * 4))
    assert jelly == [0, 1, 0, 0, 0, 0]
    # The enemy gets to the tile ahead as soon as the ant does, and to the seed sooner.
    assert (safe_seed, safe_home) == ([0, 1, 0, 0, 0, 0], home)
    nearest_enemy, *_, nearest_ally, _ = first[74:134].reshape(5, 12).tolist()
    assert nearest_enemy == [*walk(2, AHEAD), 0, 0, 0, 2 / 16, 0, 0]
    assert nearest_ally == [*walk(5, BEHIND), 0, 0, 0, -4 / 16, -1 / 16, 0]
    assert second[20:26].tolist() == walk(8, SOUTH + AHEAD)
    walls, seeds, enemies = first[134:].reshape(3, 5, 5)
    assert walls.tolist() == [[1, 0, 0, 0, 0], [1, 0, 1, 0, 1], [0] * 5, [1] * 5, [1] * 5]
    assert (np.argwhere(seeds).tolist(), np.argwhere(enemies).tolist()) == ([[0, 3]], [[2, 4]])


def test_immunity_makes_a_walk_safe():
    world = World.from_text(PICTURE, immune_ticks={"a": 4})
    assert centred(world)[0, 38:44].tolist() == walk(3, AHEAD)


def test_the_flat_observation_is_the_planes_and_features_scaled():
    observations = shown(World.from_text("Ra..o.xB"))
    flat, planes = np.frombuffer(observations.flat(), np.float32), np.frombuffer(observations.planes(), np.uint8)
    assert np.array_equal(
        flat[:72].reshape(9, 8) * [[1], [1], [1], [4], [1], [4], [4], [16], [64]], planes.reshape(9, 8)
    )
    assert flat[-16:].tolist() == [1, 0, 0, 0, 0, 0, 0, 1, 0, 0, 1 / 64, 12 / 128, *[-1 / 128] * 3, 3 / 4]


def test_compiled_code_gives_the_same_bytes():
    game, rules = foray.Game(seed=3, rules=Rules(fog=True)), Rules()
    first = memoryview(msgspec.json.encode(game.world(Team.BLUE)))
    plain, native = WorldEncoder(first, rules, 100), compiled(WorldEncoder)(first, rules, 100)
    for tick in range(60):
        game.step(fuel_probe.tick(game.world(Team.RED)), greedy_raider.tick(game.world(Team.BLUE)))
        if tick % 6 == 0:
            for encoder in (plain, native):
                encoder.show(memoryview(msgspec.json.encode(game.world(Team.BLUE))))
            for key in ("observation", "features", "action_mask", "centred", "flat"):
                assert getattr(plain, key)() == getattr(native, key)()
