"""Packs every sprite into one image."""

from PIL import Image

from tools.sprites.ants import ant_sprites
from tools.sprites.pixels import blank
from tools.sprites.terrain import terrain_sprites
from tools.sprites.things import thing_sprites

WIDTH = 336


def sheet() -> tuple[Image.Image, dict[str, list[int]]]:
    """The sheet, and the x, y, width and height of each sprite. A clear pixel parts them, so that none bleeds."""
    sprites = dict([*ant_sprites(), *terrain_sprites(), *thing_sprites()])
    boxes, x, y, bottom = {}, 0, 0, 0
    for name, sprite in sprites.items():
        if x + sprite.width > WIDTH:
            x, y = 0, bottom + 1
        boxes[name] = [x, y, *sprite.size]
        x, bottom = x + sprite.width + 1, max(bottom, y + sprite.height)
    image = blank(WIDTH, bottom)
    for name, sprite in sprites.items():
        image.paste(sprite, tuple(boxes[name][:2]))
    return image, boxes
