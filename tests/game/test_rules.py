"""The rule book: a test for each rule that docs/rules.md names, in both symmetric and classic play.

In a picture, # is a wall, o a seed, O a large seed and * jelly. Red's ants are a, b and c, and Blue's x, y and z. An
ant that is not drawn stands on its nest, R or B. The border runs down the middle.
"""

import re
from pathlib import Path
from textwrap import dedent

import pytest

from foray.game.action import Action
from foray.game.basics import Dir, Role, Team
from foray.game.observer import Observer
from foray.game.outcome import Ending
from foray.game.picture import draw_picture, read_picture
from foray.game.rules import Rules, Simulation
from foray.game.state import NO_LANE, start
from foray.game.tick import play_tick
from foray.game.world import world_of

LETTERS = "abcxyz"


class Position:
    """Every ant starts rested, so it can step on the first tick."""

    def __init__(self, picture, rules, carrying, immune):
        self.state = read_picture(picture).position(rules, carrying, immune)
        self.a, self.b, self.c, self.x, self.y, self.z = self.state.ants
        self.observer = Observer(self.state)

    def play(self, ticks=1, **moves):
        """`a="EEN"` gives ant a its moves, one for each tick."""
        for tick in range(max([ticks, *map(len, moves.values())])):
            chosen = [moves.get(letter, "")[tick : tick + 1].strip(".") or "Stop" for letter in LETTERS]
            play_tick(self.state, Action(*map(Dir, chosen[:3])), Action(*map(Dir, chosen[3:])))
            # An observer that has watched all along must have noticed every change.
            assert world_of(self.observer, Team.RED) == world_of(Observer(self.state), Team.RED)
        return self

    def shows(self, picture):
        assert draw_picture(self.state) == dedent(picture).strip()

    def tile(self, thing):
        return self.state.grid.tile(thing.cell)

    @property
    def seeds(self):
        return set(map(self.state.grid.tile, self.state.seed_cells()))

    @property
    def lanes(self):
        return [self.state.grid.tile(large.lane) for large in self.state.large_seeds]


@pytest.fixture(params=[False, True], ids=["symmetric", "classic"])
def classic(request):
    return request.param


@pytest.fixture
def board(classic):
    def position(picture, carrying=None, immune=None, **constants):
        return Position(picture, Rules(symmetric=not classic, **constants), carrying or {}, immune or {})

    return position


def test_ants_start_on_their_nest(classic):
    state = start(read_picture(".R..B.").layout, Rules(symmetric=not classic), Simulation())
    assert [state.grid.tile(ant.cell) for ant in state.ants] == [(1, 0)] * 3 + [(4, 0)] * 3
    assert {(ant.charge, state.load(ant), ant.immune_ticks) for ant in state.ants} == {(0, 0, 0)}


def test_an_ant_is_a_soldier_at_home_and_a_raider_abroad(board):
    match = board("R.a..B")
    assert match.state.role(match.a) is Role.SOLDIER
    assert match.play(a="E").state.role(match.a) is Role.RAIDER


def test_a_step_costs_charge(board):
    match = board("Ra.....B")
    match.a.charge = 0
    match.play(a="E").shows("ba.....x")
    match.play(a="E").shows("b.a....x")
    assert match.a.charge == 7 + 7 - 8


def test_a_soldier_is_a_little_slow(board):
    match = board("Ra" + "." * 37 + "B")
    match.a.charge = 0
    assert match.play(a="E" * 16).tile(match.a) == (1 + 14, 0)


@pytest.mark.parametrize(("load", "steps"), [(0, 8), (3, 8), (4, 7), (7, 4), (10, 1), (50, 1)])
def test_a_heavy_load_slows_a_raider(board, load, steps):
    match = board("R.........a........B", carrying={"a": load})
    match.a.charge = 0
    assert match.play(a="E" * 8).tile(match.a) == (10 + steps, 0)


def test_a_resting_ant_saves_up_one_step(board):
    match = board("Ra...B")
    assert match.play(ticks=20).a.charge == 8


