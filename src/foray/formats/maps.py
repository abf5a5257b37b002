"""Map files: a maze drawn as a picture or as lists of tiles, or a recipe for the generator."""

import re
from dataclasses import dataclass, fields
from pathlib import Path
from typing import Any

from foray.errors import ForayError
from foray.files import blaming
from foray.game.generator import MazeParameters, generate
from foray.game.layout import Layout
from foray.game.rng_seed import DEFAULT_RNG_SEED, RNG_SEED_FORM, parse_rng_seed
from foray.typed import wrapping_add

SHIPPED_MAPS = Path(__file__).with_name("shipped")
DEFAULT_MAP = "mirror-32x16"

_RECIPE_KEYS = {"id", *(field.name for field in fields(MazeParameters))}
_DRAWN_KEYS = {field.name for field in fields(Layout)}
_PICTURE_KEYS = {"id", "picture", "mirror"}


@dataclass(frozen=True, slots=True)
class Map:
    """One drawn maze, or a recipe for many. `seed` is the maze seed of a match that is given none.

    >>> foray.Map("small", foray.MazeParameters(width=12, height=8)).layout(seed=7).width
    12
    """

    id: str
    plan: Layout | MazeParameters
    seed: int = DEFAULT_RNG_SEED

    def layout(self, seed: int) -> Layout:
        """The maze for a maze seed. A drawn map gives the same maze for every one."""
        return self.plan if isinstance(self.plan, Layout) else generate(self.plan, wrapping_add(seed, 0))


@dataclass(frozen=True, slots=True)
class _PictureMap:
    id: str
    picture: str
    mirror: bool = False

    def layout(self) -> Layout:
        from foray.game.picture import read_picture

        picture = read_picture(self.picture, self.id, self.mirror)
        for letter, tile in picture.ants.items():
            raise ForayError(f"{letter!r} at {tile} is an ant, and a map has none: they start on the nests, R and B")
        return picture.layout


def read_rng_seed(given: object) -> int:
    """Turn a maze seed, given as an int or as text, into an unsigned int."""
    signed = parse_rng_seed(str(given))
    if signed is None:
        raise ForayError(f"seed must be {RNG_SEED_FORM}, not {given!r}")
    return signed % 2**64


def rng_seed_text(rng_seed: int) -> str:
    return f"0x{rng_seed:X}"


def shipped_maps() -> list[str]:
    """The names of the maps that come with Foray."""
    return sorted(path.stem for path in SHIPPED_MAPS.glob("*.toml"))


def load_map(source: str | Path, *, mirror: bool = False) -> Map:
    """Read a map file, or the shipped map of that name. With `mirror` it is a picture of Red's half.

    >>> foray.load_map("mirror-32x16").plan.width
    32
    """
    # Most matches are on the default map, and a short one takes less time than importing a TOML parser.
    if source == DEFAULT_MAP and not mirror:
        return Map(DEFAULT_MAP, MazeParameters())
    from foray.formats.toml import parse_toml, read_text

    with blaming(source):
        path = _find(source)
        text = read_text(path)
        if path.suffix.lower() == ".toml" or re.search(r"\bid *=", text):
            table = parse_toml(text)
        else:
            table = {"id": id_for(path), "picture": text}
        if mirror and "picture" not in table:
            raise ForayError("only a picture can be mirrored")
        rng_seed = read_rng_seed(table.pop("seed", DEFAULT_RNG_SEED))
        if not isinstance(table.get("id"), str):
            raise ForayError('not a map: it needs an id, such as id = "my-maze"')
        plan = _plan(table | {"mirror": True} if mirror else table)
        if problem := plan.problem():
            raise ForayError(problem)
    return Map(table["id"], plan, rng_seed)


def id_for(path: Path) -> str:
    """The id of a map that is named after its file, whose name need not be valid Unicode."""
    return path.stem.encode(errors="replace").decode()


def _find(source: str | Path) -> Path:
    if source in shipped_maps():
        return SHIPPED_MAPS / f"{source}.toml"
    path = Path(source)
    if source == path.stem and not path.exists():
        raise ForayError(f"no such file, and the shipped maps are {', '.join(shipped_maps())}")
    return path


def _plan(table: dict[str, Any]) -> Layout | MazeParameters:
    from foray.formats.toml import convert

    if "picture" in table:
        _refuse_other_keys(table, _PICTURE_KEYS, "map with a picture")
        return convert(table, _PictureMap).layout()
    if table.keys().isdisjoint(_DRAWN_KEYS - _RECIPE_KEYS):
        _refuse_other_keys(table, _RECIPE_KEYS, "recipe")
        return convert(table, MazeParameters)
    _refuse_other_keys(table, _DRAWN_KEYS, "drawn map")
    return convert(table, Layout)


def _refuse_other_keys(table: dict[str, Any], keys: set[str], kind: str) -> None:
    if unknown := sorted(table.keys() - keys):
        raise ForayError(f"{unknown[0]!r} is not a key of a {kind}")
