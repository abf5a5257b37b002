"""Marks on the board, kept with the tick in the match record. Outside a match they go nowhere.

A mark travels as a printed line: MARK, then a JSON object. A colour is a CSS name or `#rrggbb`.
"""

from collections.abc import Iterable

from foray.game.basics import Tile

MARK = "\x1e"

_watched = False


def tile(at: Tile, colour: str = "yellow") -> None:
    """Tint a tile."""
    _mark("tile", [at], colour, "")


def path(tiles: Iterable[Tile], colour: str = "yellow") -> None:
    """Draw a line through the tiles."""
    _mark("path", tiles, colour, "")


def label(at: Tile, text: str, colour: str = "white") -> None:
    """Write on a tile."""
    _mark("label", [at], colour, text)


def set_watched(watched: bool) -> None:
    """For hosts: say whether something is reading what the bot prints, and will pick the marks out."""
    global _watched
    _watched = watched


def _mark(kind: str, tiles: Iterable[Tile], colour: str, text: str) -> None:
    if _watched:
        points = ",".join([f"[{x},{y}]" for x, y in tiles])
        print(f'{MARK}{{"kind":"{kind}","tiles":[{points}],"colour":{_quoted(colour)},"text":{_quoted(text)}}}')


def _quoted(text: str) -> str:
    escaped = [f"\\u{ord(letter):04x}" if letter < " " or letter in '"\\' else letter for letter in text]
    return '"' + "".join(escaped) + '"'
