import pytest
from hypothesis import assume, given, settings
from hypothesis import strategies as st

import foray
from foray.artifacts.bots import REFERENCES, reference_source
from foray.formats.maps import shipped_maps
from foray.game.fairness import unfit_for_a_match
from foray.sandbox.cpython.in_process import InProcessBot
from foray.sdk import Dir, Team, World

SOURCE = reference_source("queen")


def play(opponent, team=Team.RED, ticks=1500, queen="queen", **options):
    sides = (queen, opponent) if team is Team.RED else (opponent, queen)
    match = foray.play(*sides, simulation=foray.Simulation(max_ticks=ticks), **options)
    assert [forfeit.detail for forfeit in match.record.forfeits if forfeit.team is team] == []
    return match


def moves(picture, **state):
    return InProcessBot(SOURCE, Team.RED, 0)(World.from_text(picture, **state))


@pytest.mark.parametrize("opponent", REFERENCES)
def test_it_beats_each_reference_on_little_fuel(opponent):
    games = [(team, play(opponent, team, seed=seed).record) for seed in range(201, 211) for team in Team]
    assert sum(record.verdict.winner is team for team, record in games) >= 19
    assert all(record.fuel.of(team).total < 1_000_000 * record.result.ticks for team, record in games)


@pytest.mark.parametrize("name", shipped_maps())
def test_it_wins_on_each_shipped_map(name):
    assert play("border-soldier", map=name).record.verdict.winner is Team.RED


def test_it_wins_under_fog():
    assert play("fuel-probe", rules=foray.Rules(fog=True)).record.verdict.winner is Team.RED


def test_it_is_the_same_compiled_in_the_sandbox_and_in_process():
    ways = "queen", SOURCE, InProcessBot(SOURCE, Team.BLUE, 11)
    compiled, sandboxed, in_process = (play("fuel-probe", Team.BLUE, 200, way, seed=11).replay.moves for way in ways)
    assert compiled == sandboxed == in_process


@pytest.mark.parametrize(
    "maze",
    [
        foray.MazeParameters(8, 4),
        foray.MazeParameters(8, 256),
        foray.MazeParameters(256, 256),
        foray.MazeParameters(256, 256, 5000, 64, 5000, wall_density_tenths=0),
    ],
)
def test_it_does_not_forfeit_on_the_smallest_and_largest_boards(maze):
    assert play("fuel-probe", ticks=400, map=foray.Map("extreme", maze), seed=3).record.result.ticks > 100


@st.composite
def any_rules(draw):
    resolution = draw(st.integers(1, 12))
    speeds = draw(st.integers(0, resolution)), draw(st.integers(0, 5)), draw(st.integers(1, resolution))
    clocks = [draw(st.sampled_from([1, 5, 60, 1_000_000])) for _ in range(6)]
    return foray.Rules(resolution, *speeds, *clocks, symmetric=draw(st.booleans()), fog=draw(st.booleans()))


@settings(max_examples=60)
@given(any_rules(), st.integers(4, 12), st.integers(4, 12), st.integers(0, 99), st.sampled_from([*REFERENCES, "queen"]))
def test_it_does_not_forfeit_under_any_rules(rules, half_width, height, seed, opponent):
    maze = foray.Map("small", foray.MazeParameters(2 * half_width, height, seeds_per_half=5))
    assume(unfit_for_a_match(maze.layout(seed)) is None)
    play(opponent, Team.BLUE, 300, map=maze, seed=seed, rules=rules)


DEAD_END = """
    ######################
    R...........a....{}...B
    ############.#########
    ############.#########
    ############o#########
"""


def test_a_laden_raider_goes_down_a_dead_end_only_with_time_to_get_out():
    assert moves(DEAD_END.format("."), carrying={"a": 1}).first is Dir.S
    assert moves(DEAD_END.format("x"), carrying={"a": 1}).first is Dir.W


def test_a_heavy_raider_banks():
    assert moves(DEAD_END.format("."), carrying={"a": 4}).first is Dir.W


def test_a_raider_that_is_cut_off_eats_jelly_and_then_attacks():
    assert moves("R.........x.a.*....B", carrying={"a": 2}).first is Dir.E
    assert moves("R......a.xoB", carrying={"a": 2}, immune_ticks={"a": 20}).first is Dir.E


def test_a_guard_cuts_an_intruder_off_and_does_not_trail_it():
    # The intruder is nearer by the south, but its way home lies to the north.
    picture = """
        R..............B
        ##.###.#########
        ##x###.#########
        ##.###a#########
        ##.....#########
    """
    assert moves(picture, carrying={"x": 3}).first is Dir.N


def test_a_guard_steps_away_from_an_immune_intruder():
    assert moves("R.ax......oB", immune_ticks={"x": 5}).first is Dir.W


def test_an_idle_guard_recalls_a_large_seed_that_has_strayed(tmp_path):
    # The other half is bare, so every ant guards, and the enemy stands still.
    (tmp_path / "stray.txt").write_text("O.......\nR......B")
    rules = foray.Rules(large_seed_drift_ticks=30, large_seed_recall_ticks=10)
    with pytest.warns(UserWarning, match="symmetric"):
        match = play(lambda world: foray.Action(), ticks=150, map=tmp_path / "stray.txt", rules=rules)
    assert [event.kind for event in foray.events(match.replay)] == ["recall"]


def test_the_names_that_a_copy_of_the_first_queen_imports_are_still_there(tmp_path):
    (tmp_path / "copy.py").write_text(
        "from foray.bots.danger import HORIZON, PORCH, RULES, Danger, Runner, steps_apart\n"
        "from foray.bots.skirmish import checked\n"
        "from foray.bots.queen import tick\n"
    )
    assert not foray.play(tmp_path / "copy.py", "random", simulation=foray.Simulation(max_ticks=5)).record.forfeits
