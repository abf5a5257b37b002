from array import array
from concurrent.futures import ThreadPoolExecutor

import pytest

from foray.artifacts.native import compiled
from foray.formats.setup import new_setup
from foray.game.basics import Team
from foray.game.playback import Playback

MOVES = b"NNEWSW" * 40


def playback(make=compiled):
    setup = new_setup()
    return make(Playback)(setup.layout, setup.rules, simulation=setup.simulation)


def world_after(moves, make=compiled):
    game = playback(make)
    game.play(moves)
    return game.world(team=Team.BLUE)


@pytest.mark.parametrize("buffer", [bytes, bytearray, memoryview, lambda data: array("B", data)])
def test_any_buffer_is_borrowed(buffer):
    assert world_after(buffer(MOVES)) == world_after(MOVES, make=lambda cls: cls)


def test_an_error_is_the_same_exception_with_its_line_and_the_instance_lives_on():
    game = playback()
    with pytest.raises(IndexError, match=r"foray/game/packed_moves\.py:\d+"):
        game.play(b"NNE")
    game.play(MOVES)
    assert game.world(Team.BLUE) == world_after(MOVES)


def test_instances_in_threads_share_nothing():
    logs = [MOVES[shift:] * 100 + MOVES[:shift] * 100 for shift in range(8)]
    with ThreadPoolExecutor(4) as pool:
        assert list(pool.map(world_after, logs)) == list(map(world_after, logs))
