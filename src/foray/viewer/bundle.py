"""The page as one file, and matches packed for it. A page opened from disk may fetch nothing, so all is inline."""

import gzip
import html
import re
from base64 import b64encode
from dataclasses import dataclass, field
from functools import lru_cache
from pathlib import Path
from string import Template
from urllib.parse import quote

import msgspec
from msgspec import Raw

from foray.artifacts.cache import Artifact, cached
from foray.errors import ForayError
from foray.files import writing
from foray.formats.record import MatchRecord
from foray.formats.record_reader import with_record
from foray.formats.replay import Replay
from foray.outputs import FileKind, claim_outputs, starts_like
from foray.viewer.compiled.playback_exports import PACKED_VERSION, PackedMatch

PAGE_FOLDER = Path(__file__).with_name("page")
VIEWER_FILE = "viewer.html"
GAMES_FOLDER = "games"
GAME_NAME = re.compile(r"[A-Za-z0-9_-]+")
NOTEBOOK_HEIGHT = 760
VIEWER_TITLE = "the viewer"
PAGE_FILE = FileKind("a viewer page", starts_like(rb"<!doctype html>.*wasm-unsafe-eval.*<title>Foray</title>"))
PACKED_MATCH_FILE = FileKind("a packed match", starts_like(b'var forayGame = "'))


@dataclass(frozen=True, slots=True)
class Assets:
    """What the page holds inline. `engine` and `match` are gzipped, in base64."""

    engine: str
    sheet: str
    boxes: dict[str, tuple[int, int, int, int]]
    """The x, y, width and height of each sprite on the sheet."""
    match: str | None
    is_live: bool
    """Whether the page is for playing by hand, and so gets its match from the server that it came from."""
    back: str | None


def playback_path() -> Path:
    """The engine as a wasm module with no imports, compiled first unless it is in the cache."""

    def build() -> Artifact:
        from foray.artifacts.module_build import build_module

        return build_module("foray.viewer.compiled.playback_exports", has_log=False)

    return cached("playback.wasm", build, VIEWER_TITLE)


def page(
    replay: Replay | None = None, record: MatchRecord | None = None, back: str | None = None, *, is_whole: bool = True
) -> bytes:
    """The whole viewer as HTML. With no replay it waits for one to be dropped on it, or named in its address.

    `back` is the address of a page on the same host, which the viewer then has a link to. A record from which
    a side's fuel has been taken out is not whole, and cannot be checked against the replay.
    """
    return _page(None if replay is None else packed(replay, record, is_whole), is_live=False, back=back)


def live_page() -> bytes:
    """The viewer for a match that is played by hand. It holds nothing of the match."""
    return _page(None, is_live=True)


def _page(match: str | None, *, is_live: bool, back: str | None = None) -> bytes:
    modules = {f"foray/{path.name}": _module_url(path) for path in sorted(PAGE_FOLDER.glob("*.js"))}
    assets = Assets(
        engine=_gzip_base64(playback_path().read_bytes()),
        sheet=_data_url("image/png", (PAGE_FOLDER / "sprites.png").read_bytes()),
        boxes=msgspec.json.decode((PAGE_FOLDER / "sprites.json").read_bytes()),
        match=match,
        is_live=is_live,
        back=back,
    )
    parts = {"imports": msgspec.json.encode({"imports": modules}), "assets": msgspec.json.encode(assets)}
    texts = {name: text.decode().replace("<", "\\u003c") for name, text in parts.items()} | {
        "style": _text("style.css")
    }
    return Template(_text("index.html")).substitute(texts, connections="'self'" if is_live else "'none'").encode()


def packed(replay: Replay, record: MatchRecord | None = None, is_whole: bool = True) -> str:
    """A match as gzipped JSON in base64, so that no name or log in it can be taken for markup."""
    if record is not None and is_whole:
        replay = with_record(replay, record)
    match = msgspec.json.encode(PackedMatch(PACKED_VERSION, replay.without_ticks(), replay.moves.decode()))
    return _gzip_base64(msgspec.json.encode(msgspec.json.decode(match, type=dict[str, Raw]) | {"record": record}))


def write_viewer(folder: Path) -> None:
    """Write the one page that shows every match that `write_game` puts in this folder."""
    claim_outputs((folder / VIEWER_FILE, PAGE_FILE))
    with writing(folder / VIEWER_FILE) as file:
        file.write(page())


def write_game(folder: Path, name: str, replay: Replay, record: MatchRecord | None = None) -> str:
    """Write a match as `games/NAME.js`, and give its `game_link`. A page on disk may load scripts, and nothing else."""
    link, path = game_link(name), folder / GAMES_FOLDER / f"{name}.js"
    claim_outputs((path, PACKED_MATCH_FILE))
    with writing(path) as file:
        file.write(match_script(replay, record))
    return link


def match_script(replay: Replay, record: MatchRecord | None = None) -> bytes:
    return f'var forayGame = "{packed(replay, record)}";\n'.encode()


def game_link(name: str, tick: int | None = None, back: str | None = None) -> str:
    """The address of a match that `write_game` wrote, relative to the folder, as is that of the page to go `back` to.

    All of it is in the fragment, because a host that drops `.html` from addresses may drop their queries too.
    """
    if not GAME_NAME.fullmatch(name):
        raise ForayError(f"a match's name may hold only letters, digits, - and _, not {name!r}")
    link = f"{VIEWER_FILE}#game={name}" + ("" if tick is None else f"&tick={tick}")
    return f"{link}&back={_quoted(back)}" if back else link


@dataclass(frozen=True, slots=True)
class Viewer:
    """A replay that shows itself in the viewer when it is the value of a notebook's cell.

    >>> match = foray.play("greedy-raider", "random")
    >>> foray.Viewer(match.replay, match.record)._repr_html_().startswith("<iframe")
    True
    """

    replay: Replay
    record: MatchRecord | None = field(default=None, repr=False)

    def _repr_html_(self) -> str:
        document = html.escape(page(self.replay, self.record).decode())
        style = f"width: 100%; height: {NOTEBOOK_HEIGHT}px; border: 0"
        return f'<iframe title="Foray match" sandbox="allow-scripts" style="{style}" srcdoc="{document}"></iframe>'


@lru_cache(1)
def _quoted(address: str) -> str:
    """A page asks for the same one in each of its links."""
    return quote(address)


def _module_url(path: Path) -> str:
    # A module in a data: URL has no folder, so its neighbours are found through the import map.
    return _data_url("text/javascript", path.read_bytes().replace(b'from "./', b'from "foray/'))


def _data_url(kind: str, data: bytes) -> str:
    return f"data:{kind};base64,{b64encode(data).decode()}"


def _gzip_base64(data: bytes) -> str:
    # On moves, the usual level takes over twice as long to save a fiftieth.
    return b64encode(gzip.compress(data, compresslevel=4, mtime=0)).decode()


def _text(name: str) -> str:
    return (PAGE_FOLDER / name).read_text("utf-8")
