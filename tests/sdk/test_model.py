import pytest

from foray.bots import border_soldier, fuel_probe
from foray.game.generator import MazeParameters, generate
from foray.game.observer import Observer
from foray.game.rules import Simulation
from foray.game.state import start
from foray.game.tick import play_tick
from foray.game.world import world_of
from foray.sdk import Action, Dir, Model, Rules, Team, Tracker, World

HURRIED = Rules(jelly_respawn_ticks=30, large_seed_drift_ticks=7, large_seed_recall_ticks=2, light_load=1)


def match(seed, rules, team):
    """Each tick's world, the team's moves, the other's, and the world that follows."""
    state = start(generate(MazeParameters(), seed), rules, Simulation(max_ticks=400))
    observer = Observer(state)
    while state.result is None:
        world = world_of(observer, team)
        mine, theirs = fuel_probe.tick(world), border_soldier.tick(world_of(observer, team.other))
        play_tick(state, *((mine, theirs) if team is Team.RED else (theirs, mine)))
        yield world, mine, theirs, world_of(observer, team)


@pytest.mark.parametrize("team", Team)
@pytest.mark.parametrize(("seed", "rules"), [(0xC0FFEE, Rules()), (1, Rules(symmetric=False)), (2, HURRIED)])
def test_a_tracked_game_foretells_the_next_world(seed, rules, team):
    tracker = Tracker(rules, max_ticks=400)
    for world, mine, theirs, following in match(seed, rules, team):
        model = tracker.update(world)
        model.step(mine, theirs)
        assert model.world(team) == following
    assert model.over


def test_a_game_from_any_one_world_or_after_missed_ticks_shows_that_world():
    tracker = Tracker(HURRIED)
    for world, *_ in match(2, HURRIED, Team.BLUE):
        assert Model.of(world, HURRIED).world(Team.BLUE) == world
        if world.tick % 9 == 5:
            assert tracker.update(world).world(Team.BLUE) == world


def test_copies_go_their_own_ways():
    model = Model.of(World.from_text(".R..Oa.B"))
    laden = model.after(Action(Dir.W))
    before = laden.world(Team.RED)
    home = laden.after(Action(Dir.W))
    assert (model.lead, laden.lead, home.lead, home.over) == (0, 0, 3, True)
    assert laden.world(Team.RED) == before
    assert laden.after(Action(Dir.E), Action(Dir.W)).after(Action(), Action(Dir.W)).agents(Team.RED)[0].tile == (1, 0)
    assert home.after(Action()).tick == home.tick == 2


def test_a_large_seed_that_was_picked_up_unseen_is_dropped_when_its_carrier_is_tagged():
    laden = Model.of(World.from_text("R...aOxB")).after(Action(Dir.E))
    tagged = Model.of(laden.world(Team.RED)).after(Action(), Action(Dir.W))
    assert [seed.tile for seed in tagged.world(Team.RED).large_seeds] == [(5, 0)]


def test_a_model_shows_charges_nests_seeds_and_jelly_clocks():
    model = Model.of(World.from_text("R..a*O.B", carrying={"a": 1}))
    ant, _, _ = model.ants(Team.RED)
    assert model.jelly_clocks() == {(4, 0): 0}
    assert [model.load_on(tile) for tile in [(5, 0), (6, 0), (-4, 9)]] == [3, 0, 0]
    assert Model.of(World.from_text("..R..B..")).nest(Team.RED) == (2, 0)
    model.step(Action(Dir.E))
    model.step(Action(Dir.E))
    assert (ant.tile, ant.role, ant.load, ant.immune_ticks, ant.charge) == ((5, 0), "raider", 4, 38, 7)
    assert model.jelly_clocks() == {(4, 0): 1198} and model.load_on((5, 0)) == 0
    for shown, agent in zip(model.ants(Team.RED), model.agents(Team.RED), strict=True):
        names = ("id", "tile", "role", "carrying", "carrying_large", "load", "immune_ticks", "can_move_this_tick")
        assert [getattr(shown, name) for name in names] == [getattr(agent, name) for name in names]


def test_a_model_refuses_rules_that_no_match_can_have():
    with pytest.raises(ValueError, match="soldier_speed must be from 0 to 8, not 9"):
        Model.of(World.from_text("R..a..oB"), Rules(soldier_speed=9))
