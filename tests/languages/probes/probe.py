"""Asks the Python SDK all that probe.c and probe.rs ask the library. Each topic's answers become one line a tick."""

from dataclasses import astuple, replace

from foray.sdk import COMPASS, Action, Dir, Maze, Model, Random, Role, Rules, Team, Tracker, steps_apart

NUMBERS = {
    Dir.STOP: 0,
    Dir.N: 1,
    Dir.S: 2,
    Dir.E: 3,
    Dir.W: 4,
    Team.RED: 0,
    Team.BLUE: 1,
    Role.SOLDIER: 0,
    Role.RAIDER: 1,
}


def flat(value):
    if isinstance(value, list):
        yield len(value)
    if isinstance(value, list | tuple):
        yield from (number for item in value for number in flat(item))
    elif hasattr(value, "__dataclass_fields__"):
        yield from flat(astuple(value))
    else:
        yield NUMBERS[value] if isinstance(value, str) else int(value)


def shown(world):
    board = world.board
    return (
        *(world.tick, world.timestep_ms, world.team, board.width, board.height, board.border_x, list(board.walls)),
        *(world.score, world.seeds_remaining, tuple(world.my_agents), world.enemies, world.seeds, world.large_seeds),
        *(world.jelly, world.unseen, world.fog is not None),
    )


def position(model):
    ants = tuple(
        (a.id, a.tile, a.role, a.carrying, a.carrying_large, a.load, a.immune_ticks, a.charge, a.can_move_this_tick)
        for team in Team
        for a in model.ants(team)
    )
    return model.team, model.tick, model.over, model.lead, model.score, model.kills, ants


def walked(routes, start):
    return routes.step(start), routes.distance(start), routes.within(start, 9), routes.path(start)


class Probe:
    def __init__(self):
        self.lines = []
        self.dice, self.tracker = Random(-5), Tracker()
        self.rules = replace(Rules(), light_load=1, large_seed_value=5, symmetric=False, fog=True, stalemate_ticks=9)
        self.other_tracker = Tracker(self.rules, 100)
        self.last = None

    def say(self, topic, *values):
        total = 0
        for number in flat(values):
            total = (total * 31 + number) % 2**32
        self.lines.append(f"{topic} {total}")

    def wander(self):
        return Action(*(COMPASS[self.dice.below(4)] for _ in range(3)))

    def __call__(self, world):
        maze, team, here = Maze.of(world), world.team, world.my_agents[0].tile
        there = (self.dice.randint(-1, world.board.width), self.dice.randint(-1, world.board.height))
        avoid = [enemy.tile for enemy in world.enemies]
        if self.last is None:
            self.last, self.first_routes, self.first_model = world, maze.to_tile(here), Model.of(world)
        self.say("world", shown(world), world.enemy_seeds)
        self.say("basics", Dir.W.of(here), team.other, steps_apart(here, there), self.dice.next_word())
        self.say("rules", Rules(), self.rules.load(2, 3), self.rules.raider_speed(4))
        self.say(
            "maze",
            *(maze.board.width, maze.is_floor(there), maze.tiles(), maze.half(here), maze.last_column(team)),
            *(list(maze.border(team)), maze.neighbours(here), maze.legal_moves(here), maze.distance(here, there)),
        )
        searches = maze.to_tile(there), maze.to_nearest(world.seeds, avoid), maze.to_seeds(world, avoid)
        self.say(
            "routes", *(walked(each, here) for each in (*searches, maze.to_border(team), maze.to_home(team, avoid)))
        )

        model = self.tracker.update(world)
        self.say("fog", *((maze.whereabouts(world, e), self.tracker.whereabouts(e.id)) for e in world.unseen))

        def may_enter(tile, steps):
            return model.after(Action()).load_on(tile) == 0 and steps < 12

        self.say("explore", maze.explore(here, may_enter, lambda walk: walk.tile == there or walk.steps == 11))
        played = model.copy()
        for _ in range(5):
            played.step(self.wander(), self.wander())
        self.say(
            "model",
            *(position(model), position(played), played.nest(team), list(played.jelly_clocks().items())),
            *(tuple(played.agents(team.other)), shown(played.world(team.other))),
            position(Model.of(played.world(team))),
        )
        ruled = Model.of(world, self.rules, 100).after(self.wander(), self.wander())
        self.say("ruled", position(ruled), position(self.other_tracker.update(world)))
        self.first_model.step(self.wander(), self.wander())
        self.say("kept", shown(self.last), walked(self.first_routes, here), position(self.first_model))
        self.last = world
        to_seeds, to_home = maze.to_seeds(world), maze.to_home(team)
        return Action(*((to_home if ant.load > 4 else to_seeds).step(ant.tile) for ant in world.my_agents))
