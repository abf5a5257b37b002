"""One tick of the game, phase by phase."""

from foray.game.action import Action
from foray.game.basics import COMPASS, Dir, Team
from foray.game.grid import UNREACHABLE
from foray.game.outcome import Ending, EventKind
from foray.game.state import NO_LANE, Ant, LargeSeedState, State

MIRRORED_COMPASS = (Dir.N, Dir.S, Dir.W, Dir.E)


def play_tick(state: State, red: Action, blue: Action) -> None:
    """Play one tick of a game that has no result yet."""
    state.tick += 1
    _move(state, red, blue)
    # Eating comes before tagging, so a raider can be tagged on the tile that it has just emptied.
    _eat(state)
    # Banking does too, so that a soldier never dies holding seeds of the other half.
    _bank(state)
    _tag(state)
    _jelly(state)
    _large_seeds(state)
    _wear_off_immunity(state)
    check_end(state)


def _move(state: State, red: Action, blue: Action) -> None:
    cost = state.rules.move_resolution
    for ant, direction in zip(state.ants, red + blue, strict=True):
        ant.charge += state.speed(ant)
        target = state.grid.beside(ant.cell, direction)
        # `&` and not `and`, since a branch on random moves is the dearest thing in a tick.
        ant.heading = target if (ant.charge >= cost) & state.grid.floor[target] else ant.cell
    if any(_swapping(ant, enemy) for ant in state.red.ants for enemy in state.blue.ants):
        _cancel_swaps(state)
    for ant in state.ants:
        paid, kept = ant.charge - cost, min(ant.charge, cost)
        ant.charge = paid if ant.heading != ant.cell else kept
        ant.cell = ant.heading


def _swapping(ant: Ant, other: Ant) -> bool:
    return ant.heading == other.cell and other.heading == ant.cell and ant.cell != other.cell


def _cancel_swaps(state: State) -> None:
    """A raider cannot slip through a soldier: both stay, and they have met."""
    ants = list(state.ants)
    swaps = [(ant, other) for index, ant in enumerate(ants) for other in ants[index + 1 :] if _swapping(ant, other)]
    judged: Ant | None = None
    for ant, other in swaps:
        # Classic play judges only an ant's first swap, and only between ants that are still moving.
        if not state.rules.symmetric and (ant is judged or not _swapping(ant, other)):
            continue
        judged = ant
        if ant.team is not other.team and state.is_raider(ant) != state.is_raider(other):
            ant.heading, other.heading = ant.cell, other.cell
            _meet(state, ant, other)


def _eat(state: State) -> None:
    for ant in state.ants:
        if not state.is_raider(ant):
            continue
        if state.seeds[ant.cell]:
            state.seeds[ant.cell] = 0
            ant.carrying += 1
            state.fixture_changes += 1
        for large in state.large_seeds:
            if large.cell == ant.cell and large.on_board:
                large.on_board, large.carrier, large.recall_clock = False, ant, 0
                ant.carrying_large += 1
                state.fixture_changes += 1


def _bank(state: State) -> None:
    for ant in state.ants:
        if (ant.carrying or ant.carrying_large) and not state.is_raider(ant):
            state.note(EventKind.BANK, ant, state.load(ant))
            state.colony(ant.team).score += state.load(ant)
            _unload(state, ant)


def _unload(state: State, ant: Ant) -> None:
    ant.carrying = ant.carrying_large = 0
    for large in state.large_seeds:
        if large.carrier is ant:
            large.carrier = None


def _tag(state: State) -> None:
    for ant in state.red.ants:
        for enemy in state.blue.ants:
            if ant.cell == enemy.cell:
                _meet(state, ant, enemy)
    for ant in state.ants:
        if ant.doomed:
            _die(state, ant)


def _meet(state: State, ant: Ant, enemy: Ant) -> None:
    """Judge two enemies that have met. The dead fall only once every meeting is judged."""
    for victim, attacker in ((ant, enemy), (enemy, ant)):
        if victim.immune_ticks == 0 and (state.is_raider(victim) or attacker.immune_ticks > 0):
            victim.doomed = True


def _die(state: State, ant: Ant) -> None:
    state.note(EventKind.TAG, ant, state.load(ant))
    state.colony(ant.team.other).kills += 1
    if ant.carrying or ant.carrying_large:
        _scatter(state, ant)
        for large in state.large_seeds:
            if large.carrier is ant:
                large.on_board, large.cell, large.drift_clock, large.recall_clock = (
                    True,
                    ant.cell,
                    0,
                    0,
                )
        _unload(state, ant)
        state.fixture_changes += 1
    ant.cell, ant.charge, ant.doomed = state.colony(ant.team).nest, 0, False


