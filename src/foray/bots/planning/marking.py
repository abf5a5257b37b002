"""Marking an enemy: staying at least as near as it is to every gate.

A soldier that keeps this up cannot be passed, whether the enemy wants to come in or to get out again.
"""

from foray.bots.planning.atlas import BEYOND, Steps
from foray.bots.planning.position import Piece, Position

FAR_BACK = 30  # From further back than this, a marker just walks to the border, which takes no search.


def slack(gates: list[int], steps: Steps, enemy: Piece) -> int:
    """How many steps a marker has to spare at the gate where it has fewest. Below 0, the enemy can get through."""
    least, enemy_steps = BEYOND, enemy.steps
    for gate in gates:
        least = min(least, enemy_steps[gate] - steps[gate])
    return least


def marking_cell(position: Position, ant: Piece, enemy: Piece) -> int:
    """Where an ant at home should step to mark an enemy. If it has steps to spare, it closes in on an intruder."""
    atlas = position.atlas
    position.budget.need(50 + 4 * len(atlas.my_gates))
    gates = atlas.my_doors if enemy.is_abroad else atlas.my_gates
    facing = min(gates, key=lambda gate: enemy.steps[gate], default=ant.cell)
    is_prey = enemy.is_abroad and enemy.immune_ticks == 0

    def merit(cell: int) -> tuple[bool, bool, int, int]:
        steps, is_safe, is_home = atlas.steps_from(cell), position.is_safe(ant, cell), atlas.is_home(cell)
        if is_prey:
            return is_safe, is_home, min(slack(gates, steps, enemy), 2), -enemy.steps[cell]
        if atlas.to_my_gates[ant.cell] > 1:
            return is_safe, is_home, -steps[facing] - 2 * atlas.to_my_gates[cell], 0
        return is_safe, is_home, slack(gates, steps, enemy) - atlas.to_my_gates[cell], -steps[facing]

    if atlas.to_my_gates[ant.cell] > FAR_BACK and not is_prey:
        return atlas.nearer(ant.cell, atlas.to_my_gates)
    return max(atlas.choices(ant.cell), key=merit)
