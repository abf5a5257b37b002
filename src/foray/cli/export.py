"""foray export"""

import re
import webbrowser
from pathlib import Path

import click

from foray.cli.browser import has_display
from foray.cli.summary import say
from foray.cli.view import record_option
from foray.files import blaming, writing
from foray.formats.record_reader import load_match
from foray.game.basics import Team
from foray.outputs import claim_outputs
from foray.viewer.bundle import PAGE_FILE, page
from foray.viewer.image_export import GIF_FILE, PNG_FILE, Extras, ImageExport

Span = tuple[int, int | None]


def _parse_span(context: click.Context, parameter: click.Parameter, text: str | None) -> Span | None:
    if text is None:
        return None
    parts = re.fullmatch(r"(\d{0,9})([:-]?)(\d{0,9})", text)
    if parts is None or not text or (parts[3] and not parts[2]):
        raise click.BadParameter("give one tick, or FIRST:LAST")
    first = int(parts[1] or 0)
    last = int(parts[3]) if parts[3] else None if parts[2] else first
    if last is not None and last < first:
        raise click.BadParameter("the last tick comes before the first")
    return first, last


@click.command("export")
@click.argument("path", metavar="REPLAY", type=Path)
@click.option("-o", "--out", type=Path, required=True, metavar="FILE", help="An .html, .gif or .png file.")
@record_option
@click.option(
    "--ticks",
    "--tick",
    "span",
    metavar="N|FIRST:LAST",
    callback=_parse_span,
    help="The ticks to draw; either end may be left out.  [default: all for a GIF, the last for a PNG]",
)
@click.option(
    "--scale",
    type=click.IntRange(min=1),
    metavar="N",
    help="Draw 16 x N pixels a tile.  [default: 2, or 1 past 64 tiles]",
)
@click.option("--ids", is_flag=True, help="Put each ant's number beside it.")
@click.option("--coordinates", is_flag=True, help="Number the columns and the rows.")
@click.option(
    "--view", type=click.Choice([team.value for team in Team]), help="Show only what this team knows under fog."
)
@click.option("--open", "show", is_flag=True, help="Then open the page in the browser, if there is a display.")
def command(
    path: Path,
    out: Path,
    record_path: Path | None,
    span: Span | None,
    scale: int | None,
    ids: bool,
    coordinates: bool,
    view: str | None,
    show: bool,
) -> None:
    """Write a replay as one page that works offline, as an animation, or as pictures.

    A range of ticks as PNG gives a numbered file for each. With --record, pictures show what the bots drew.

    \b
    Examples:
      foray export replay.json -o match.html --record record.json
      foray export replay.json -o match.gif --ticks 100:250
      foray export replay.json -o frame.png --tick 120 --record record.json --ids --coordinates
    """
    kind = out.suffix.lower()
    if kind in (".html", ".htm"):
        if span is not None or scale is not None:
            raise click.UsageError("--ticks and --scale are for pictures; a page opens at a tick with #tick=N")
        if ids or coordinates or view:
            raise click.UsageError("--ids, --coordinates and --view are for pictures; a page has its own controls")
        claim_outputs((out, PAGE_FILE), inputs=[path, record_path])
        document = page(*load_match(path, record_path))
        with writing(out) as file:
            file.write(document)
        say("page", str(out))
        if show and has_display():
            webbrowser.open(out.absolute().as_uri())
    elif kind in (".gif", ".png"):
        if show:
            raise click.UsageError("--open is for a page, not for pictures")
        replay, record = load_match(path, record_path)
        with blaming(path):
            pictures = ImageExport(replay, scale, Extras(record, Team(view) if view else None, ids, coordinates))
            ticks = pictures.ticks(*(span or (0 if kind == ".gif" else pictures.last_tick, None)))
        if kind == ".gif":
            _write_animation(pictures, ticks, out, [path, record_path])
        else:
            _write_stills(pictures, ticks, out, [path, record_path])
    else:
        raise click.UsageError("the name after -o must end in .html, .gif or .png")


def _write_animation(pictures: ImageExport, ticks: range, out: Path, inputs: list[Path | None]) -> None:
    claim_outputs((out, GIF_FILE), inputs=inputs)
    with writing(out) as file:
        pictures.write_gif(file, ticks)
    say("picture", str(out))


def _write_stills(pictures: ImageExport, ticks: range, out: Path, inputs: list[Path | None]) -> None:
    digits = len(str(ticks[-1]))
    targets = [out] if len(ticks) == 1 else [out.with_stem(f"{out.stem}-{tick:0{digits}}") for tick in ticks]
    claim_outputs(*[(target, PNG_FILE) for target in targets], inputs=inputs)
    for tick, target in zip(ticks, targets, strict=True):
        with writing(target) as file:
            pictures.still(tick).save(file, "PNG")
        say("picture", str(target))