def test_walls_stop_ants(board):
    board("Ra#..B").play(a="ENS").shows("ba#..x")


def test_teammates_share_tiles(board):
    match = board("Rab....B")
    match.play(a="E", b="W").shows("cba....x")
    match.play(b="E").shows("c.a....x")
    assert match.tile(match.b) == match.tile(match.a)


def test_a_raider_cannot_slip_through_a_soldier(board):
    board("R...ax.B", immune={"a": 9, "x": 9}).play(a="E", x="W").shows("b...ax.y")
    board("R...ax.B").play(a="E", x="W").shows("a....x.y")


def test_enemies_pass_each_other_across_the_border(board):
    board("R..ax..B").play(a="E", x="W").shows("b..xa..y")


def test_a_raider_picks_up_every_seed_on_its_tile(board):
    match = board("R..aO..B")
    match.state.put_seed(match.state.large_seeds[0].cell)
    match.play(a="EE").shows("b....a.x")
    assert (match.a.carrying, match.a.carrying_large, match.state.load(match.a)) == (1, 1, 4)


def test_a_soldier_leaves_seeds_alone(board):
    board("RaoO.....B").play(a="EEE").shows("b.oOa....x")


def test_the_first_raider_gets_the_seed(board):
    match = board("R....boa.B").play(a="W", b="E")
    assert (match.a.carrying, match.b.carrying) == (1, 0)


def test_an_ant_banks_its_load_at_home(board):
    match = board("R....aoO.o.B").play(a="EEW")
    assert match.state.red.score == 0
    match.play(a="W")
    assert (match.state.red.score, match.state.load(match.a)) == (4, 0)


def test_banking_comes_before_tagging(board):
    match = board("R..xa.oB", carrying={"a": 2}, immune={"x": 9}).play(a="W")
    match.shows("a..x..oy")
    assert match.state.red.score == 2


def test_a_raider_dies_when_it_meets_an_enemy(board):
    match = board("R...a.xB").play(a="E", x="W")
    match.shows("a....x.y")
    assert (match.state.red.kills, match.state.blue.kills) == (0, 1)


def test_a_soldier_dies_when_it_meets_an_immune_enemy(board):
    board("R...ax.B", immune={"a": 1}).play(a="E").shows("b....a.x")


def test_an_immune_ant_never_dies(board):
    match = board("R...ax.B", immune={"a": 1, "x": 1}).play(a="E")
    assert match.tile(match.a) == match.tile(match.x) == (5, 0)


def test_every_meeting_is_judged_before_any_ant_falls(board):
    # All three meet on x's tile. The immune a tags x, and x tags b all the same.
    board("R....bxa.B", immune={"a": 5}).play(a="W", b="E").shows("b.....a..x")


def test_a_dead_ant_starts_again_from_its_nest(board):
    match = board(".R..ax.B", carrying={"a": 1}).play(a="E")
    assert (match.tile(match.a), match.a.charge, match.a.carrying) == ((1, 0), 0, 0)


def test_ordinary_seeds_scatter_where_their_carrier_dies(board):
    picture = """
        R.#o...B
        ...x....
        ...a....
    """
    board(picture, carrying={"x": 5}).play(a="N").shows("""
        bo#o...x
        ..oa....
        ..oo....
    """)


def test_seeds_scatter_only_where_an_ant_can_walk(board, classic):
    picture = """
        .#.....B
        ####....
        Rxa.....
    """
    # An ant can walk round to (2, 0) over the border, but nothing leads to (0, 0).
    assert board(picture, carrying={"x": 4}).play(a="W").seeds == {
        (0, 0) if classic else (2, 0),
        (0, 2),
        (1, 2),
        (2, 2),
    }


def test_large_seeds_drop_where_their_carrier_dies(board):
    match = board("R....aO...xB").play(a="EEEE", x="...W")
    match.play(x="E").shows("a........Oxy")
    assert match.state.ticks_to_drift(match.state.large_seeds[0]) == match.state.rules.large_seed_drift_ticks - 2


