"""One tick of the game, phase by phase."""

from dataclasses import replace
from typing import TypeAlias

from foray.game import classic
from foray.game.action import Action
from foray.game.basics import COMPASS, Dir, Team
from foray.game.grid import UNREACHABLE
from foray.game.outcome import Ending, EventKind
from foray.game.state import NO_CARRIER, AntState, Colony, LargeSeedState, State
from foray.typed import seldom_called, unchecked

MIRRORED_COMPASS = (Dir.N, Dir.S, Dir.W, Dir.E)

Step: TypeAlias = tuple[AntState, int]
"""An ant that has had its move, and the cell that it started on."""
Meeting: TypeAlias = tuple[AntState, AntState]


def play_tick(state: State, red: Action, blue: Action) -> None:
    """Play one tick of a match that has no result yet."""
    state.tick += 1
    blocked = _move(state, red, blue)
    # Eating comes before tagging, so a raider can be tagged on the tile that it has just emptied. Banking does too, so
    # that a soldier never dies holding seeds of the other half.
    _eat_and_bank(state, state.red)
    _eat_and_bank(state, state.blue)
    _tag(state, blocked)
    _jelly(state)
    _large_seeds(state)
    _wear_off_immunity(state)
    check_end(state)


def _move(state: State, red: Action, blue: Action) -> list[Meeting] | None:
    """Move every ant. If any enemies may have tried to trade tiles, return the pairs that blocked each other."""
    red_origins, blue_origins = state.red.cells, state.blue.cells
    _move_colony(state, state.red, red)
    _move_colony(state, state.blue, blue)
    if state.red.stands_on_any(blue_origins) and state.blue.stands_on_any(red_origins):
        return _undo_swaps(state, red_origins + blue_origins)
    return None


def _move_colony(state: State, colony: Colony, action: Action) -> None:
    first, second, third = colony.ants
    _step(state, first, action.first)
    _step(state, second, action.second)
    _step(state, third, action.third)


@unchecked
def _step(state: State, ant: AntState, direction: Dir) -> None:
    cost, origin = state.rules.move_resolution, ant.cell
    charge, target = ant.charge + state.speed(ant), state.grid.beside(origin, direction)
    # `&` and not `and`, since a branch on random moves is the dearest thing in a tick.
    ant.cell = target if (charge >= cost) & state.grid.floor[target] else origin
    paid, kept = charge - cost, min(charge, cost)
    ant.charge = paid if ant.cell != origin else kept


def _swapped(step: Step, other_step: Step) -> bool:
    (ant, origin), (other, other_origin) = step, other_step
    return ant.cell == other_origin and other.cell == origin and origin != other_origin


@seldom_called
def _undo_swaps(state: State, origins: tuple[int, int, int, int, int, int]) -> list[Meeting]:
    """A raider cannot slip through a soldier: both go back, with the charge that they paid, and they have met.

    Enemies on one half are always a soldier and a raider. Across the border they have the same role, and pass:

        . a x . | . . . .   blocked          . . . a | x . . .   they trade tiles
    """
    steps: list[Step] = list(zip(state.ants, origins, strict=True))
    swaps = [(step, other) for index, step in enumerate(steps) for other in steps[index + 1 :] if _swapped(step, other)]
    blocked: list[Meeting] = []
    judged: AntState | None = None
    for step, other_step in swaps:
        (ant, origin), (other, other_origin) = step, other_step
        if classic.judges_only_first_swap(state.rules) and (ant is judged or not _swapped(step, other_step)):
            continue
        judged = ant
        if ant.team is not other.team and state.grid.half(origin) is state.grid.half(other_origin):
            ant.cell, other.cell = origin, other_origin
            ant.charge = other.charge = state.rules.move_resolution
            blocked.append((ant, other))
    return blocked


def _eat_and_bank(state: State, colony: Colony) -> None:
    """Only raiders eat and only soldiers bank, so the two phases can share one look at each ant."""
    first, second, third = colony.ants
    _eat_or_bank(state, first)
    _eat_or_bank(state, second)
    _eat_or_bank(state, third)


def _eat_or_bank(state: State, ant: AntState) -> None:
    if state.is_raider(ant):
        _eat(state, ant)
    elif ant.carrying or ant.carrying_large:
        _bank(state, ant)


def _eat(state: State, raider: AntState) -> None:
    if state.seeds[raider.cell]:
        state.pick_up_seed(raider)
    for index, large in enumerate(state.large_seeds):
        if large.cell == raider.cell and large.on_board:
            state.pick_up_large_seed(index, raider)


@seldom_called
def _bank(state: State, ant: AntState) -> None:
    state.note(EventKind.BANK, ant, state.load(ant))
    state.colony(ant.team).score += state.load(ant)
    state.last_bank_tick = state.tick
    _unload(state, ant)


def _unload(state: State, ant: AntState) -> None:
    ant.carrying = ant.carrying_large = 0
    for index, large in enumerate(state.large_seeds):
        if large.is_held_by(ant):
            state.set_large_seed(index, replace(large, carrier=NO_CARRIER))


def _tag(state: State, blocked: list[Meeting] | None) -> None:
    """Every meeting is judged before any ant falls, so an ant that dies still tags those that it met."""
    if blocked is not None or state.red.stands_on_any(state.blue.cells):
        for ant in _tagged(state, blocked):
            _die(state, ant)


@seldom_called
def _tagged(state: State, blocked: list[Meeting] | None) -> list[AntState]:
    return [
        ant
        for ant in state.ants
        if any(_tags(state, enemy, ant, blocked) for enemy in state.colony(ant.team.other).ants)
    ]


