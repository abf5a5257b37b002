"""A strong bot, written to be learned from.

On every tick it picks guards for the most dangerous enemies, and the other ants raid. A raider plans over the tiles
that it can get to before any enemy (danger.py), and a move near an enemy is tried on the forward model (skirmish.py).

The constants are lengths in steps unless they say otherwise. To try another value:

    foray compare queen:FULL_LOAD=4 queen --max-ticks 2000
"""

from foray.bots.danger import HORIZON, PORCH, RULES, Danger, Runner
from foray.bots.skirmish import checked
from foray.sdk import FAR, Action, Agent, Dir, Enemy, Maze, Random, Role, Routes, Tile, Walk, World, steps_apart

# Guarding
MOST_GUARDS = 2  # A second ant guards only while there is a second intruder.
HANDY_STEPS = 8  # Any free ant this near to a laden intruder joins the chase.
TURN_BACK_COST = 4  # What calling off a raid costs, beyond the walk.
WALK_BACK_WEIGHT = 3  # How many times over that walk counts, if no intruder makes it urgent.
WAIT_OUT_TICKS = 8  # An enemy with more immunity than this is left alone.
RECALL_COLUMNS = 4  # A large seed that has drifted this near to the border is worth standing on.
CHASE_STEPS = 40  # Within this, a guard plans afresh on every tick,
REPLAN_TICKS = 12  # and beyond it only this often, as one search of a large board takes a fifth of a tick's fuel.

# Raiding
FULL_LOAD = 6  # The most that a raider chooses to carry.
LIGHT_DETOUR = 10  # How far out of its way a raider goes for a seed that will not slow it,
HEAVY_DETOUR = 3  # and for one that will.
LARGE_SEED_PULL = 4  # How much further it goes for a large seed than for an ordinary one.
SEEDS_TRIED = 2  # Each costs a search for the way out.
MOST_GOALS = 500  # Of more seeds than this, a sample is enough to steer by from afar.
ELBOW_ROOM = 5  # Raiders keep their goals this far apart, so that one soldier cannot stop both.
JELLY_ALARM = 8  # Jelly is slow to regrow, so it is eaten only with an enemy this near.
HUNT_STEPS = 2  # An immune raider goes this far to tag a soldier.

# Breaking a stand-off, which would otherwise go to the side that burns less fuel
PATIENCE_TICKS = 60  # With no score for this long, raiders grow restless:
NERVE = 2  # they fear only the tiles this near to an enemy,
FIDGET_TICKS = 10  # and move at random once in so many ticks, so that no dance repeats for ever.

dice = Random(0x51EE)
last_score = 0
last_scored_at = 0
long_walks: dict[int, Routes] = {}
"""By its id, the way that a guard follows while its goal is far off."""


def tick(world: World) -> Action:
    # This covers the first tick, in which reading the walls of a large board takes much of the fuel.
    if not any(ant.can_move_this_tick for ant in world.my_agents):
        return Action()
    maze = Maze.of(world)
    danger = Danger(world, maze)
    loot = world.enemy_seeds
    defence, raids = Defence(world, maze, danger), Raids(world, maze, danger, loot, is_restless(world))
    marks = defence.choose_guards(all_hands=not loot)

    def plan(ant: Agent) -> Dir:
        if ant.id not in marks:
            return raids.move(ant)
        return raids.run_home(ant) if ant.role is Role.RAIDER else defence.move(ant, marks[ant.id])

    first, second, third = [checked(ant, plan(ant), world, maze) for ant in world.my_agents]
    return Action(first, second, third)


def is_restless(world: World) -> bool:
    """Note the score, and say whether it has stood still for too long."""
    global last_score, last_scored_at
    if world.score.of(world.team) != last_score:
        last_score, last_scored_at = world.score.of(world.team), world.tick
    return world.tick - last_scored_at > PATIENCE_TICKS


