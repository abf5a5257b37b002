"""A frame as a Pillow image, from the sprites that the page uses."""

from functools import cache

import msgspec
from PIL import Image

from foray.viewer.bundle import PAGE_FOLDER
from foray.viewer.compiled.frames import Frame, Scenery
from foray.viewer.compiled.scene import TILE_PIXELS, Stamp, backdrop, scene


class Painter:
    """Draws the frames of one maze, at 16 pixels a tile.

    `Painter(scenery_of(state)).picture(frame_of(state))` is the picture of a state.
    """

    def __init__(self, scenery: Scenery) -> None:
        self.scenery = scenery
        self.backdrop = Image.new("RGB", (scenery.width * TILE_PIXELS, scenery.height * TILE_PIXELS))
        _stamp(self.backdrop, backdrop(scenery))

    def picture(self, frame: Frame, following: Frame | None = None, step: int = 0) -> Image.Image:
        """An RGB image of the frame, with its ants `step` sixteenths of the way to the following one."""
        image = self.backdrop.copy()
        _stamp(image, scene(self.scenery, frame, following or frame, step))
        return image


@cache
def sprite_sheet() -> Image.Image:
    with Image.open(PAGE_FOLDER / "sprites.png") as sheet:
        return sheet.convert("RGBA")


@cache
def _sprites() -> dict[str, Image.Image]:
    boxes = msgspec.json.decode((PAGE_FOLDER / "sprites.json").read_bytes(), type=dict[str, list[int]])
    return {name: sprite_sheet().crop((x, y, x + width, y + height)) for name, (x, y, width, height) in boxes.items()}


def _stamp(image: Image.Image, stamps: list[Stamp]) -> None:
    sprites = _sprites()
    for name, x, y in stamps:
        sprite = sprites[name]
        image.paste(sprite, (x - sprite.width // 2, y - sprite.height // 2), sprite)
