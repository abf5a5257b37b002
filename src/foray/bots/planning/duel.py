"""A raider against the soldiers nearest to it, searched move by move for as long as the fuel lasts.

The same search serves empress on either side of the chase. Both really move at once, but it takes the enemy to know
each of its moves, so whatever it finds is sure.
"""

from typing import NamedTuple

from foray.bots.planning.atlas import BEYOND, Steps
from foray.bots.planning.budget import OutOfFuel
from foray.bots.planning.position import RULES, Piece, Position

# What things are worth to the raider
CAUGHT = -400.0
WAY_OUT = 60.0
WAY_OUT_PER_SEED = 40.0
JELLY = 150.0
PER_STEP_AHEAD = 2.0  # In the race to its best goal.
PER_STEP_CLOSE = 6.0  # More, once it is within
CLOSE_STEPS = 2.2  # this much of winning that race, since a soldier falls behind in a long chase.
PER_STEP_APART = 3.0  # From the soldier,
ELBOW_ROOM = 4  # though empress's own raider wants no more room than this.
PER_STEP_TRAPPED = 2.0  # Down a dead end.
PER_STEP_TO_LURE = 2.5

MOST_GOALS = 7
DEEPEST = 14
SETTLED_DEPTH = 5  # From this depth on, the search stops once three depths in a row agree.
NEAR_STEPS = 9  # With the two further apart than this, a shallow search will do.
CHASER_STEPS = 2  # A second enemy this near is taken to join the chase.
NODE_WORK = 12
NODES_A_CHECK = 16
NOBODY = -1


class Walker(NamedTuple):
    cell: int
    charge: int


class Scene(NamedTuple):
    """The `soldier` may do anything. The `chaser`, if there is one, runs straight at the raider."""

    raider: Walker
    load: int
    soldier: Walker
    chaser: Walker


class Goal(NamedTuple):
    """A door or jelly. `cover` is how far from it the soldiers are that take no part."""

    cell: int
    steps: Steps
    is_jelly: bool
    cover: int


