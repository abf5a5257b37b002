"""An influence map: scent spreads along the corridors of a maze, and fades."""

from dice import Dice


def corridors(width, height, dice):
    is_open = [dice.below(4) > 0 for _ in range(width * height)]
    links = [[] for _ in is_open]
    for cell in range(width * height):
        for other in (cell + 1, cell + width):
            if other < width * height and is_open[cell] and is_open[other]:
                links[cell].append(other)
                links[other].append(cell)
    return links


def spread(scent, links):
    result = []
    for cell, neighbours in enumerate(links):
        total = 0
        for other in neighbours:
            total += scent[other]
        result.append(0.5 * scent[cell] + 0.12 * total)
    return result


def run(seed):
    dice = Dice(seed)
    links = corridors(30 + dice.below(4), 16, dice)
    scent = [float(dice.below(100)) for _ in links]
    for _ in range(60):
        scent = spread(scent, links)
    return int(max(scent) * 1_000_000)
