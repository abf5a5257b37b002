"""The page as one file, and games packed for it. A page opened from disk may fetch nothing, so all is inline."""

import gzip
import html
import re
from base64 import b64encode
from dataclasses import dataclass, field, replace
from pathlib import Path
from string import Template

import msgspec

from foray.artifacts.cache import Artifact, cached
from foray.errors import ForayError
from foray.files import writing
from foray.formats.maps import rng_seed_text
from foray.formats.record import MatchRecord
from foray.formats.replay import Replay
from foray.viewer.compiled.playback import PACKED_VERSION

PAGE_FOLDER = Path(__file__).with_name("page")
VIEWER_FILE = "viewer.html"
GAMES_FOLDER = "games"
GAME_NAME = re.compile(r"[A-Za-z0-9_-]+")
NOTEBOOK_HEIGHT = 760


def playback_path() -> Path:
    """The engine as a wasm module with no imports, compiled first unless it is in the cache."""

    def build() -> Artifact:
        from foray.artifacts.module_build import build_module

        return build_module("foray.viewer.compiled.playback", has_log=False)

    return cached("playback.wasm", build)


def page(replay: Replay | None = None, record: MatchRecord | None = None) -> bytes:
    """The whole viewer as HTML. With no replay it waits for one to be dropped on it, or named in its address."""
    modules = {f"foray/{path.name}": _module_url(path) for path in sorted(PAGE_FOLDER.glob("*.js"))}
    assets = {
        "engine": _squeezed(playback_path().read_bytes()),
        "sheet": _data_url("image/png", (PAGE_FOLDER / "sprites.png").read_bytes()),
        "boxes": msgspec.Raw((PAGE_FOLDER / "sprites.json").read_bytes()),
        "game": None if replay is None else packed(replay, record),
    }
    parts = {"imports": msgspec.json.encode({"imports": modules}), "assets": msgspec.json.encode(assets)}
    texts = {name: text.decode() for name, text in parts.items()} | {"style": _text("style.css")}
    return Template(_text("index.html")).substitute(texts).encode()


def packed(replay: Replay, record: MatchRecord | None = None) -> str:
    """A game as compressed JSON in base64, so that no name or log in it can be taken for markup."""
    if record is not None:
        _check_belongs(record, replay)
    game = {
        "version": PACKED_VERSION,
        "replay": msgspec.Raw(b"".join(replace(replay, moves=b"").json_parts())),
        "moves": replay.moves.decode(),
        "record": record,
    }
    return _squeezed(msgspec.json.encode(game))


def write_viewer(folder: Path) -> None:
    """Write the one page that shows every game that `write_game` puts in this folder."""
    with writing(folder / VIEWER_FILE) as file:
        file.write(page())


def write_game(folder: Path, name: str, replay: Replay, record: MatchRecord | None = None) -> str:
    """Write `games/NAME.js`, a script because that is all a page on disk may load, and give its `game_link`."""
    link = game_link(name)
    with writing(folder / GAMES_FOLDER / f"{name}.js") as file:
        file.write(f'var forayGame = "{packed(replay, record)}";\n'.encode())
    return link


def game_link(name: str, tick: int | None = None) -> str:
    """The address of a written game, relative to the folder."""
    if not GAME_NAME.fullmatch(name):
        raise ForayError(f"a game's name may hold only letters, digits, - and _, not {name!r}")
    return f"{VIEWER_FILE}?game={name}" + ("" if tick is None else f"#tick={tick}")


@dataclass(frozen=True, slots=True)
class Viewer:
    """Shows a replay inline in a notebook."""

    replay: Replay
    record: MatchRecord | None = field(default=None, repr=False)

    def _repr_html_(self) -> str:
        document = html.escape(page(self.replay, self.record).decode())
        style = f"width: 100%; height: {NOTEBOOK_HEIGHT}px; border: 0"
        return f'<iframe title="Foray match" sandbox="allow-scripts" style="{style}" srcdoc="{document}"></iframe>'


def _check_belongs(record: MatchRecord, replay: Replay) -> None:
    facts = {
        "map": (record.map, replay.setup.map.id),
        "seed": (record.seed, rng_seed_text(replay.setup.rng_seed)),
        "names": (record.participants, replay.participants),
        "score": (record.result.score, replay.result.score),
        "length": (record.result.ticks, replay.result.ticks),
    }
    if differing := [name for name, (recorded, replayed) in facts.items() if recorded != replayed]:
        raise ForayError(f"the record is of another match: it differs from the replay in {', '.join(differing)}")


def _module_url(path: Path) -> str:
    # A module in a data: URL has no folder, so its neighbours are found through the import map.
    return _data_url("text/javascript", path.read_bytes().replace(b'from "./', b'from "foray/'))


def _data_url(kind: str, data: bytes) -> str:
    return f"data:{kind};base64,{b64encode(data).decode()}"


def _squeezed(data: bytes) -> str:
    return b64encode(gzip.compress(data, compresslevel=6, mtime=0)).decode()


def _text(name: str) -> str:
    return (PAGE_FOLDER / name).read_text("utf-8")
