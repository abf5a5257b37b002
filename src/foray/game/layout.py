"""A maze as it stands before the first tick."""

from dataclasses import dataclass, field

from foray.game.basics import Tile
from foray.game.rules import out_of_range

MAX_SIDE = 256
# Each large seed keeps two tables of distances as large as the board.
MAX_LARGE_SEEDS_PER_HALF = 64


@dataclass(frozen=True, slots=True)
class Layout:
    """The walls, nests and fixtures of a maze. Red's half is x < border_x."""

    id: str
    width: int
    height: int
    border_x: int
    red_nest: Tile
    blue_nest: Tile
    walls: list[Tile] = field(default_factory=list)
    red_seeds: list[Tile] = field(default_factory=list)
    blue_seeds: list[Tile] = field(default_factory=list)
    red_jelly: list[Tile] = field(default_factory=list)
    blue_jelly: list[Tile] = field(default_factory=list)
    red_large_seeds: list[Tile] = field(default_factory=list)
    blue_large_seeds: list[Tile] = field(default_factory=list)

    def named_tiles(self) -> list[tuple[str, list[Tile]]]:
        """Every tile that the layout names, by its key."""
        return [
            ("walls", self.walls),
            ("red_nest", [self.red_nest]),
            ("blue_nest", [self.blue_nest]),
            ("red_seeds", self.red_seeds),
            ("blue_seeds", self.blue_seeds),
            ("red_jelly", self.red_jelly),
            ("blue_jelly", self.blue_jelly),
            ("red_large_seeds", self.red_large_seeds),
            ("blue_large_seeds", self.blue_large_seeds),
        ]

    def problem(self) -> str | None:
        """Say why the engine cannot run on this layout, or return None. `unfit_for_a_match` asks for more."""
        most_large_seeds = max(len(self.red_large_seeds), len(self.blue_large_seeds))
        problem = (
            out_of_range("width", self.width, 2, MAX_SIDE)
            or out_of_range("height", self.height, 1, MAX_SIDE)
            or out_of_range("border_x", self.border_x, 1, self.width - 1)
            or out_of_range("the number of large seeds on a half", most_large_seeds, 0, MAX_LARGE_SEEDS_PER_HALF)
        )
        if problem is not None:
            return problem
        for name, tiles in self.named_tiles():
            for x, y in tiles:
                if not (0 <= x < self.width and 0 <= y < self.height):
                    return f"{name}: ({x}, {y}) is off the board"
        return None
