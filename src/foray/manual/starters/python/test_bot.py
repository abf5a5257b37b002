"""Positions as pictures: # wall, . floor, o seed, a b c Red's ants, x y z Blue's, R B the nests."""

from bot import tick

from foray.sdk import Dir, World

CORRIDOR = """
    ############
    #R.....a.oB#
    ############
"""


def test_an_empty_ant_goes_for_the_seed():
    assert tick(World.from_text(CORRIDOR)).first is Dir.E


def test_a_full_ant_goes_home():
    assert tick(World.from_text(CORRIDOR, carrying={"a": 3})).first is Dir.W
