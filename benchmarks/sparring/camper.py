"""All three ants raid until it has lost 8 points. Then it stands on the best seed that is left, and on jelly."""

from tactics import Tactics

from foray.sdk import Action, World


def tick(world: World) -> Action:
    tactics = Tactics(world)
    if world.score.of(world.team.other) + sum(enemy.load for enemy in world.enemies) >= 8:
        seeds = [tile for tile in tactics.large + world.seeds if tactics.is_home(tile)]
        jelly = [node.tile for node in world.jelly if tactics.is_home(node.tile)]
        is_ahead = world.score.leader() is world.team
        for tile in seeds[:1] + (jelly + seeds[1:])[: 2 * is_ahead]:
            if (ant := tactics.nearest_soldier(tile, 99)) is not None:
                tactics.stand_on(ant, tile)
    for enemy in tactics.intruders:
        if (ant := tactics.nearest_soldier(enemy.tile, 6)) is not None:
            tactics.stand_on(ant, enemy.tile)
    return tactics.action(is_bold=world.tick % 200 > 150)
