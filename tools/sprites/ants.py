"""The ants. A soldier has a helmet and jaws, and a raider has feelers. Red is banded, and Blue has one long stripe."""

from collections.abc import Iterator

from PIL import Image, ImageDraw

from foray.viewer.compiled.scene import WALK_POSES
from tools.sprites.pixels import TEAMS, blank, drawn, outlined

SIDE = 18
# Left halves, facing north.
HEADS = {
    "soldier": """
        ......ww.
        .....ww..
        .....ww..
        .....sSSS
        ....sSSww
        ....sSSSS
        ....dssss
        .....dccc
    """,
    "raider": """
        ....ll...
        ......l..
        ......l..
        .......cc
        ......wcl
        ......ccl
        .......dc
        ........d
    """,
}
BODIES = {
    "red": """
        ........d
        .......cl
        .......cc
        ........d
        ......ccc
        .....dwww
        .....dccc
        .....dwww
        ......dcc
        .......dd
    """,
    "blue": """
        ........d
        .......cl
        .......cc
        ........d
        .......cc
        ......ccw
        ......ccw
        ......dcw
        .......dc
        ........d
    """,
}
# Hip, knee and foot of each left leg.
LEGS = (((7, 9), (4, 8), (2, 6)), ((7, 10), (4, 10), (1, 10)), ((7, 11), (4, 12), (2, 15)))
SWINGS = (0, 1, 0, -1)
TURNS = {"N": 0, "W": 90, "S": 180, "E": 270}


def ant_sprites() -> Iterator[tuple[str, Image.Image]]:
    for team in TEAMS:
        for role in HEADS:
            for facing, degrees in TURNS.items():
                for pose in range(WALK_POSES):
                    yield f"{role}-{team}-{facing}-{pose}", _ant(team, role, SWINGS[pose]).rotate(degrees)


def _ant(team: str, role: str, swing: int) -> Image.Image:
    image = blank(SIDE)
    pen = ImageDraw.Draw(image)
    for pair, joints in enumerate(LEGS):
        for side in (1, -1):
            # Ants walk on alternate tripods: the outer legs of one side with the middle leg of the other.
            reach = swing * side * (-1) ** pair
            line = [(x if side == 1 else SIDE - 1 - x, y + reach * joint) for joint, (x, y) in enumerate(joints)]
            pen.line(line, TEAMS[team]["d"])
    image.alpha_composite(drawn(HEADS[role] + BODIES[team], TEAMS[team], mirrored=True))
    return outlined(image)