class Defence:
    """One tick's guarding. Each guard has a *mark*, the enemy that it answers for."""

    def __init__(self, world: World, maze: Maze, danger: Danger) -> None:
        self.world = world
        self.maze = maze
        self.danger = danger

    def choose_guards(self, all_hands: bool) -> dict[int, Enemy]:
        """The marks, by their guards' ids. One ant guards even in peace, and an ant with a load never does."""
        marks: dict[int, Enemy] = {}
        for enemy in sorted(self.world.enemies, key=lambda enemy: (-enemy.load, self.danger.depth(enemy.tile))):
            free = [ant for ant in self.world.my_agents if ant.load == 0 and ant.id not in marks]
            if not free or enemy.immune_ticks > WAIT_OUT_TICKS:
                continue
            cost, ant_id = min((self.cost_to_guard(ant, enemy), ant.id) for ant in free)
            is_needed = len(marks) < (MOST_GUARDS if enemy.role is Role.RAIDER and cost <= CHASE_STEPS else 1)
            is_handy = enemy.load > 0 and cost <= HANDY_STEPS + enemy.load
            if is_needed or is_handy or all_hands:
                marks[ant_id] = enemy
        return marks

    def cost_to_guard(self, ant: Agent, enemy: Enemy) -> int:
        routes = self.maze.to_tile(enemy.tile)
        is_near = routes.within(ant.tile, HORIZON)
        steps = routes.distance(ant.tile) if is_near else HORIZON + steps_apart(ant.tile, enemy.tile)
        if ant.role is Role.SOLDIER:
            return steps
        # A raider may be near an enemy that is still at home, but has to walk back to be of any use.
        walk_back = self.maze.to_home(self.world.team).distance(ant.tile) if enemy.role is Role.SOLDIER else 0
        return steps + TURN_BACK_COST + WALK_BACK_WEIGHT * walk_back

    def move(self, ant: Agent, mark: Enemy) -> Dir:
        goal = self.ambush(ant, mark) if mark.role is Role.RAIDER else self.post(ant, mark)
        routes = self.maze.to_tile(goal)
        if routes.within(ant.tile, CHASE_STEPS):
            long_walks.pop(ant.id, None)
            return routes.step(ant.tile)
        if self.world.tick % REPLAN_TICKS == ant.id:
            long_walks[ant.id] = routes
        return long_walks[ant.id].step(ant.tile) if ant.id in long_walks else Dir.STOP

    def post(self, ant: Agent, mark: Enemy) -> Tile:
        """Where to wait: on a large seed, which shields it and in time recalls it, or at the border facing the mark."""
        for seed in self.world.large_seeds:
            has_strayed = steps_apart(seed.tile, (seed.home_x, seed.home_y)) >= RULES.large_seed_recall_min_steps
            if has_strayed and -RECALL_COLUMNS < self.danger.depth(seed.tile) <= 0:
                return seed.tile
        return min(self.maze.border(self.world.team), key=lambda tile: abs(tile[1] - mark.y), default=ant.tile)

    def ambush(self, ant: Agent, mark: Enemy) -> Tile:
        """A soldier cannot outrun a light raider, so it makes for the first tile of its way that it gets to in time."""
        from_guard = self.maze.to_tile(ant.tile)
        if not from_guard.within(mark.tile, 1):
            runner = Runner.of(mark)
            for steps, tile in enumerate(self.likely_way(mark)[:HORIZON], start=1):
                is_in_time = from_guard.within(tile, min(runner.leaves_at(steps), CHASE_STEPS))
                if is_in_time and tile != ant.tile and self.danger.depth(tile) <= 0:
                    return tile
        return mark.tile

    def likely_way(self, mark: Enemy) -> list[Tile]:
        """An intruder goes for the nearest seed until another would slow it down, and then home."""
        if mark.load < RULES.light_load:
            seeds = [seed for seed in self.world.seeds if steps_apart(seed, mark.tile) <= CHASE_STEPS]
            to_seeds = self.maze.to_nearest([seed for seed in seeds if self.danger.depth(seed) <= 0])
            if to_seeds.within(mark.tile, CHASE_STEPS):
                return to_seeds.path(mark.tile)
        return self.maze.to_home(self.world.team.other).path(mark.tile)


