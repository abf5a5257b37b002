"""One ant always keeps goal at the border, and each intruder gets a keeper. The others raid."""

from tactics import Tactics

from foray.sdk import Action, World


def tick(world: World) -> Action:
    tactics = Tactics(world)
    to_home = tactics.to_home
    marks = tactics.intruders[:2] or sorted(world.enemies, key=lambda enemy: to_home.distance(enemy.tile))[:1]
    for enemy in marks:
        if (ant := tactics.nearest_soldier(enemy.tile, 99)) is not None:
            tactics.keep_goal(ant, enemy)
    return tactics.action(is_bold=world.tick % 200 > 150)
