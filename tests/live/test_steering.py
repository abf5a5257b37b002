"""Orders, and the moves that follow from them."""

from foray.game.action import Action
from foray.game.basics import Dir
from foray.game.world import World
from foray.live.steering import Steering

ADVICE = Action(Dir.W, Dir.W, Dir.W)


def world(x):
    """Ant 0 is in a corridor that has a turning at x = 3. The tile (6, 1) is sealed off."""
    corridor = "R....#.##."
    return World.from_text("\n".join([f"{corridor[:x]}a{corridor[x + 1 :]}", "###.##.##B"]))


def test_only_the_steered_ant_leaves_the_advice():
    steering = Steering(world(1))
    assert steering.action(ADVICE) == (Dir.STOP, Dir.W, Dir.W)
    steering.head(Dir.E)
    assert steering.action(ADVICE) == (Dir.E, Dir.W, Dir.W)
    steering.choose(2)
    assert steering.action(ADVICE) == (Dir.W, Dir.W, Dir.STOP)
    steering.hand_back()
    assert steering.action(ADVICE) == ADVICE
    steering.head(Dir.E)
    assert steering.action(ADVICE) == (Dir.W, Dir.W, Dir.E)


def test_a_turn_waits_for_a_gap_in_the_wall():
    steering = Steering(world(1))
    steering.head(Dir.E)
    steering.action(ADVICE)
    steering.head(Dir.S)
    for x, move in [(2, Dir.E), (3, Dir.S)]:
        steering.see(world(x))
        assert steering.action(ADVICE).first is move


def test_an_ant_that_was_sent_goes_as_near_as_it_can_and_stays_until_it_is_tagged():
    steering = Steering(world(2))
    steering.send((6, 0))
    steering.choose(1)
    assert steering.routes() == [[(3, 0), (4, 0)], None, None]
    for x, move in [(3, Dir.E), (4, Dir.STOP), (4, Dir.STOP), (1, Dir.W)]:
        steering.see(world(x))
        assert steering.action(ADVICE).first is move
