"""What a team senses of its enemies under fog."""

from typing import TypeAlias

from foray.game.basics import ANTS_PER_TEAM, Team, steps_apart
from foray.game.splitmix import nth_word
from foray.game.state import AntState, State
from foray.typed import unsigned_remainder, unsigned_shift_right

SIGHT = 5
NOISE = 6
BAND = 2 * NOISE + 1

Readings: TypeAlias = tuple[int, int, int]


def readings(state: State, ant: AntState, rng_seed: int) -> Readings | None:
    """How far off an ant seems to each of its enemies, or None if they see it. `rng_seed` is the match's, signed."""
    grid, enemies = state.grid, state.colony(ant.team.other).ants
    tile = grid.tile(ant.cell)
    first = steps_apart(tile, grid.tile(enemies[0].cell))
    second = steps_apart(tile, grid.tile(enemies[1].cell))
    third = steps_apart(tile, grid.tile(enemies[2].cell))
    if min(first, second, third) <= SIGHT:
        return None
    word = nth_word(rng_seed, (2 * state.tick + (ant.team is Team.BLUE)) * ANTS_PER_TEAM + ant.id)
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
