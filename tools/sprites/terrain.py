"""Floors, walls, nests and the border: clay on Red's half and slate on Blue's."""

from collections.abc import Iterator
from itertools import product
from random import Random

from PIL import Image, ImageColor, ImageDraw

from foray.viewer.compiled.scene import AROUND, FLOOR_VARIANTS, TILE_PIXELS, wall_shape
from tools.sprites.pixels import INK, TEAMS, blank, drawn, outlined

EARTH = {
    "red": {
        "floor": "#261a1e",
        "grit": "#35242a",
        "face": "#47292a",
        "top": "#74483b",
        "rim": "#9d6a4e",
        "fleck": "#653d35",
    },
    "blue": {
        "floor": "#181d2c",
        "grit": "#222a3e",
        "face": "#28324d",
        "top": "#435473",
        "rim": "#677da0",
        "fleck": "#394866",
    },
}
LAST = TILE_PIXELS - 1
FACE_PIXELS = 3
TUFTS = {
    0: ".G..G. .g.Gg. ggGgg. .gggg.",
    3: ".rr... rrrr.. ffff.r .....f",
}
NEST = """
    ......ddd
    ....ddccc
    ...dcclll
    ..dcclccc
    .dcclcddd
    .dclcdooo
    dcclcoooo
    dclcdoooo
    dclcdoooo
    dclcdoooo
    dcclcoooo
    dccccdooo
    .dcccclll
    .ddcccccc
    ..ddccccc
    ...dddccc
    ....ddddd
    ......ddd
"""


def terrain_sprites() -> Iterator[tuple[str, Image.Image]]:
    shapes = sorted({wall_shape(list(walls)) for walls in product((False, True), repeat=len(AROUND))})
    for half, earth in EARTH.items():
        for shape in shapes:
            yield f"wall-{half}-{shape}", _wall(earth, shape)
        for variant in range(FLOOR_VARIANTS):
            yield f"floor-{half}-{variant}", _floor(earth, variant)
            yield f"moss-{half}-{variant}", _moss(earth, variant)
        dimmed = {"l": TEAMS[half]["d"], "c": earth["rim"], "d": earth["top"]}
        yield f"nest-{half}", outlined(drawn(NEST, dimmed, mirrored=True))
    yield "border", drawn(".. .. cc cc cc cc .. .. " * 2, {"c": "#8d8478"})


def _wall(earth: dict[str, str], shape: int) -> Image.Image:
    """A ridge, lit from above, that runs on into each neighbouring wall."""
    joined = {(0, 0)} | {offset for bit, offset in enumerate(AROUND) if shape >> bit & 1}

    def clear_of_floor(x: int, y: int) -> bool:
        return all(((x + dx) // TILE_PIXELS, (y + dy) // TILE_PIXELS) in joined for dx, dy in AROUND)

    def solid(x: int, y: int) -> bool:
        # The corners are rounded by asking for company on most sides.
        near = sum(clear_of_floor(x + dx, y + dy) for dx in range(-2, 3) for dy in range(-2, 3))
        return clear_of_floor(x, y) and near > 12

    span = range(-FACE_PIXELS - 1, TILE_PIXELS + FACE_PIXELS + 1)
    ridge = {(x, y) for x, y in product(span, span) if solid(x, y)}
    top = {(x, y) for x, y in ridge if (x, y + FACE_PIXELS) in ridge}
    image = Image.new("RGBA", (TILE_PIXELS, TILE_PIXELS), earth["floor"])
    for x, y in product(range(TILE_PIXELS), repeat=2):
        if (x, y) in top:
            colour = earth["top" if {(x, y - 1), (x - 1, y), (x + 1, y)} <= ridge else "rim"]
        elif (x, y) in ridge:
            colour = earth["face"]
        elif {(x, y - 1), (x, y + 1), (x - 1, y), (x + 1, y)} & ridge:
            colour = INK
        else:
            continue
        image.putpixel((x, y), ImageColor.getrgb(colour))
    return image


def _floor(earth: dict[str, str], variant: int) -> Image.Image:
    image = Image.new("RGBA", (TILE_PIXELS, TILE_PIXELS), earth["floor"])
    # A dot on each corner, so that tiles can be counted.
    ImageDraw.Draw(image).point([(0, 0), (LAST, 0), (0, LAST), (LAST, LAST)], earth["grit"])
    _sprinkle(image, earth["grit"], variant, variant % 3)
    return image


def _moss(earth: dict[str, str], variant: int) -> Image.Image:
    image = blank(TILE_PIXELS)
    _sprinkle(image, earth["fleck"], variant, 3)
    if variant in TUFTS:
        colours = {"r": earth["rim"], "f": earth["face"], "G": "#7d9a55", "g": "#55733f"}
        image.alpha_composite(drawn(TUFTS[variant], colours), (5, 5))
    return image


def _sprinkle(image: Image.Image, colour: str, seed: int, count: int) -> None:
    chance = Random(seed)
    for _ in range(count):
        x, y = 3 + int(chance.random() * 9), 3 + int(chance.random() * 8)
        ImageDraw.Draw(image).line([(x, y), (x + 1, y)], colour)
