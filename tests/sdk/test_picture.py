import pytest

from foray.errors import ForayError
from foray.game.picture import draw_picture, read_picture
from foray.sdk import Role, Rules, Team, World

ROWS = ["########", "#Rbx.aB#", "#c*oOyz#", "########"]
PICTURE = "\n".join(ROWS)


def test_a_world_holds_what_is_drawn():
    world = World.from_text(PICTURE, carrying={"a": 2}, immune_ticks={"x": 9})
    assert [(ant.tile, ant.role, ant.load) for ant in world.my_agents] == [
        ((5, 1), Role.RAIDER, 2),
        ((2, 1), Role.SOLDIER, 0),
        ((1, 2), Role.SOLDIER, 0),
    ]
    assert world.enemies[0].immune_ticks == 9
    assert (world.seeds, world.enemy_seeds) == ([(3, 2), (4, 2)], [(4, 2)])
    assert (world.seeds_remaining.red_half, world.seeds_remaining.blue_half) == (1, 5)
    assert [node.tile for node in world.jelly] == [(2, 2)]
    assert World.from_text(PICTURE, team=Team.BLUE).my_agents[0].tile == (3, 1)


def test_ants_that_are_not_drawn_stand_on_a_nest_which_need_not_be_drawn_either():
    world = World.from_text("......\n...a.B\n......")
    assert [ant.tile for ant in world.my_agents + world.enemies] == [(3, 1), (1, 1), (1, 1), (5, 1), (5, 1), (5, 1)]


def test_drawing_a_position_gives_its_picture_back_however_it_was_saved():
    saved = "\r\n" + "".join(f"\t{row} \r\n" for row in ROWS) + "\r\n"
    assert draw_picture(read_picture(saved).position(Rules(), {}, {})) == PICTURE


@pytest.mark.parametrize(
    ("picture", "complaint"),
    [
        (" \n", "empty"),
        ("....\n..", "row 1 of the picture is 2 tiles wide"),
        ("...", "even width"),
        (".?", r"'\?' at \(1, 0\) is not in the legend"),
        ("aa", "drawn twice"),
        ("." * 258, "at most 256 x 256"),
    ],
)
def test_a_bad_picture_is_refused(picture, complaint):
    with pytest.raises(ForayError, match=complaint):
        World.from_text(picture)


def test_only_an_ant_can_carry():
    with pytest.raises(ForayError, match="'q' is not an ant"):
        World.from_text(PICTURE, carrying={"q": 1})
