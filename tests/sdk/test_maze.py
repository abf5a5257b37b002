from collections import deque

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from foray.sdk import COMPASS, FAR, Board, Dir, Maze, Team, World
from foray.sdk import maze as maze_module

RING = """
    ########
    #R....B#
    #.####.#
    #......#
    ########
"""
WIDTH, HEIGHT = 6, 5
tiles = st.tuples(st.integers(0, WIDTH - 1), st.integers(0, HEIGHT - 1))


@pytest.fixture
def ring():
    return Maze.of(World.from_text(RING))


def search(maze, start, goals, avoid):
    """Breadth-first from the ant: the distance, and the first step of the path that finds a goal first."""
    found = {start: (0, Dir.STOP)}
    waiting = deque([start])
    while waiting:
        tile = waiting.popleft()
        steps, first = found[tile]
        if tile in goals and tile not in avoid:
            return steps, first
        for direction in COMPASS:
            ahead = direction.of(tile)
            if maze.is_floor(ahead) and ahead not in avoid and ahead not in found:
                found[ahead] = steps + 1, first if steps else direction
                waiting.append(ahead)
    return FAR, Dir.STOP


@settings(max_examples=150, derandomize=True, deadline=None)
@given(st.sets(tiles, max_size=12), st.sets(tiles, max_size=3), st.sets(tiles, max_size=4), st.sampled_from(Team))
def test_routes_agree_with_a_search_from_the_ant(walls, goals, avoid, team):
    maze = Maze(Board(WIDTH, HEIGHT, WIDTH // 2, tuple(sorted(walls))))
    home = {tile for tile in maze.tiles() if maze.half(tile) is team}
    for start in maze.tiles():
        for routes, wanted in ((maze.to_nearest(goals, avoid), goals), (maze.to_home(team, avoid), home)):
            assert (routes.distance(start), routes.step(start)) == search(maze, start, wanted, avoid)


def test_a_path_goes_round_what_it_avoids(ring):
    assert ring.to_tile((3, 1)).path((1, 1)) == [(2, 1), (3, 1)]
    assert len(ring.to_nearest([(3, 1)], avoid=[(2, 1)]).path((1, 1))) == 12


@pytest.mark.parametrize("tile", [(0, 0), (-1, 1), (1, 7), (800, 800)])
def test_walls_and_tiles_off_the_board_are_far_from_everything(ring, tile):
    assert ring.distance(tile, (1, 1)) == ring.distance((1, 1), tile) == FAR
    assert ring.to_tile((1, 1)).path(tile) == []
    assert not ring.is_floor(tile)


def test_moves_and_neighbours_come_in_compass_order(ring):
    assert ring.legal_moves((1, 1)) == [Dir.S, Dir.E, Dir.STOP]
    assert ring.neighbours((1, 1)) == [(1, 2), (2, 1)]
    assert ring.border(Team.BLUE) == ((4, 1), (4, 3))


def test_a_match_has_one_maze_and_remembers_a_bounded_number_of_searches(monkeypatch):
    monkeypatch.setattr(maze_module, "MAX_REMEMBERED_CELLS", 2000)
    world = World.from_text(RING)
    first = Maze.of(world).to_tile((1, 1))
    assert Maze.of(world).to_tile((1, 1)) is first
    assert [Maze.of(world).distance((1, 1), (x, 3)) for x in range(1, 7)] == [2, 3, 4, 5, 6, 7]
    assert Maze.of(world).to_tile((1, 1)) is not first
    assert first.distance((6, 3)) == 7


@given(st.sets(tiles), st.sets(tiles, max_size=3), st.sets(tiles, max_size=3), tiles, st.integers(-1, 12))
def test_within_agrees_with_distance_and_leaves_the_search_sound(walls, goals, avoid, start, steps):
    board = Board(WIDTH, HEIGHT, WIDTH // 2, tuple(walls))
    distance = Maze(board).to_nearest(goals, avoid).distance(start)
    routes = Maze(board).to_nearest(goals, avoid)
    assert routes.within(start, steps) == (distance <= steps)
    assert routes.within(start, FAR) == (distance < FAR)
    assert routes.distance(start) == distance


@given(st.sets(tiles, max_size=10), tiles, st.integers(0, 8))
def test_explore_finds_the_shortest_walks_over_the_tiles_allowed(walls, start, most):
    maze = Maze(Board(WIDTH, HEIGHT, WIDTH // 2, tuple(walls - {start})))
    walks = maze.explore(start, lambda tile, steps: steps <= most, lambda walk: False)
    assert {walk.tile for walk in walks} == {tile for tile in maze.tiles() if maze.distance(start, tile) <= most}
    assert [walk.steps for walk in walks] == sorted(walk.steps for walk in walks)
    for tile, steps, move in walks:
        assert (steps, move) == (maze.distance(start, tile), maze.to_tile(tile).step(start))


def test_explore_goes_round_what_is_refused_and_ends_with_the_walk_that_will_do(ring):
    walks = ring.explore((1, 1), lambda tile, steps: tile != (3, 1), lambda walk: walk.tile == (6, 1))
    assert walks[-1] == ((6, 1), 9, Dir.S)
    assert ring.explore((0, 0), lambda tile, steps: True, lambda walk: False) == []


def test_the_plain_way_home_is_never_forgotten(ring, monkeypatch):
    monkeypatch.setattr(maze_module, "MAX_REMEMBERED_CELLS", 1)
    plain, first = ring.to_home(Team.RED), ring.to_tile((1, 1))
    ring.to_tile((2, 1))
    assert ring.to_home(Team.RED) is plain
    assert ring.to_tile((1, 1)) is not first


def test_a_search_is_kept_for_long_once_it_has_been_asked_for_twice():
    maze = Maze(Board(40, 2, 20, ()))
    once, twice = maze.to_nearest([(0, 0)]), maze.to_home(Team.RED, avoid=[(0, 0), (1, 0)])
    assert maze.to_home(Team.RED, avoid=[(1, 0), (0, 0)]) is twice
    for _ in range(2):
        many = [maze.to_nearest([(x, 1)]) for x in range(40)]
    assert all(maze.to_nearest([(x, 1)]) is routes for x, routes in enumerate(many))
    assert maze.to_home(Team.RED, avoid=[(0, 0), (1, 0)]) is twice
    assert maze.to_nearest([(0, 0)]) is not once


@pytest.mark.parametrize("length", [246, 248, 250, 600])
def test_walks_of_any_length_are_exact(length):
    # The way round the wall comes back beside its start, so an avoided tile there has both near and far neighbours.
    maze = Maze(Board(length // 2 + 1, 3, 1, tuple((x, 1) for x in range(1, length // 2))))
    routes, last = maze.to_nearest([(0, 2)], avoid=[(0, 1)]), length // 2
    way = [(x, 0) for x in range(last + 1)] + [(last, 1)] + [(x, 2) for x in range(last, -1, -1)]
    assert routes.path((0, 0)) == way[1:]
    for steps, tile in enumerate(reversed(way)):
        assert (routes.distance(tile), routes.within(tile, steps), routes.within(tile, steps - 1)) == (
            steps,
            True,
            False,
        )
    assert (routes.distance((0, 1)), routes.step((0, 1))) == (1, Dir.S)


def test_a_bot_s_function_may_explore_too(ring):
    def is_near(tile, steps):
        return any(walk.tile == (1, 1) for walk in ring.explore(tile, lambda _, steps: steps <= 1, lambda _: False))

    assert [walk.tile for walk in ring.explore((1, 1), is_near, lambda _: False)] == [(1, 1), (1, 2), (2, 1)]