def _tags(state: State, enemy: AntState, ant: AntState, blocked: list[Meeting] | None) -> bool:
    if ant.immune_ticks > 0 or not (state.is_raider(ant) or enemy.immune_ticks > 0):
        return False
    return ant.cell == enemy.cell or (blocked is not None and ((ant, enemy) in blocked or (enemy, ant) in blocked))


@seldom_called
def _die(state: State, ant: AntState) -> None:
    state.note(EventKind.TAG, ant, state.load(ant))
    state.colony(ant.team.other).kills += 1
    if ant.carrying or ant.carrying_large:
        _scatter(state, ant)
        for index, large in enumerate(state.large_seeds):
            if large.is_held_by(ant):
                # The tick in which it falls counts.
                state.put_large_seed(index, ant.cell, state.rules.large_seed_drift_ticks - 1)
        _unload(state, ant)
    ant.cell, ant.charge = state.colony(ant.team).nest, 0


def _scatter(state: State, ant: AntState) -> None:
    """Drop the ant's ordinary seeds in widening squares around it. On Red's half the order begins:

    2 3 4
    5 1 6
    7 8 9
    """
    grid, left = state.grid, ant.carrying
    centre_x, centre_y = grid.tile(ant.cell)
    eastward = -1 if classic.breaks_ties_mirrored(state.rules, grid.half(ant.cell)) else 1
    for radius in range(max(grid.width, grid.height)):
        for dy in range(-radius, radius + 1):
            for dx in range(-radius, radius + 1, 1 if abs(dy) == radius else 2 * radius):
                if left == 0:
                    return
                tile = (centre_x + eastward * dx, centre_y + dy)
                if grid.contains(tile) and _takes_scattered_seed(state, ant, grid.cell(tile)):
                    state.put_seed(grid.cell(tile))
                    left -= 1


def _takes_scattered_seed(state: State, ant: AntState, cell: int) -> bool:
    grid = state.grid
    if not grid.floor[cell] or state.seeds[cell] or grid.half(cell) is not grid.half(ant.cell):
        return False
    if classic.scatters_into_pockets(state.rules):
        return True
    # The ant walked here from its nest, so one table of distances serves wherever it dies.
    return grid.steps_from(state.colony(ant.team).nest)[cell] != UNREACHABLE


def _jelly(state: State) -> None:
    for index, node in enumerate(state.jelly):
        raiders = state.colony(state.grid.half(node.cell).other)
        if not node.live:
            if state.tick >= node.regrows_at:
                state.set_ticks_to_regrow(index, 0)
        elif raiders.stands_on(node.cell):
            ant = raiders.first_on(node.cell)
            state.note(EventKind.JELLY, ant)
            ant.immune_ticks = state.rules.jelly_immunity_ticks
            # The tick in which it is eaten counts.
            state.set_ticks_to_regrow(index, max(0, state.rules.jelly_respawn_ticks - 1))


def _large_seeds(state: State) -> None:
    for index, large in enumerate(state.large_seeds):
        if large.on_board and not _recall(state, index, large) and state.tick >= large.drifts_at:
            state.put_large_seed(index, _drift_target(state, index), state.rules.large_seed_drift_ticks)


def _recall(state: State, index: int, large: LargeSeedState) -> bool:
    """Run the recall clock, and say whether the seed went home."""
    owners, rules = state.colony(large.half), state.rules
    if (
        not owners.stands_on(large.cell)
        or state.grid.steps_within_half(large.home)[large.cell] < rules.large_seed_recall_min_steps
    ):
        if large.recall_clock:
            state.set_recall_clock(index, 0)
        return False
    if large.recall_clock + 1 < rules.large_seed_recall_ticks:
        state.set_recall_clock(index, large.recall_clock + 1)
        return False
    state.note(EventKind.RECALL, owners.first_on(large.cell))
    state.set_recall_clock(index, 0)
    state.put_large_seed(index, large.home, rules.large_seed_drift_ticks)
    return True


@seldom_called
def _drift_target(state: State, index: int) -> int:
    """The next cell of a large seed's way to its lane, or its own cell if it cannot go on."""
    large = state.large_seeds[index]
    if large.is_astray:
        steps = state.grid.steps_within_half(large.lane)
        for direction in MIRRORED_COMPASS if classic.breaks_ties_mirrored(state.rules, large.half) else COMPASS:
            target = state.grid.beside(large.cell, direction)
            if UNREACHABLE < steps[target] < steps[large.cell]:
                return large.cell if _drift_is_blocked(state, index, target) else target
    return large.cell


def _drift_is_blocked(state: State, index: int, target: int) -> bool:
    """Only an earlier seed that is still on its way blocks, so every seed gets to its lane."""
    any_blocks = classic.any_large_seed_blocks(state.rules)
    others = state.large_seeds if any_blocks else state.large_seeds[:index]
    return any(other.on_board and other.cell == target and (any_blocks or other.cell != other.lane) for other in others)


def _wear_off_immunity(state: State) -> None:
    for ant in state.ants:
        if ant.immune_ticks > 0:
            ant.immune_ticks -= 1


def check_end(state: State) -> None:
    """Give the state its result if the match is over."""
    red_swept = 0 < state.blue.worth <= state.red.score
    blue_swept = 0 < state.red.worth <= state.blue.score
    if red_swept and blue_swept:
        state.end(Ending.SWEPT, Team.RED if classic.red_wins_double_sweep(state.rules) else state.score.leader())
    elif red_swept or blue_swept:
        state.end(Ending.SWEPT, Team.RED if red_swept else Team.BLUE)
    elif state.tick >= state.last_tick:
        state.end(Ending.TIME_LIMIT, state.score.leader())
