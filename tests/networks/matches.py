"""Checks a built entry's moves against ONNX Runtime's scores."""

import numpy as np
import wasmtime
from click.testing import CliRunner

import foray
from foray import Team
from foray.artifacts.native import compiled
from foray.cli import main
from foray.env.compiled.world_encoder import WorldEncoder
from foray.game.observation.moves import MIRRORED_MOVES, MOVES
from foray.game.observation.shapes import key_shapes
from foray.match.replaying import turns
from tests.networks.graphs import KEY_TYPES, session

ROUNDING = 1e-4


def built(network, *options):
    """The entry that `foray build` makes, which must have no imports."""
    result = CliRunner().invoke(main, ["build", str(network), *options])
    assert result.exit_code == 0, result.output
    bot = network.with_suffix(".wasm")
    assert wasmtime.Module(wasmtime.Engine(), bot.read_bytes()).imports == []
    return bot


def played(bot, team, opponent="greedy-raider", **settings):
    match = foray.play(*((bot, opponent) if team is Team.RED else (opponent, bot)), **settings)
    assert not match.record.forfeits, match.record.forfeits
    return match


def scored_turns(network, match, team, max_ticks=37_500):
    """For each tick, the scores and the numbers of the moves made. A move that is not allowed has minus infinity."""
    oracle, encoder, layout = session(network), None, match.replay.setup.layout
    shapes, moves = key_shapes(layout.width, layout.height), MOVES if team is Team.RED else MIRRORED_MOVES

    def array(key):
        return np.frombuffer(getattr(encoder, key)(), KEY_TYPES.get(key, np.float32)).reshape(1, *shapes[key])

    for world, action in turns(match.replay, team):
        encoder = encoder or compiled(WorldEncoder)(memoryview(world), foray.Rules(), max_ticks)
        encoder.show(memoryview(world))
        inputs = {each.name: array(each.name) for each in oracle.get_inputs()}
        inputs |= {each.name: inputs[each.name].astype("f") for each in oracle.get_inputs() if "float" in each.type}
        scores = next(output for output in oracle.run(None, inputs) if output.size == 15).reshape(3, 5)
        yield np.where(array("action_mask")[0], scores, -np.inf), [moves.index(move) for move in action]


def assert_plays_its_best(network, match, team, max_ticks=37_500):
    """It returns how often each move was made."""
    made = []
    for tick, (scores, moves) in enumerate(scored_turns(network, match, team, max_ticks)):
        assert (scores[range(3), moves] >= scores.max(axis=1) - ROUNDING).all(), (tick, scores, moves)
        made += moves
    assert len(made) == 3 * match.replay.ticks
    return np.bincount(made, minlength=5)
