"""A replay as PNG stills or an animated GIF, under a strip with the names, the score and the tick.

The picture of the last tick also gives the verdict.
"""

import math
import textwrap
import warnings
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass
from functools import lru_cache
from itertools import chain
from pathlib import Path
from typing import Any, BinaryIO

from PIL import GifImagePlugin, Image, ImageChops, ImageColor, ImageDraw, ImageFont

from foray.artifacts.native import compiled
from foray.errors import ForayError
from foray.formats.compiled.verification import check_claims
from foray.formats.logs import Mark
from foray.formats.record import MatchRecord
from foray.formats.replay import Replay
from foray.game.basics import Team
from foray.outputs import FileKind, starts_like
from foray.viewer.compiled.fog_view import View
from foray.viewer.compiled.frames import Frame
from foray.viewer.compiled.headline import headline
from foray.viewer.compiled.scene import TILE_PIXELS
from foray.viewer.compiled.seekable_replay import SeekableReplay
from foray.viewer.overlays import ant_numbers, draw_marks, in_latin_1, with_rulers
from foray.viewer.painter import INK, Painter, sprite_sheet, stamp

STRIP_HEIGHT = 16
LETTER_WIDTH = 6
LINE_HEIGHT = 13
WHITE, RED, BLUE = "#fff8ec", "#ff5a47", "#45b5ff"
MAX_SIDE_PIXELS = 8192
MAX_DOUBLED_SIDE_TILES = 64
FRAME_MS = 40
LAST_FRAME_MS = 1500
LEAST_STEPS_PER_FRAME = 6
MOST_FRAMES = 1500
PALETTE_SAMPLES = 16
UNCHANGED = (0, 255, 0)
"""The first colour of a GIF's palette. It stands for a pixel that has not changed."""


def _has_the_strip(path: Path) -> bool:
    """Whether a file is a picture whose top row is the strip's, as in every picture that is exported."""
    with suppress(OSError, SyntaxError, ValueError, Image.DecompressionBombError), Image.open(path) as picture:
        colours = picture.crop((0, 0, picture.width, 1)).convert("RGB").getcolors(1)
        return colours == [(picture.width, ImageColor.getrgb(INK))]
    return False


PNG_FILE = FileKind("a picture", _has_the_strip)
GIF_FILE = FileKind("an animation", starts_like(b"GIF89a.{7}" + bytes(UNCHANGED)))


@dataclass(frozen=True, slots=True)
class Extras:
    """What the pictures show besides the whole match, or in place of it."""

    record: MatchRecord | None = None
    """The replay's own record, whose drawings are shown."""
    view: Team | None = None
    """The team whose view under fog is shown."""
    ids: bool = False
    coordinates: bool = False


