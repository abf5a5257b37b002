"""What a picture may show besides the match: the bots' drawings, the ants' numbers and the coordinates."""

from PIL import Image, ImageColor, ImageDraw, ImageFont

from foray.formats.logs import Mark
from foray.game.basics import Team, Tile
from foray.game.layout import MAX_SIDE
from foray.viewer.compiled.frames import Frame, Scenery
from foray.viewer.compiled.scene import TILE_PIXELS, Stamp, centre, number, places
from foray.viewer.painter import INK, stamp

RULER_WIDTH, RULER_HEIGHT = 16, 9
TINT, LINE = 77, 191
"""The opacity of a tile's tint and of a path, as on the page."""
FURTHEST_TILE = 4 * MAX_SIDE
"""A drawing may name any tile at all, and Pillow takes only so large a number."""
LONGEST_LABEL = 256


def ant_numbers(frame: Frame, following: Frame, step: int) -> list[Stamp]:
    placed = zip(frame.agents, places(frame, following, step), strict=True)
    return [digit for ant, (x, y) in placed for digit in number(ant.team.value, str(ant.id), x - 6, y + 4)]


def with_rulers(board: Image.Image, scenery: Scenery) -> Image.Image:
    """The board with each x above its column, and each y to the left of its row."""
    picture = Image.new("RGB", (board.width + RULER_WIDTH, board.height + RULER_HEIGHT), INK)
    picture.paste(board, (RULER_WIDTH, RULER_HEIGHT))
    for x in range(scenery.width):
        half = Team.RED if x < scenery.border_x else Team.BLUE
        stamp(picture, number(half.value, str(x), RULER_WIDTH + centre(x), RULER_HEIGHT // 2))
    for y in range(scenery.height):
        stamp(picture, number(Team.RED.value, str(y), RULER_WIDTH // 2, RULER_HEIGHT + centre(y)))
    return picture


def draw_marks(board: Image.Image, marks: list[Mark], font: ImageFont.ImageFont) -> None:
    pen = ImageDraw.Draw(board, "RGBA")
    for mark in marks:
        colour, centres = _rgb(mark.colour), [_pixel(tile) for tile in mark.tiles]
        if mark.kind == "path":
            pen.line(centres, (*colour, LINE), width=2)
        elif mark.kind == "tile":
            half = TILE_PIXELS // 2
            for x, y in centres:
                pen.rectangle((x - half, y - half, x + half - 1, y + half - 1), (*colour, TINT), (*colour, LINE))
        elif text := in_latin_1(mark.text[:LONGEST_LABEL]):
            _, _, width, height = font.getbbox(text)
            for x, y in centres:
                left, top = x - width // 2, y - height // 2
                pen.rectangle((left - 1, top, left + width, top + height - 1), (*ImageColor.getrgb(INK)[:3], LINE))
                pen.text((left, top), text, colour, font)


def in_latin_1(text: str) -> str:
    """Text on one line, in the only letters that the font has."""
    return " ".join(text.split()).encode("latin-1", "replace").decode("latin-1")


def _rgb(colour: str) -> tuple[int, ...]:
    try:
        return ImageColor.getrgb(colour)[:3]
    except ValueError:
        return ImageColor.getrgb("yellow")


def _pixel(tile: Tile) -> tuple[int, int]:
    x, y = (centre(max(-FURTHEST_TILE, min(index, FURTHEST_TILE))) for index in tile)
    return x, y
