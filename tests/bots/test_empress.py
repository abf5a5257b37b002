"""Empress in whole matches, and its parts on small boards."""

from itertools import product
from unittest.mock import patch

import pytest

import foray
from foray.bots.empress import Bot
from foray.bots.planning.duel import Duel, Walker, _meet
from foray.bots.planning.position import Position
from foray.formats.maps import Map, shipped_maps
from foray.game.generator import MazeParameters
from foray.sdk import COMPASS, Action, Dir, Maze, Model, Team, Tracker, World
from foray.typed.host import USUAL_FUEL, host


def play(opponent, team=Team.RED, ticks=600, **options):
    sides = ("empress", opponent) if team is Team.RED else (opponent, "empress")
    record = foray.play(*sides, simulation=foray.Simulation(max_ticks=ticks), **options).record
    assert [forfeit.detail for forfeit in record.forfeits if forfeit.team is team] == []
    return record


def first_move(picture, **state):
    """Outside the sandbox fuel is estimated from the clock, so here it never runs low."""
    world = World.from_text(picture, **state)
    with patch.object(host, "fuel_left", lambda: USUAL_FUEL):
        return Bot(world).tick(world).first


@pytest.mark.parametrize("fog", [False, True])
def test_it_beats_queen(fog):
    rules = foray.Rules(fog=fog, stalemate_ticks=1500)
    games = [(team, play("queen", team, 5000, seed=seed, rules=rules)) for seed in (1, 2, 3) for team in Team]
    assert sum(record.verdict.winner is team for team, record in games) >= 5


@pytest.mark.parametrize("name", shipped_maps())
def test_it_wins_on_each_shipped_map(name):
    assert play("border-soldier", ticks=1000, map=name).verdict.winner is Team.RED


@pytest.mark.parametrize("fuel", [150_000, 400_000, 2_000_000, 4_000_000])
@pytest.mark.parametrize("fog", [False, True])
def test_it_keeps_within_a_low_limit(fuel, fog):
    record = play("greedy-raider", ticks=300, limits=foray.Limits(fuel_per_tick=fuel), rules=foray.Rules(fog=fog))
    assert fuel < 2_000_000 or fog or record.verdict.winner is Team.RED


@pytest.mark.parametrize("maze", [(8, 4, 2, 1, 1, 0), (8, 256, 40, 4, 4, 2), (256, 256, 2000, 64, 500, 1)])
def test_it_does_not_forfeit_on_the_smallest_and_largest_boards(maze):
    play("greedy-raider", ticks=220, map=Map("odd", MazeParameters(*maze)), rules=foray.Rules(fog=True))


@pytest.mark.parametrize(
    "rules",
    [
        {"move_resolution": 1, "soldier_speed": 0, "light_load": 0},
        {"move_resolution": 1000, "soldier_speed": 999, "large_seed_value": 1_000_000},
        {"jelly_immunity_ticks": 4_000_000_000, "jelly_respawn_ticks": 0, "large_seed_drift_ticks": 0, "fog": True},
        {"move_resolution": 4, "soldier_speed": 4, "jelly_immunity_ticks": 0, "symmetric": False},
    ],
)
def test_it_does_not_forfeit_under_other_rules(rules):
    play("fuel-probe", ticks=300, rules=foray.Rules(**rules))


def test_a_marker_keeps_level_with_its_enemy():
    picture = """
        o..by...
        *.......
        o..a....
        o...x...
        o..cz...
    """
    assert first_move(picture) is Dir.S


def test_a_laden_raider_goes_down_a_dead_end_only_with_time_to_get_out():
    picture = """
        R..............a..{}
        ###############.############
        ###############o############
    """
    assert first_move(picture.format(".........B"), carrying={"a": 1}) is Dir.S
    assert first_move(picture.format("B........."), carrying={"a": 1}) is Dir.W


def test_a_keeper_holds_the_last_seed_against_three_raiders():
    picture = """
        R.o..a.......o.B
        ................
        ......xyz.....bc
    """
    model = Model.of(World.from_text(picture))
    bot = Bot(model.world(Team.RED))
    for _ in range(30):
        world = model.world(Team.RED)
        with patch.object(host, "fuel_left", lambda: USUAL_FUEL):
            move = bot.tick(world).first
        to_seed = Maze.of(world).to_tile((2, 0))
        model.step(Action(move), Action(*(to_seed.step(enemy.tile) for enemy in world.enemies)))
        assert model.score.blue == 0 and all(enemy.load == 0 for enemy in model.ants(Team.BLUE))
    assert model.kills.red >= 3


def model_and_duel(world, charge):
    """Red's ant 0 raids, and every ant has this charge."""
    model = Model.of(world)
    with patch.object(host, "fuel_left", lambda: USUAL_FUEL):
        bot = Bot(world)
        position = Position(world, Tracker(), bot.atlas, bot.budget)
    for ant in (*model.state.ants, *position.ants, *position.enemies):
        ant.charge = charge
    return model, Duel(position, position.ants[0], position.enemies[:2])


@pytest.mark.parametrize("load", [0, 5])
@pytest.mark.parametrize("charge", range(9))
def test_a_duel_moves_its_ants_as_the_rules_do(load, charge):
    world = World.from_text(
        """
        R......#...B
        .......a.x..
    """,
        carrying={"a": load},
    )
    model, duel = model_and_duel(world, charge)
    for team in Team:
        moves = [(Action(move), Action())[:: 1 if team is Team.RED else -1] for move in (*COMPASS, Dir.STOP)]
        ants = [model.after(*both).state.colony(team).ants[0] for both in moves]
        assert set(duel._moves(duel.scene, team is Team.RED)) == {Walker(ant.cell, ant.charge) for ant in ants}


@pytest.mark.parametrize("charge", range(9))
def test_a_duels_chaser_runs_at_the_raider_as_the_rules_let_it(charge):
    model, duel = model_and_duel(World.from_text("R......a.y.x.B"), charge)
    chaser = model.after(Action(), Action(second=Dir.W)).state.blue.ants[1]
    with patch.object(host, "fuel_left", lambda: USUAL_FUEL):
        assert duel._chase(duel.scene) == Walker(chaser.cell, chaser.charge)


@pytest.mark.parametrize("rows", [("ax.", "..."), ("a.x", "..."), ("a..", ".x."), ("a..", "x..")])
def test_a_duel_sees_a_tag_just_when_the_rules_do(rows):
    model, duel = model_and_duel(World.from_text("R........{}...B\n.........{}....".format(*rows)), 8)
    scene, beside, seen = duel.scene, model.state.grid.beside, set()

    def moved(walker, move):
        cell = beside(walker.cell, move)
        return Walker(cell if model.state.grid.floor[cell] else walker.cell, 0)

    for raid, guard in product(Dir, repeat=2):
        is_tagged = model.after(Action(raid), Action(guard)).kills.blue == 1
        assert _meet(scene.raider, moved(scene.raider, raid), scene.soldier, moved(scene.soldier, guard)) == is_tagged
        seen.add(is_tagged)
    assert seen == {True, False}
