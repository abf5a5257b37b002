"""Seeds, jelly, digits, and the marks that events leave."""

import math
from collections.abc import Iterator

from PIL import Image, ImageDraw, ImageOps

from foray.viewer.compiled.scene import BURST_POSES
from tools.sprites.pixels import COMMON, INK, TEAMS, WHITE, blank, drawn, outlined

SEED = """
    ....Yy
    ..YYyy
    .YYyyb
    .Yyyyb
    yyyyb.
    ybbb..
"""
LARGE_SEED = """
    ......gGG...
    .....gGGg...
    .....g......
    ...bbbbbb...
    .bbybybybbb.
    bbbbbbbbbbbb
    .YYYyyyyyyb.
    .YwYyyyyyyb.
    .YYyyyyyyyb.
    ..Yyyyyyyb..
    ...yyyybb...
    .....yb.....
"""
CARGO = """
    ..Yy..
    .YYyy.
    YYyyyb
    Yyyyyb
    .yybb.
    ..bb..
"""
LARGE_CARGO = """
    ....gG..
    ..bbbb..
    bbybybbb
    bbbbbbbb
    .YwYyyb.
    .YYyyyb.
    ..yyyb..
    ...yb...
"""
JELLY = """
    ....jjjj....
    ..jjJJjjjj..
    .jJwwJjjjjp.
    .jJwJjjjjjp.
    jjJJjjjjjjpp
    jjjjjjjjJjpp
    jjjjjjjjjppp
    pjjjjjjppppp
    .pppppppppp.
    ...pp..ppp..
"""
SPENT_JELLY = """
    ............
    ............
    ............
    ...qq..qq...
    .q........q.
    q..........q
    q....pp....q
    .q........q.
    ...qq..qq...
    ............
"""
DIGITS = {
    "0": "ccc c.c c.c c.c ccc",
    "1": ".c. cc. .c. .c. ccc",
    "2": "ccc ..c ccc c.. ccc",
    "3": "ccc ..c .cc ..c ccc",
    "4": "c.c c.c ccc ..c ..c",
    "5": "ccc c.. ccc ..c ccc",
    "6": "ccc c.. ccc c.c ccc",
    "7": "ccc ..c ..c .c. .c.",
    "8": "ccc c.c ccc c.c ccc",
    "9": "ccc c.c ccc ..c ccc",
    "+": "... .c. ccc .c. ...",
}
DIGIT_STYLES = {"load": (INK, COMMON["Y"])} | {team: (WHITE, colours["d"]) for team, colours in TEAMS.items()}
# The colour of each burst, and its number of rays.
BURSTS = {"tag": (WHITE, 8), "jelly": (COMMON["J"], 6), "recall": (COMMON["G"], 4)}
EFFECT_SIDE = 26


def thing_sprites() -> Iterator[tuple[str, Image.Image]]:
    solids = {"seed": SEED, "large-seed": LARGE_SEED, "cargo": CARGO, "cargo-large": LARGE_CARGO, "jelly": JELLY}
    for name, art in solids.items():
        yield name, outlined(drawn(art))
    yield "jelly-spent", drawn(SPENT_JELLY)
    yield "aura", _aura()
    eastward = blank(22, 8)
    eastward.alpha_composite(outlined(drawn("Y.. YY. YYY YYY YY. Y..")), (17, 0))
    yield "drift-red", eastward
    yield "drift-blue", ImageOps.mirror(eastward)
    for style, (ink, paper) in DIGIT_STYLES.items():
        for digit, art in DIGITS.items():
            plate = Image.new("RGBA", (5, 7), paper)
            plate.alpha_composite(drawn(art, {"c": ink}), (1, 1))
            yield f"digit-{style}-{digit}", plate
    for kind, (colour, rays) in BURSTS.items():
        for pose in range(BURST_POSES):
            yield f"burst-{kind}-{pose}", _burst(colour, rays, pose)


def _polar(radius: float, turns: float) -> tuple[int, int]:
    middle, angle = (EFFECT_SIDE - 1) / 2, turns * math.tau
    return round(middle + radius * math.cos(angle)), round(middle + radius * math.sin(angle))


def _aura() -> Image.Image:
    image = blank(EFFECT_SIDE)
    star = [_polar(12.4 if point % 2 else 9, (point + 0.01) / 24) for point in range(24)]
    ImageDraw.Draw(image).polygon(star, "#4d2178", COMMON["J"])
    return image


def _burst(colour: str, rays: int, pose: int) -> Image.Image:
    image = blank(EFFECT_SIDE)
    for ray in range(rays):
        turns = (ray + 0.01) / rays
        ImageDraw.Draw(image).line([_polar(3 + 4 * pose, turns), _polar(8 + 2 * pose, turns)], colour, 1 if pose else 2)
    return image
