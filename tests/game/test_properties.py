"""Properties of games played by ants that mostly head for seeds and for home, on small mazes."""

import random

from hypothesis import assume, given, settings
from hypothesis import strategies as st

import foray
from foray import Action, Dir, Team
from foray.formats.replay_reader import parse_replay
from foray.game.fairness import unfit_for_a_match
from foray.match.replaying import world_lines
from foray.typed.json import encode

MIRRORED = {Dir.E: Dir.W, Dir.W: Dir.E}
mazes = st.builds(
    foray.MazeParameters,
    width=st.sampled_from([8, 10, 14]),
    height=st.integers(4, 8),
    seeds_per_half=st.integers(1, 8),
    large_seeds_per_half=st.integers(0, 3),
    jelly_per_half=st.integers(0, 2),
    wall_density_tenths=st.integers(0, 3),
)


@st.composite
def setups(draw, symmetric=None):
    chosen = foray.Map("maze", draw(mazes), draw(st.integers(0, 2**64 - 1)))
    assume(unfit_for_a_match(chosen.layout(chosen.seed)) is None)
    rules = foray.Rules(
        soldier_speed=draw(st.integers(5, 8)),
        light_load=draw(st.integers(0, 3)),
        jelly_immunity_ticks=draw(st.integers(0, 12)),
        jelly_respawn_ticks=draw(st.integers(0, 30)),
        large_seed_drift_ticks=draw(st.integers(0, 9)),
        large_seed_recall_ticks=draw(st.integers(0, 3)),
        large_seed_recall_min_steps=draw(st.integers(0, 2)),
        symmetric=draw(st.booleans()) if symmetric is None else symmetric,
    )
    return chosen, None, rules, foray.Simulation(max_ticks=200)


def raid(world, chance):
    out, back = (Dir.E, Dir.W) if world.team is Team.RED else (Dir.W, Dir.E)
    return Action(*(chance.choice([*Dir, *[back if ant.load > 1 else out] * 2]) for ant in world.my_agents))


def moves(game):
    chance = random.Random(game.setup.rng_seed)
    while game.result is None:
        yield raid(game.world(Team.RED), chance), raid(game.world(Team.BLUE), chance)


def outlook(world):
    """What a team sees, as if it were Red."""

    def tile(x, y):
        return x if world.team is Team.RED else world.board.width - 1 - x, y

    return (
        [(tile(*ant.tile), ant.role, ant.carrying, ant.load, ant.immune_ticks) for ant in world.my_agents],
        [ant.can_move_this_tick for ant in world.my_agents],
        sorted(tile(*seed) for seed in world.seeds),
        sorted((tile(*seed.tile), tile(seed.home_x, seed.home_y), seed.ticks_to_drift) for seed in world.large_seeds),
        sorted(tile(*node.tile) for node in world.jelly),
        world.score.of(world.team),
    )


@settings(max_examples=40)
@given(setups())
def test_seed_value_is_conserved(setup):
    game = foray.Game(*setup)
    worth = game.world(Team.RED).seeds_remaining.red_half
    for red, blue in moves(game):
        game.step(red, blue)
        for team in Team:
            world = game.world(team)
            large_extra = sum(seed.value - 1 for seed in world.large_seeds if seed.half is not team)
            carried = sum(ant.load for ant in world.my_agents)
            assert len(world.enemy_seeds) + large_extra + carried + world.score.of(team) == worth


@settings(max_examples=40)
@given(setups(symmetric=True))
def test_a_mirrored_match_is_mirrored_at_every_tick(setup):
    game, mirror = foray.Game(*setup), foray.Game(*setup)
    for red, blue in moves(game):
        game.step(red, blue)
        mirror.step(*(Action(*(MIRRORED.get(move, move) for move in action)) for action in (blue, red)))
        for team in Team:
            assert outlook(game.world(team)) == outlook(mirror.world(team.other))
    assert mirror.result.winner == (game.result.winner and game.result.winner.other)


@settings(max_examples=40)
@given(setups())
def test_native_agrees_with_cpython_and_the_written_replay_verifies(setup):
    game, worlds, events = foray.Game(*setup), [], []
    for red, blue in moves(game):
        worlds += [encode(game.world(team)) for team in Team]
        events += game.step(red, blue)
    replay = parse_replay(b"".join(game.replay().json_parts()))
    verification = foray.verify(replay)
    assert (verification.result, verification.differences) == (game.result, [])
    assert b"".join(world_lines(replay)).splitlines() == worlds
    assert list(foray.events(replay)) == events