def test_jelly_makes_a_raider_immune(board):
    match = board("R..a*..B").play(a="EE")
    match.shows("b....a.x")
    assert match.a.immune_ticks == 40 - 2


def test_a_soldier_leaves_jelly_alone(board):
    match = board("Ra*....B").play(a="EE")
    match.shows("b.*a...x")
    assert match.a.immune_ticks == 0


def test_jelly_grows_back(board):
    match = board("R..a*..B", jelly_respawn_ticks=5)
    match.play(a="EW", ticks=4).shows("b..a...x")
    match.play().shows("b..a*..x")


def test_each_large_seed_has_a_lane(board):
    picture = """
        R......B
        OOO.....
        ........
    """
    assert board(picture).lanes == [(3, 1), (3, 0), (3, 2)]


def test_a_large_seed_drifts_to_its_lane(board):
    match = board("RO.....B", large_seed_drift_ticks=3)
    match.play(ticks=2).shows("aO.....x")
    match.play().shows("a.O....x")
    match.play(ticks=30).shows("a..O...x")


def test_a_drifting_seed_tries_north_and_south_first(board):
    picture = """
        R......B
        .O.#....
        ........
    """
    board(picture, large_seed_drift_ticks=1).play().shows("""
        aO.....x
        ...#....
        ........
    """)


def test_a_drifting_seed_waits_for_an_earlier_one(board):
    picture = """
        R###.....B
        OO........
    """
    match = board(picture, large_seed_drift_ticks=5)
    state = match.state
    state.put_large_seed(0, state.grid.cell((2, 1)), ticks_to_drift=5)
    state.put_large_seed(1, state.grid.cell((1, 1)), ticks_to_drift=1)
    assert match.play().tile(state.large_seeds[1]) == (1, 1)
    assert match.play(ticks=5).tile(state.large_seeds[1]) == (2, 1)


def test_a_large_seed_with_no_lane_stays_put(board):
    match = board("O.#R...B", large_seed_drift_ticks=1)
    match.play(ticks=5).shows("O.#a...x")
    assert match.state.large_seeds[0].lane == NO_LANE


def drifted(board, steps):
    """Red's ant a stands on a large seed that has drifted so many steps from its home."""
    match = board("RO.........B", large_seed_recall_ticks=4)
    match.a.cell = match.state.grid.cell((1 + steps, 0))
    match.state.put_large_seed(0, match.a.cell, match.state.rules.large_seed_drift_ticks)
    return match


def test_a_soldier_recalls_a_large_seed_by_standing_on_it(board):
    match = drifted(board, 3)
    match.play(ticks=3).shows("b...a......x")
    match.play().shows("bO..a......x")


def test_a_recall_starts_over_when_the_soldier_leaves(board):
    match = drifted(board, 3)
    match.play(a="...EW..").shows("b...a......x")
    match.play().shows("bO..a......x")


def test_a_large_seed_near_its_home_cannot_be_recalled(board):
    drifted(board, 2).play(ticks=10).play(a="E").shows("b..Oa......x")


def test_immunity_wears_off(board):
    match = board("R...ax.B", immune={"a": 2})
    assert match.play().a.immune_ticks == 1
    match.play(a=".E").shows("a....x.y")


def test_banking_a_whole_half_wins(board):
    match = board("Ro.ao..B").play(a="E")
    assert match.state.result is None
    result = match.play(a="W").state.result
    assert (result.winner, result.ended, result.ticks) == (Team.RED, Ending.SWEPT, 2)


def test_a_half_with_no_seeds_cannot_be_swept(board):
    assert board("R..a...B").play(a="EW").state.result is None


def double_sweep(board, red, blue):
    return board("R..xa..B", carrying={"a": red, "x": blue}).play(a="W", x="E").state.result


def test_a_double_sweep_goes_to_the_higher_score(board, classic):
    assert double_sweep(board, 2, 1).winner is Team.RED
    assert double_sweep(board, 1, 2).winner is (Team.RED if classic else Team.BLUE)


