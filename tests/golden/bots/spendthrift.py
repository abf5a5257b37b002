"""Does more on each tick, until a tick's fuel is not enough."""


def tick(world):
    print(sum(range(4**world.tick)))
    return ["Stop"] * 3
