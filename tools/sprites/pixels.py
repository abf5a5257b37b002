"""The palette, and pixel art from rows of letters."""

from PIL import Image, ImageColor

INK = "#120d14"
WHITE = "#fff8ec"
COMMON = {
    "o": INK,
    "w": WHITE,
    "S": "#e3e9f0",  # steel
    "s": "#98a3b5",
    "Y": "#fff0a8",  # seed
    "y": "#ffc93c",
    "b": "#c47f1d",
    "J": "#f3c8ff",  # jelly
    "j": "#cf6bff",
    "p": "#8a36c9",
    "q": "#6a5580",
    "G": "#a5e065",  # leaf
    "g": "#56a04a",
}
# Each team's light, main and dark colour.
TEAMS = {
    "red": {"l": "#ffb199", "c": "#ff5a47", "d": "#c22f36"},
    "blue": {"l": "#bdeeff", "c": "#45b5ff", "d": "#2673d9"},
}


def blank(width: int, height: int | None = None) -> Image.Image:
    return Image.new("RGBA", (width, height or width))


def drawn(art: str, colours: dict[str, str] | None = None, mirrored: bool = False) -> Image.Image:
    """Each letter is a colour, and a full stop is clear. Mirrored art gives only its left half."""
    palette = COMMON | (colours or {})
    rows = [row + row[::-1] if mirrored else row for row in art.split()]
    image = blank(len(rows[0]), len(rows))
    for y, row in enumerate(rows):
        for x, letter in enumerate(row):
            if letter != ".":
                image.putpixel((x, y), ImageColor.getrgb(palette[letter]))
    return image


def outlined(image: Image.Image) -> Image.Image:
    """The image, a pixel larger on each side, with a line of ink round it."""
    result = blank(image.width + 2, image.height + 2)
    for corner in ((0, 1), (2, 1), (1, 0), (1, 2)):
        result.paste(INK, corner, image)
    result.alpha_composite(image, (1, 1))
    return result