def test_the_higher_score_wins_at_the_time_limit(board):
    match = board("Ro.x...B", carrying={"x": 1})
    match.state.simulation = Simulation(max_ticks=3)
    assert match.play(x="E.").state.result is None
    result = match.play().state.result
    assert (result.winner, result.ended) == (Team.BLUE, Ending.TIME_LIMIT)


def test_a_stalemate_ends_the_match_early(board):
    match = board("Ro.x...B", carrying={"x": 1}, stalemate_ticks=3)
    match.state.blue.score = 1
    assert match.play(2).state.result is None
    result = match.play().state.result
    assert (result.winner, result.ended, result.ticks) == (Team.BLUE, Ending.TIME_LIMIT, 3)
    assert board("Ro....oB").play(50).state.result is None


def test_a_bank_puts_off_a_stalemate(board):
    match = board("Ro.x...B", carrying={"x": 1}, stalemate_ticks=3)
    assert match.play(x="..E..").state.result is None
    assert match.play().state.result.ticks == 6


def test_a_level_score_has_no_winner(board):
    match = board("Ro....oB")
    match.state.simulation = Simulation(max_ticks=1)
    assert match.play().state.result.winner is None


def test_fog_hides_distant_enemies(board):
    world = world_of(board("Ra##..xy...B", fog=True).observer, Team.RED)
    assert ([enemy.id for enemy in world.enemies], [unseen.id for unseen in world.unseen]) == ([0], [1, 2])


def test_a_hidden_enemy_gives_noisy_readings(board):
    match = board("R..................B", fog=True)
    errors = {world_of(match.play().observer, Team.RED).unseen[0].distances[0] - 19 for _ in range(200)}
    assert errors == set(range(-6, 7))


def test_fog_hides_nothing_but_ants(board):
    world = world_of(board("R............o.O.*.B", fog=True).observer, Team.RED)
    assert (world.enemies, world.seeds, [node.tile for node in world.jelly]) == ([], [(13, 0), (15, 0)], [(17, 0)])


def test_classic_ties_are_not_mirrored(board, classic):
    board("R.....ax...B", carrying={"a": 2}).play(a="E").shows("a.....ox...y" if classic else "a......xo..y")

    choosing = board("R.....OO.B")
    assert choosing.tile(choosing.state.large_seeds[0]) == ((6, 0) if classic else (7, 0))

    # The walks to the lane round either end of the wall are equally long.
    picture = """
        R.....#.O..B
        ......#.#.##
        ......#...##
        ......##.###
        .........###
    """
    drifting = board(picture, large_seed_drift_ticks=1).play()
    assert drifting.tile(drifting.state.large_seeds[0]) == ((9, 0) if classic else (7, 0))


def test_classic_play_judges_only_the_first_swap(board, classic):
    match = board("R.abx......B")
    match.a.cell = match.b.cell
    # a and b both try to trade places with x. In classic play x is stopped by a, and so b walks on to x's tile.
    match.play(a="E", b="E", x="W").shows("c..ab......x" if classic else "c..a.......x")


def test_classic_seeds_scatter_into_pockets(board, classic):
    board(".#Rxa......B", carrying={"x": 5}).play(a="W").shows("o#baoo.....x" if classic else ".#baoo.....x")


def test_any_large_seed_blocks_a_classic_drift(board, classic):
    picture = """
        R##....B
        ..O.....
        ..O#....
    """
    match = board(picture, large_seed_drift_ticks=1).play(ticks=9)
    assert [match.tile(large) for large in match.state.large_seeds] == [(3, 1), (2, 1) if classic else (3, 0)]


def test_red_wins_a_classic_double_sweep(board, classic):
    assert double_sweep(board, 1, 1).winner is (Team.RED if classic else None)


def test_every_rule_in_the_manual_has_a_test_of_its_name():
    page = (Path(__file__).parents[2] / "docs" / "rules.md").read_text("utf-8")
    rules = {"test_" + name.lower().replace(" ", "_") for name in re.findall(r"(?m)^- \*\*(.+?)\.\*\*", page)}
    tests = {name for name in globals() if name.startswith("test_")}
    assert rules == tests - {"test_every_rule_in_the_manual_has_a_test_of_its_name"}