class ImageExport:
    """The pictures of one replay, at `scale` times 16 pixels a tile."""

    def __init__(self, replay: Replay, scale: int | None = None, extras: Extras | None = None) -> None:
        setup, extras = replay.setup, extras or Extras()
        team = extras.view
        if team is not None and not setup.rules.fog:
            raise ForayError(f"the match has no fog, so {team}'s view is the whole board")
        side = max(setup.layout.width, setup.layout.height)
        scale = scale or (2 if side <= MAX_DOUBLED_SIDE_TILES else 1)
        if side * TILE_PIXELS * scale > MAX_SIDE_PIXELS:
            raise ForayError(f"at scale {scale} this board is more than the limit of {MAX_SIDE_PIXELS} pixels a side")
        recorded = replay.result
        seekable = compiled(SeekableReplay)(
            setup.layout, setup.rules, setup.simulation, memoryview(replay.moves), recorded.ended, recorded.winner
        )
        played = seekable.played_out()
        verification = check_claims(played, recorded, replay.judgement)
        if not verification.ok:
            warnings.warn(f"the replay does not verify: {'; '.join(verification.differences)}", stacklevel=2)
        self.last_tick = played.ticks if played.result is None else played.result.ticks
        self.headline = headline(verification)
        winner = None if verification.verdict is None else verification.verdict.winner
        self._headline_colour = {Team.RED: RED, Team.BLUE: BLUE, None: WHITE}[winner]
        self._scale = scale
        self._names = replay.participants
        self._extras = extras
        self._marks = _marks_by_tick(extras)

        @lru_cache(maxsize=2)
        def view(tick: int) -> View:
            if team is None:
                return View(seekable.frame(tick), None)
            return seekable.team_view(tick, team, setup.signed_rng_seed)

        self._view = view
        self._painter = Painter(seekable.scenery() if team is None else seekable.team_scenery(team))
        self._font = ImageFont.load_default_imagefont()

    def ticks(self, first: int = 0, last: int | None = None) -> range:
        """The ticks from `first` to `last`, or to the end."""
        last = self.last_tick if last is None else last
        for tick in (first, last):
            if not 0 <= tick <= self.last_tick:
                raise ForayError(f"there is no tick {tick}: the replay runs from 0 to {self.last_tick}")
        return range(first, last + 1)

    def still(self, tick: int) -> Image.Image:
        return self._enlarged(self._picture(tick, 0))

    def write_gif(self, file: BinaryIO, ticks: range) -> None:
        """Write about nine ticks a second, or more if that would take over a minute. It holds one frame at a time."""
        for index, (picture, corner, milliseconds) in enumerate(self._changes(ticks)):
            if index == 0:
                file.writelines(GifImagePlugin.getheader(picture, info={"loop": 0, "optimize": False})[0])
            file.writelines(GifImagePlugin.getdata(picture, corner, duration=milliseconds, transparency=0, disposal=1))
        file.write(b";")

    def _changes(self, ticks: range) -> Iterator[tuple[Image.Image, tuple[int, int], int]]:
        """For each frame of a GIF: what differs from the one before, where that goes, and how long it stays."""
        first, last = ticks[0] * TILE_PIXELS, ticks[-1] * TILE_PIXELS
        stride = max(LEAST_STEPS_PER_FRAME, math.ceil((last - first) / MOST_FRAMES))
        palette, shown = _Palette(self._samples(ticks)), None
        for moment in (*range(first, last, stride), last):
            picture = palette.applied_to(self._picture(*divmod(moment, TILE_PIXELS)))
            change, box = picture.copy(), (0, 0, *picture.size)
            if shown is not None:
                difference = Image.frombytes("L", picture.size, ImageChops.difference(picture, shown).tobytes())
                change.paste(0, mask=difference.point([255] + [0] * 255))
                box = difference.getbbox() or (0, 0, 1, 1)
            corner = box[0] * self._scale, box[1] * self._scale
            yield self._enlarged(change.crop(box)), corner, LAST_FRAME_MS if moment == last else FRAME_MS
            shown = picture

    def _samples(self, ticks: range) -> Iterator[Image.Image]:
        """Pictures that have the colours which fog and drawings add to those of the sprites."""
        if self._extras.view is not None:
            yield self._picture(ticks[0], 0)
        first_uses: dict[tuple[str, str], int] = {}
        for tick in sorted(self._marks.keys() & ticks):
            for mark in self._marks[tick]:
                first_uses.setdefault((mark.kind, mark.colour), tick)
        for tick in sorted(set(first_uses.values()))[:PALETTE_SAMPLES]:
            yield self._picture(tick, 0)

    def _board(self, tick: int, step: int) -> Image.Image:
        view, following = self._view(tick), self._view(tick + 1).frame
        board = self._painter.picture(view.frame, following, step, view.sight)
        draw_marks(board, self._marks.get(tick, []), self._font)
        if self._extras.ids:
            stamp(board, ant_numbers(view.frame, following, step))
        return with_rulers(board, self._painter.scenery) if self._extras.coordinates else board

    def _picture(self, tick: int, step: int) -> Image.Image:
        frame, board = self._view(tick).frame, self._board(tick, step)
        picture = Image.new("RGB", (board.width, board.height + STRIP_HEIGHT), INK)
        picture.paste(board, (0, STRIP_HEIGHT))
        self._caption(ImageDraw.Draw(picture), frame, board.width)
        if tick == self.last_tick:
            self._announce(ImageDraw.Draw(picture), board.width)
        return picture

    def _caption(self, pen: ImageDraw.ImageDraw, frame: Frame, width: int) -> None:
        columns, clock = width // LETTER_WIDTH - 1, f"tick {frame.tick}"
        room = max(0, (columns - len(f"tick {self.last_tick}")) // 2 - 5)
        red, blue = (in_latin_1(name)[:room] for name in (self._names.red, self._names.blue))
        pen.text((3, 2), f"{frame.score.red} {red}", RED, self._font)
        pen.text((3, 2), clock.center(columns), WHITE, self._font)
        pen.text((3, 2), f"{blue} {frame.score.blue}".rjust(columns), BLUE, self._font)

    def _announce(self, pen: ImageDraw.ImageDraw, width: int) -> None:
        """Write the verdict on a label that hangs from the strip."""
        lines = textwrap.wrap(self.headline, max(1, width // LETTER_WIDTH - 1))
        for row, line in enumerate(lines):
            left, top = (width - len(line) * LETTER_WIDTH) // 2, STRIP_HEIGHT + row * LINE_HEIGHT
            pen.rectangle((left - 3, top, width - left + 2, top + LINE_HEIGHT - 1), INK)
            pen.text((left, top), line, self._headline_colour, self._font)

    def _enlarged(self, picture: Image.Image) -> Image.Image:
        return picture.resize((picture.width * self._scale, picture.height * self._scale), Image.Resampling.NEAREST)


def _marks_by_tick(extras: Extras) -> dict[int, list[Mark]]:
    marks: dict[int, list[Mark]] = {}
    if extras.record is not None:
        for team in Team if extras.view is None else [extras.view]:
            for log in extras.record.logs.of(team).ticks:
                marks.setdefault(log.tick, []).extend(log.marks)
    return marks


class _Palette:
    """A GIF's colours: UNCHANGED, and then those of the sprites and of some sample pictures."""

    def __init__(self, samples: Iterator[Image.Image]) -> None:
        colours: set[Any] = set()
        for picture in chain([sprite_sheet().convert("RGB")], samples):
            colours |= {colour for _, colour in picture.getcolors(picture.width * picture.height) or []}
        # Each colour counts once, so that a thin line keeps its colour beside a wide floor.
        swatch = Image.new("RGB", (len(colours), 1))
        swatch.putdata(sorted(colours))
        self._chosen = swatch.convert("P", palette=Image.Palette.ADAPTIVE, colors=255)

    def applied_to(self, picture: Image.Image) -> Image.Image:
        # UNCHANGED is put in afterwards, so that a bot's green drawing cannot be taken for it.
        indexed = picture.quantize(palette=self._chosen, dither=Image.Dither.NONE).point([*range(1, 256), 255])
        indexed.putpalette([*UNCHANGED, *(self._chosen.getpalette() or [])])
        return indexed