class Duel:
    def __init__(self, position: Position, raider: Piece, soldiers: list[Piece], lure: int = NOBODY) -> None:
        """`soldiers` are in the order of their parts. Empress's own raider drifts toward the `lure` while it waits."""
        self._position, self._atlas = position, position.atlas
        atlas, soldier = position.atlas, soldiers[0]
        self._is_mine = raider in position.ants
        self._ant = raider if self._is_mine else soldier
        has_chaser = len(soldiers) > 1 and (not self._is_mine or raider.steps[soldiers[1].cell] <= CHASER_STEPS)
        chaser = Walker(soldiers[1].cell, soldiers[1].charge) if has_chaser else Walker(NOBODY, 0)
        self.scene = Scene(
            Walker(raider.cell, raider.charge), raider.load, Walker(soldier.cell, soldier.charge), chaser
        )
        self._onlookers = soldiers[1 + has_chaser :]
        self._raider = raider
        self._lure = None if lure == NOBODY else atlas.steps_from(lure)
        self._goals: list[Goal] = []
        self._nodes = self._most_nodes = 0

    def best_cell(self) -> int:
        """Where empress's ant should step. It searches ever deeper, and keeps the last answer that it finished."""
        budget, ant = self._position.budget, self._ant
        self._choose_goals()
        self._most_nodes = NODES_A_CHECK * 4 + budget.savings // (2 * NODE_WORK)
        moves = self._moves(self.scene, self._is_mine)
        moves = [move for move in moves if self._position.is_safe(ant, move.cell)] or moves
        is_near = self._raider.steps[self.scene.soldier.cell] <= NEAR_STEPS
        agreeing = 0
        for depth in range(1, DEEPEST + 1 if is_near else 3):
            try:
                value, best = self._best_move(self.scene, moves, depth, -1e9, 1e9)
            except OutOfFuel:
                break
            agreeing = agreeing + 1 if best == 0 else 1
            moves.insert(0, moves.pop(best))
            if len(moves) == 1 or abs(value) > -CAUGHT * 0.75 or (agreeing >= 3 and depth >= SETTLED_DEPTH):
                break
        budget.savings = max(0, budget.savings - self._nodes * NODE_WORK)
        return moves[0].cell

    def _best_move(
        self, scene: Scene, moves: list[Walker], depth: int, floor: float, ceiling: float
    ) -> tuple[float, int]:
        """Alpha-beta: the value to empress, held between `floor` and `ceiling`, and the index of its move."""
        replies, chaser, best = self._moves(scene, not self._is_mine), self._chase(scene), 0
        for index, move in enumerate(moves):
            worst, refuted_by = ceiling, 0
            for number, reply in enumerate(replies):
                raider, soldier = (move, reply) if self._is_mine else (reply, move)
                value = self._value(scene, raider, soldier, chaser, depth - 1, floor, worst)
                if value < worst:
                    worst, refuted_by = value, number
                if worst <= floor:
                    break
            # The reply that was best against this move is likely to be best against the next.
            replies[0], replies[refuted_by] = replies[refuted_by], replies[0]
            if worst > floor:
                floor, best = worst, index
            if floor >= ceiling:
                break
        return floor, best

    def _value(
        self, scene: Scene, raider: Walker, soldier: Walker, chaser: Walker, depth: int, floor: float, ceiling: float
    ) -> float:
        """What it is worth to empress if the ants make these moves."""
        self._nodes += 1
        if self._nodes % NODES_A_CHECK == 0:
            if self._nodes > self._most_nodes:
                raise OutOfFuel
            self._position.budget.need(3 * NODES_A_CHECK * NODE_WORK)
        sign = 1 if self._is_mine else -1
        if self._atlas.is_home(raider.cell) == self._is_mine:
            return sign * (_prize(False, scene.load) + 30 + depth)
        if _meet(scene.raider, raider, scene.soldier, soldier) or _meet(scene.raider, raider, scene.chaser, chaser):
            return sign * (CAUGHT - depth)
        if any(goal.cell == raider.cell and goal.is_jelly for goal in self._goals):
            return sign * (JELLY + 30 + depth)
        # The seeds are off the board for as long as the search follows the line in which they were picked up.
        weights = self._position.weights
        weight = weights[raider.cell]
        after = Scene(raider, scene.load + weight, soldier, chaser)
        if depth == 0:
            return sign * self._outlook(after)
        weights[raider.cell] = 0
        try:
            return self._best_move(after, self._moves(after, self._is_mine), depth, floor, ceiling)[0]
        finally:
            weights[raider.cell] = weight

    def _outlook(self, scene: Scene) -> float:
        """What a scene is worth to the raider."""
        cell, best = scene.raider.cell, -1e4
        for goal in self._goals:
            ahead = self._steps_ahead(scene, goal)
            value = PER_STEP_AHEAD * ahead + PER_STEP_CLOSE * max(0.0, min(ahead, 0.0) + CLOSE_STEPS)
            best = max(best, value + _prize(goal.is_jelly, scene.load) if ahead >= 0 else value)
        apart = self._atlas.steps_from(cell)[scene.soldier.cell]
        best += PER_STEP_APART * (min(apart, ELBOW_ROOM) if self._is_mine else apart)
        if self._lure is not None:
            best -= PER_STEP_TO_LURE * self._lure[cell]
        return best - PER_STEP_TRAPPED * self._atlas.dead_end_depth[cell]

    def _steps_ahead(self, scene: Scene, goal: Goal) -> float:
        """By how much the raider would be past a goal before any soldier is there. From 0 up, it wins the race."""
        steps, cost = goal.steps, RULES.move_resolution
        cover = min(goal.cover, steps[scene.soldier.cell])
        if scene.chaser.cell != NOBODY:
            cover = min(cover, steps[scene.chaser.cell])
        charge = cover * RULES.raider_speed(scene.load) + min(scene.raider.charge, cost - 1)
        return charge / cost - (steps[scene.raider.cell] + 1)

    def _choose_goals(self) -> None:
        position, atlas, raider = self._position, self._atlas, self._raider
        doors = atlas.their_doors if self._is_mine else atlas.my_doors
        jelly = [cell for cell in position.jelly if atlas.is_home(cell) != self._is_mine]
        position.budget.need(100 + 10 * (len(doors) + len(jelly)))
        goals: list[Goal] = []
        for cell in sorted(doors + jelly, key=lambda cell: raider.steps[cell])[: 2 * MOST_GOALS]:
            cover = min([BEYOND] + [onlooker.steps[cell] for onlooker in self._onlookers])
            goal = Goal(cell, atlas.steps_from(cell), cell in jelly, cover)
            # Jelly that a soldier cannot save is best forgotten, since the raider may not be going for it.
            if self._is_mine or not goal.is_jelly or self._steps_ahead(self.scene, goal) < 0:
                goals.append(goal)
        self._goals = sorted(goals, key=lambda goal: -self._steps_ahead(self.scene, goal))[:MOST_GOALS]

    def _moves(self, scene: Scene, of_raider: bool) -> list[Walker]:
        walker, cost = scene.raider if of_raider else scene.soldier, RULES.move_resolution
        charge = walker.charge + (RULES.raider_speed(scene.load) if of_raider else RULES.soldier_speed)
        moves: list[Walker] = []
        if charge >= cost:
            grid = self._atlas.grid
            for cell in grid.neighbours(walker.cell):
                if grid.floor[cell] and (of_raider or self._is_mine or self._atlas.is_home(cell)):
                    moves.append(Walker(cell, charge - cost))
        moves.append(Walker(walker.cell, min(charge, cost)))
        return moves

    def _chase(self, scene: Scene) -> Walker:
        cell, charge = scene.chaser.cell, scene.chaser.charge + RULES.soldier_speed
        if cell == NOBODY or charge < RULES.move_resolution:
            return Walker(cell, min(charge, RULES.move_resolution))
        to_raider = self._atlas.steps_from(scene.raider.cell)
        return Walker(self._atlas.nearer(cell, to_raider), charge - RULES.move_resolution)


def _prize(is_jelly: bool, load: int) -> float:
    return JELLY if is_jelly else WAY_OUT + WAY_OUT_PER_SEED * min(load, 5)


def _meet(raider: Walker, raider_next: Walker, soldier: Walker, soldier_next: Walker) -> bool:
    """Whether they end on one tile, or try to trade places."""
    return raider_next.cell == soldier_next.cell or (
        raider_next.cell == soldier.cell and soldier_next.cell == raider.cell
    )
