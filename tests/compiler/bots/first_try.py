# My first bot. Everything is in dicts and globals, and it prints a lot so that I can see what it does.
import random
import sys
from collections import deque

from foray.sdk import Action, Dir

DEBUG = True
MOVES = {"N": (0, -1), "S": (0, 1), "E": (1, 0), "W": (-1, 0)}
SETTINGS = {"greed": 4, "fear": 3, "wander": 0.1, "name": "first try", "guard": True}

walls = set()
floor = set()
home = []
width = 0
height = 0
ants = {}
visits = {}
history = []


def log(message, *values):
    if DEBUG:
        print(message % values)


def setup(world):
    global width, height
    width = world.board.width
    height = world.board.height
    for wall in world.board.walls:
        walls.add(wall)
    for x in range(width):
        for y in range(height):
            if (x, y) not in walls:
                floor.add((x, y))
    if world.team == "red":
        column = world.board.border_x - 1
    else:
        column = world.board.border_x
    for tile in floor:
        if tile[0] == column:
            home.append(tile)
    for ant in world.my_agents:
        ants[ant.id] = {"job": "raid", "target": None, "stuck": 0, "last": ant.tile, "trips": 0}
    if SETTINGS["guard"]:
        ants[2]["job"] = "guard"
    log("%s: %dx%d board, %d floor tiles, %d ways home", SETTINGS["name"], width, height, len(floor), len(home))


def neighbours(tile):
    result = []
    for name in MOVES:
        dx, dy = MOVES[name]
        other = (tile[0] + dx, tile[1] + dy)
        if other in floor:
            result.append([name, other])
    return result


def bfs(start, goals, avoid=[]):
    """Returns (first move, distance, goal), or None."""
    if start in goals:
        return "STOP", 0, start
    seen = {start}
    queue = deque()
    for name, other in neighbours(start):
        if other not in avoid:
            queue.append((other, name, 1))
            seen.add(other)
    while len(queue) > 0:
        tile, first, steps = queue.popleft()
        if tile in goals:
            return first, steps, tile
        for name, other in neighbours(tile):
            if other in seen or other in avoid:
                continue
            seen.add(other)
            queue.append((other, first, steps + 1))
    return None


def manhattan(a, b):
    return abs(a[0] - b[0]) + abs(a[1] - b[1])


def is_mine(world, tile):
    if world.team == "red":
        return tile[0] < world.board.border_x
    return tile[0] >= world.board.border_x


def danger_zone(world):
    zone = set()
    for enemy in world.enemies:
        if enemy.role == "soldier":
            zone.add(enemy.tile)
            for name, other in neighbours(enemy.tile):
                zone.add(other)
    return zone


def closest_enemy(world, ant, role):
    best = None
    best_distance = sys.maxsize
    for enemy in world.enemies:
        if enemy.role != role:
            continue
        distance = manhattan(ant.tile, enemy.tile)
        if distance < best_distance:
            best = enemy
            best_distance = distance
    return best, best_distance


def wander(ant):
    options = neighbours(ant.tile)
    random.shuffle(options)
    fewest = float("inf")
    choice = "STOP"
    for name, other in options:
        count = visits.get(other, 0)
        if count < fewest:
            fewest = count
            choice = name
    return choice


def raid(world, ant, taken):
    me = ants[ant.id]
    zone = danger_zone(world)
    if ant.immune_ticks > 5:
        zone = set()
    enemy, distance = closest_enemy(world, ant, "soldier")
    scared = enemy is not None and distance <= SETTINGS["fear"] and ant.carrying > 0
    seeds = set(world.enemy_seeds) - taken
    if ant.load >= SETTINGS["greed"] or scared or not seeds:
        if me["job"] != "return":
            log("ant %d heads home with %d", ant.id, ant.load)
        me["job"] = "return"
    if me["job"] == "return" and is_mine(world, ant.tile):
        me["job"] = "raid"
        me["trips"] += 1
    if me["job"] == "return":
        found = bfs(ant.tile, home, zone)
    else:
        found = bfs(ant.tile, seeds, zone)
    if found == None:
        me["target"] = None
        return wander(ant)
    move, steps, goal = found
    me["target"] = goal
    for seed in seeds:
        if manhattan(seed, goal) <= 3:
            taken.add(seed)
    return move


def guard(world, ant):
    me = ants[ant.id]
    enemy, distance = closest_enemy(world, ant, "raider")
    if enemy and enemy.immune_ticks == 0:
        me["target"] = enemy.tile
    elif me["target"] is None or me["target"] == ant.tile:
        me["target"] = random.choice(home)
    try:
        move, steps, goal = bfs(ant.tile, [me["target"]])
    except TypeError:
        log("the guard cannot get to %s", me["target"])
        me["target"] = None
        return "STOP"
    return move


def report(world):
    total = 0
    for number in ants:
        total += ants[number]["trips"]
    average = total / len(ants)
    busiest = sorted(visits.items(), key=lambda pair: -pair[1])[:3]
    print("tick {:>4}: {} trips ({:.2f} each), busiest {}".format(world.tick, total, average, busiest))
    print("last moves: " + " ".join("".join(move[0] for move in moves) for moves in history[-5:]))


def tick(world):
    moves = []
    taken = set()
    for ant in world.my_agents:
        me = ants[ant.id]
        if ant.tile in visits:
            visits[ant.tile] += 1
        else:
            visits[ant.tile] = 1
        if me["last"] == ant.tile:
            me["stuck"] = me["stuck"] + 1
        else:
            me["stuck"] = 0
        me["last"] = ant.tile

        if me["stuck"] > 6 or random.random() < SETTINGS["wander"]:
            move = wander(ant)
        elif me["job"] == "guard":
            move = guard(world, ant)
        else:
            move = raid(world, ant, taken)
        moves.append(move)
    history.append(moves)
    if world.tick % 25 == 0:
        report(world)
    return Action(Dir[moves[0]], Dir[moves[1]], Dir[moves[2]])
