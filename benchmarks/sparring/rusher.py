"""All three ants raid boldly. One that happens to be at home turns on a laden intruder close by."""

from tactics import Tactics

from foray.sdk import Action, World


def tick(world: World) -> Action:
    tactics = Tactics(world)
    for enemy in tactics.intruders:
        if (ant := tactics.nearest_soldier(enemy.tile, 4 + 3 * enemy.load if tactics.loot else 99)) is not None:
            tactics.keep_goal(ant, enemy)
    return tactics.action(is_bold=world.tick % 100 > 30)
