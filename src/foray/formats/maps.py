"""Map files: a drawn maze, or a recipe for the generator."""

from dataclasses import dataclass, fields
from pathlib import Path

from foray.errors import ForayError
from foray.files import blaming
from foray.game.generator import MazeParameters, generate
from foray.game.layout import Layout
from foray.game.seeds import SEED_FORM, parse_seed
from foray.typed import wrapping_add

SHIPPED_MAPS = Path(__file__).with_name("shipped")
DEFAULT_MAP = "mirror-32x16"
DEFAULT_SEED = 0xC0FFEE

_RECIPE_KEYS = {"id", *(field.name for field in fields(MazeParameters))}
_DRAWN_KEYS = {field.name for field in fields(Layout)}


@dataclass(frozen=True, slots=True)
class Map:
    """A maze or a family of mazes. `seed` is the one that a match takes if it is given none."""

    id: str
    plan: Layout | MazeParameters
    seed: int = DEFAULT_SEED

    def layout(self, seed: int) -> Layout:
        """The maze for a seed. A drawn map is the same for all."""
        return self.plan if isinstance(self.plan, Layout) else generate(self.plan, wrapping_add(seed, 0))


def read_seed(seed: object) -> int:
    """A seed given as an int or as text, as an unsigned int."""
    signed = parse_seed(str(seed))
    if signed is None:
        raise ForayError(f"seed must be {SEED_FORM}, not {seed!r}")
    return signed % 2**64


def seed_text(seed: int) -> str:
    return f"0x{seed:X}"


def load_map(source: str | Path) -> Map:
    """Read a map file, or the shipped map of that name."""
    # Reading a replay needs this module, but no TOML.
    from foray.formats.toml import convert, read_toml

    with blaming(source):
        table = read_toml(SHIPPED_MAPS / f"{source}.toml" if source == DEFAULT_MAP else Path(source))
        seed = read_seed(table.pop("seed", DEFAULT_SEED))
        if not isinstance(table.get("id"), str):
            raise ForayError('not a map: it needs an id, such as id = "my-maze"')
        drawn = not table.keys().isdisjoint(_DRAWN_KEYS - _RECIPE_KEYS)
        if unknown := sorted(table.keys() - (_DRAWN_KEYS if drawn else _RECIPE_KEYS)):
            raise ForayError(f"{unknown[0]!r} is not a key of a {'drawn map' if drawn else 'recipe'}")
        plan = convert(table, Layout) if drawn else convert(table, MazeParameters)
        if problem := plan.problem():
            raise ForayError(problem)
    return Map(table["id"], plan, seed)
