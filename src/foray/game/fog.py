"""What a team senses of its enemies under fog."""

from foray.game.splitmix import nth_word
from foray.game.state import Ant, State
from foray.game.terms import ANTS_PER_TEAM, Team, Tile
from foray.typed import unsigned_remainder, unsigned_shift_right

SIGHT = 5
NOISE = 6
BAND = 2 * NOISE + 1


def apart(tile: Tile, other: Tile) -> int:
    """The Manhattan distance, through walls."""
    return abs(tile[0] - other[0]) + abs(tile[1] - other[1])


def is_seen(state: State, ant: Ant) -> bool:
    """Whether the other team can see this ant."""
    return not state.rules.fog or min(_distances(state, ant)) <= SIGHT


def readings(state: State, ant: Ant, seed: int) -> tuple[int, int, int]:
    """How far off this ant seems to each of its enemies. `seed` is the match's, as a signed int."""
    word = nth_word(seed, (2 * state.tick + (ant.team is Team.BLUE)) * ANTS_PER_TEAM + ant.id)
    first, second, third = _distances(state, ant)
    return (
        _blurred(first, word),
        _blurred(second, unsigned_shift_right(word, 16)),
        _blurred(third, unsigned_shift_right(word, 32)),
    )


def _blurred(distance: int, chance: int) -> int:
    """The middle of the distance's band, where chance says how the bands lie.

    The error is even from -NOISE to NOISE. Adding a seeded error would look the same, but whoever knew the seed
    could take it off again. Here the seed tells only where the bands lie, which the reading shows anyway.
    """
    return distance + NOISE - (distance + unsigned_remainder(chance, BAND)) % BAND


def _distances(state: State, ant: Ant) -> tuple[int, int, int]:
    grid = state.grid
    tile = grid.tile(ant.cell)
    first, second, third = state.colony(ant.team.other).ants
    return apart(tile, grid.tile(first.cell)), apart(tile, grid.tile(second.cell)), apart(tile, grid.tile(third.cell))
