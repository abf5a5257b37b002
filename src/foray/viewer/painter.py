"""A frame as a Pillow image, from the sprites that the page uses."""

from functools import cache, cached_property

import msgspec
from PIL import Image

from foray.viewer.bundle import PAGE_FOLDER
from foray.viewer.compiled.fog_view import Sight
from foray.viewer.compiled.frames import Frame, Scenery
from foray.viewer.compiled.scene import TILE_PIXELS, Stamp, backdrop, scene

INK = "#120d14"
FOG_BRIGHTNESS = 0.45


class Painter:
    """Draws the frames of one maze, at 16 pixels a tile.

    `Painter(scenery_of(state)).picture(frame_of(state))` is the picture of a state.
    """

    def __init__(self, scenery: Scenery) -> None:
        self.scenery = scenery
        self.backdrop = Image.new("RGB", (scenery.width * TILE_PIXELS, scenery.height * TILE_PIXELS))
        stamp(self.backdrop, backdrop(scenery))

    def picture(
        self, frame: Frame, following: Frame | None = None, step: int = 0, sight: Sight | None = None
    ) -> Image.Image:
        """An RGB image of the frame, with its ants `step` sixteenths of the way to the following one."""
        image = self.backdrop.copy() if sight is None else self._under_fog(sight)
        stamp(image, scene(self.scenery, frame, following or frame, step))
        return image

    def _under_fog(self, sight: Sight) -> Image.Image:
        image = self._dark_backdrop.copy()
        for x, y in sight.tiles:
            box = x * TILE_PIXELS, y * TILE_PIXELS, (x + 1) * TILE_PIXELS, (y + 1) * TILE_PIXELS
            image.paste(self.backdrop.crop(box), box)
        return image

    @cached_property
    def _dark_backdrop(self) -> Image.Image:
        return self.backdrop.point(lambda level: round(level * FOG_BRIGHTNESS))


@cache
def sprite_sheet() -> Image.Image:
    with Image.open(PAGE_FOLDER / "sprites.png") as sheet:
        return sheet.convert("RGBA")


@cache
def _sprites() -> dict[str, Image.Image]:
    boxes = msgspec.json.decode((PAGE_FOLDER / "sprites.json").read_bytes(), type=dict[str, list[int]])
    return {name: sprite_sheet().crop((x, y, x + width, y + height)) for name, (x, y, width, height) in boxes.items()}


def stamp(image: Image.Image, stamps: list[Stamp]) -> None:
    sprites = _sprites()
    for name, x, y in stamps:
        sprite = sprites[name]
        image.paste(sprite, (x - sprite.width // 2, y - sprite.height // 2), sprite)