def _scatter(state: State, ant: Ant) -> None:
    """Drop the ant's ordinary seeds in widening squares around it."""
    grid, left = state.grid, ant.carrying
    centre_x, centre_y = grid.tile(ant.cell)
    eastward = -1 if _plays_mirrored(state, grid.half(ant.cell)) else 1
    for radius in range(max(grid.width, grid.height)):
        for dy in range(-radius, radius + 1):
            for dx in range(-radius, radius + 1, 1 if abs(dy) == radius else 2 * radius):
                if left == 0:
                    return
                tile = (centre_x + eastward * dx, centre_y + dy)
                if grid.contains(tile) and _takes_scattered_seed(state, ant, grid.cell(tile)):
                    state.seeds[grid.cell(tile)] = 1
                    left -= 1


def _takes_scattered_seed(state: State, ant: Ant, cell: int) -> bool:
    grid = state.grid
    if not grid.floor[cell] or state.seeds[cell] or grid.half(cell) is not grid.half(ant.cell):
        return False
    # The ant walked here from its nest, so one table of distances serves wherever it dies.
    return not state.rules.symmetric or grid.steps_from(state.colony(ant.team).nest)[cell] != UNREACHABLE


def _plays_mirrored(state: State, half: Team) -> bool:
    """Whether east and west change places in this half's tie-breaks."""
    return state.rules.symmetric and half is Team.BLUE


def _jelly(state: State) -> None:
    for node in state.jelly:
        if node.live:
            for ant in state.colony(state.grid.half(node.cell).other).ants:
                if ant.cell == node.cell:
                    state.note(EventKind.JELLY, ant)
                    ant.immune_ticks = state.rules.jelly_immunity_ticks
                    node.regrow_clock = state.rules.jelly_respawn_ticks
                    state.fixture_changes += 1
                    break
        if not node.live:
            node.regrow_clock -= 1
            state.fixture_changes += node.live


def _large_seeds(state: State) -> None:
    for large in state.large_seeds:
        if large.on_board and not _recall(state, large) and large.lane != NO_LANE and large.cell != large.lane:
            large.drift_clock += 1
            if large.drift_clock >= state.rules.large_seed_drift_ticks:
                large.drift_clock = 0
                _drift(state, large)


def _recall(state: State, large: LargeSeedState) -> bool:
    """Run the recall clock, and say whether the seed went home."""
    for ant in state.colony(large.half).ants:
        if ant.cell == large.cell:
            break
    else:
        large.recall_clock = 0
        return False
    if state.grid.steps_within_half(large.home)[large.cell] < state.rules.large_seed_recall_min_steps:
        large.recall_clock = 0
        return False
    large.recall_clock += 1
    if large.recall_clock < state.rules.large_seed_recall_ticks:
        return False
    state.note(EventKind.RECALL, ant)
    large.cell, large.drift_clock, large.recall_clock = large.home, 0, 0
    state.fixture_changes += 1
    return True


def _drift(state: State, large: LargeSeedState) -> None:
    steps = state.grid.steps_within_half(large.lane)
    for direction in MIRRORED_COMPASS if _plays_mirrored(state, large.half) else COMPASS:
        target = state.grid.beside(large.cell, direction)
        if UNREACHABLE < steps[target] < steps[large.cell]:
            if not _drift_is_blocked(state, large, target):
                large.cell = target
                state.fixture_changes += 1
            return


def _drift_is_blocked(state: State, large: LargeSeedState, target: int) -> bool:
    """In symmetric play only an earlier seed that is still on its way blocks, so every seed gets to its lane."""
    symmetric = state.rules.symmetric
    for other in state.large_seeds:
        if symmetric and other is large:
            break
        if other.on_board and other.cell == target and not (symmetric and other.cell == other.lane):
            return True
    return False


def _wear_off_immunity(state: State) -> None:
    for ant in state.ants:
        if ant.immune_ticks > 0:
            ant.immune_ticks -= 1


def check_end(state: State) -> None:
    """Give the state its result if the game is over."""
    red_swept = 0 < state.blue.worth <= state.red.score
    blue_swept = 0 < state.red.worth <= state.blue.score
    if red_swept and blue_swept and state.rules.symmetric:
        state.end(Ending.SWEPT, state.score.leader())
    elif red_swept or blue_swept:
        state.end(Ending.SWEPT, Team.RED if red_swept else Team.BLUE)
    elif state.tick >= state.simulation.max_ticks:
        state.end(Ending.TIME_LIMIT, state.score.leader())
