"""What the sparring bots are made of. They defend in ways of their own, and share no code with empress."""

from foray.bots.danger import Danger
from foray.bots.queen import Raids
from foray.bots.skirmish import checked
from foray.sdk import Action, Agent, Dir, Enemy, Maze, Role, Tile, World


class Tactics:
    def __init__(self, world: World) -> None:
        self.world, self.maze = world, Maze.of(world)
        self.to_home = self.maze.to_home(world.team)
        self.loot = world.enemy_seeds
        self.large = [seed.tile for seed in world.large_seeds]
        self.intruders = [enemy for enemy in world.enemies if enemy.role is Role.RAIDER and enemy.immune_ticks < 4]
        self.intruders.sort(key=lambda enemy: -enemy.load)
        self.moves: dict[int, Dir] = {}

    def is_home(self, tile: Tile) -> bool:
        return self.maze.half(tile) is self.world.team

    def free(self) -> list[Agent]:
        return [ant for ant in self.world.my_agents if ant.id not in self.moves]

    def nearest_soldier(self, tile: Tile, within: int) -> Agent | None:
        """The free ant that is nearest, among those that are at home or have nothing to lose by going there."""
        ants = [ant for ant in self.free() if ant.load == 0 and self.to_home.distance(ant.tile) <= 2]
        ants = [ant for ant in ants if self.maze.distance(ant.tile, tile) <= within]
        return min(ants, key=lambda ant: self.maze.distance(ant.tile, tile)) if ants else None

    def steps_at_home(self, ant: Agent) -> list[Dir]:
        """The moves that keep a soldier at home and away from immune enemies."""
        feared = [enemy.tile for enemy in self.world.enemies if enemy.immune_ticks > 0]
        moves = [move for move in reversed(self.maze.legal_moves(ant.tile)) if self.is_home(move.of(ant.tile))]
        safe = [move for move in moves if all(self.maze.distance(move.of(ant.tile), tile) > 1 for tile in feared)]
        return safe or moves or [self.to_home.step(ant.tile)]

    def stand_on(self, ant: Agent, tile: Tile) -> None:
        self.moves[ant.id] = min(self.steps_at_home(ant), key=lambda move: self.maze.distance(move.of(ant.tile), tile))

    def keep_goal(self, ant: Agent, enemy: Enemy) -> None:
        """Stay nearer than the enemy to every tile of the border, and close in on it while that holds."""
        maze = self.maze

        def merit(move: Dir) -> tuple[int, int]:
            tile = move.of(ant.tile)
            spare = min(
                maze.distance(enemy.tile, gate) - maze.distance(tile, gate) for gate in maze.border(self.world.team)
            )
            return min(spare, 0), -maze.distance(tile, enemy.tile)

        self.moves[ant.id] = max(self.steps_at_home(ant), key=merit)

    def action(self, is_bold: bool) -> Action:
        """The ants that have no other job raid as queen's do. Bold ones fear only the tiles next to an enemy."""
        world, maze = self.world, self.maze
        raids = Raids(world, maze, Danger(world, maze), self.loot, is_bold)
        first, second, third = [
            checked(ant, self.moves[ant.id] if ant.id in self.moves else raids.move(ant), world, maze)
            for ant in world.my_agents
        ]
        return Action(first, second, third)
