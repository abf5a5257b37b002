"""Writing a maze as a map file."""

import json
from dataclasses import asdict
from pathlib import Path

from foray.errors import ForayError
from foray.files import writing
from foray.formats.maps import Map, id_for, rng_seed_text
from foray.game.basics import Tile
from foray.game.layout import Layout
from foray.game.picture import draw_layout


def save_layout(layout: Layout, path: Path) -> None:
    """Write lists of tiles if the name ends in .toml, and otherwise a picture. The map takes the file's name."""
    if path.suffix.lower() == ".toml":
        save_map(Map(id_for(path), layout), path)
    else:
        _write(_as_picture(layout, path), path)


def save_map(map: Map, path: Path) -> None:
    """Write a drawn map or a recipe as TOML."""
    # JSON's strings, numbers and arrays are TOML's too. The original Foray requires a seed, even of a drawn map.
    table = asdict(map.plan) | {"id": map.id}
    lines = [f"{key} = {json.dumps(value, ensure_ascii=False)}" for key, value in table.items()]
    _write("\n".join([*lines, f"seed = {rng_seed_text(map.seed)}"]), path)


def _write(text: str, path: Path) -> None:
    with writing(path) as file:
        file.write(f"{text}\n".encode())


def _as_picture(layout: Layout, path: Path) -> str:
    names: dict[Tile, str] = {}
    for name, tiles in layout.named_tiles():
        for tile in tiles:
            if names.setdefault(tile, name) != name:
                raise ForayError(f"{path}: a picture cannot show {tile} in both {names[tile]} and {name}; use .toml")
    return draw_layout(layout)