class Raids:
    """One tick's raiding."""

    def __init__(self, world: World, maze: Maze, danger: Danger, loot: list[Tile], is_restless: bool) -> None:
        self.world = world
        self.maze = maze
        self.danger = danger
        self.is_restless = is_restless
        self.to_home = maze.to_home(world.team)
        self.to_loot = maze.to_seeds(world)
        one_in = 1 + len(loot) // MOST_GOALS
        self.to_seeds = self.to_loot if one_in == 1 else maze.to_nearest(loot[::one_in])
        self.large_weights = {seed.tile: seed.value for seed in world.large_seeds}
        self.claimed: list[Tile] = []
        """The goals of the raiders that have chosen so far."""

    def move(self, ant: Agent) -> Dir:
        """Walk up to the border. From there on, take the first aim that there is a safe walk for."""
        if self.danger.depth(ant.tile) <= -PORCH:
            return self.to_seeds.step(ant.tile)
        is_daring = self.is_restless and ant.load == 0
        walks = self.danger.safe_walks(Runner.of(ant), foresight=NERVE if is_daring else HORIZON)
        if is_daring and dice.below(FIDGET_TICKS) == 0:
            return dice.choice(self.maze.legal_moves(ant.tile))
        seeds = [walk for walk in walks if self.to_loot.within(walk.tile, 0) and self.is_worth_it(ant, walk)]
        seeds.sort(key=self.price)
        walk = (
            self.hunt(ant, walks)
            or self.sure_seed(ant, seeds)
            or (self.way_out(walks) if ant.load > 0 else None)
            or self.jelly(ant, walks)
            or (self.nearest_to_home(walks) if ant.load > 0 else None)
            # With nothing to lose but the walk back, a seed is worth having even with no sure way out.
            or (seeds[0] if seeds else None)
            or self.approach(walks)
        )
        self.claimed.append(walk.tile)
        return walk.move

    def run_home(self, ant: Agent) -> Dir:
        walks = self.danger.safe_walks(Runner.of(ant), to_first_exit=True)
        return (self.way_out(walks) or self.nearest_to_home(walks)).move

    def hunt(self, ant: Agent, walks: list[Walk]) -> Walk | None:
        """An immune raider sends a soldier back to its nest, far from the border."""
        if ant.immune_ticks <= HUNT_STEPS:
            return None
        prey = [enemy.tile for enemy in self.world.enemies if enemy.immune_ticks == 0]
        return next((walk for walk in walks if walk.steps <= HUNT_STEPS and walk.tile in prey), None)

    def sure_seed(self, ant: Agent, seeds: list[Walk]) -> Walk | None:
        """A seed that it can also get home with, at the speed that the added weight leaves it."""
        for walk in seeds[:SEEDS_TRIED]:
            if self.danger.can_escape(Runner.of(ant).after(walk, self.large_weights.get(walk.tile, 1))):
                return walk
        return None

    def way_out(self, walks: list[Walk]) -> Walk | None:
        exits = [walk for walk in walks if self.danger.is_exit(walk)]
        return min(exits, key=lambda walk: walk.steps + self.to_home.distance(walk.tile), default=None)

    def jelly(self, ant: Agent, walks: list[Walk]) -> Walk | None:
        if ant.immune_ticks > 0 or not self.danger.enemies.within(ant.tile, JELLY_ALARM):
            return None
        nodes = {node.tile for node in self.world.jelly if self.danger.depth(node.tile) > 0}
        return next((walk for walk in walks if walk.tile in nodes), None) if nodes else None

    def nearest_to_home(self, walks: list[Walk]) -> Walk:
        """Cut off, it presses on. The soldier may slip, and if not, the seeds fall where they are easy to fetch."""
        return min(walks, key=lambda walk: self.to_home.distance(walk.tile))

    def approach(self, walks: list[Walk]) -> Walk:
        """With every seed covered, it gets as near to one as it dares. That draws a soldier off the other raider."""
        best, least = walks[0], 3 * FAR
        for walk in walks:
            cost = 2 * self.to_seeds.distance(walk.tile) + walk.steps // 2
            if cost < least and (cost := cost + self.crowding(walk)) < least:
                best, least = walk, cost
        return best

    def is_worth_it(self, ant: Agent, walk: Walk) -> bool:
        """Whether to fetch this seed before banking. The heavier the load, the less of a detour it is worth."""
        if ant.load == 0:
            return True
        load = ant.load + self.large_weights.get(walk.tile, 1)
        detour = walk.steps + self.to_home.distance(walk.tile) - self.to_home.distance(ant.tile)
        return load <= FULL_LOAD and detour <= (LIGHT_DETOUR if load <= RULES.light_load else HEAVY_DETOUR)

    def price(self, walk: Walk) -> int:
        return walk.steps + self.crowding(walk) - (LARGE_SEED_PULL if walk.tile in self.large_weights else 0)

    def crowding(self, walk: Walk) -> int:
        return 2 * sum(max(0, ELBOW_ROOM - steps_apart(walk.tile, goal)) for goal in self.claimed)
