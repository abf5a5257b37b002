"""The strongest shipped bot. It marks each enemy, and leaves a mark only for a raid that is worth the risk.

On every tick it plans a raid for each ant (tours.py), shares out the jobs (jobs.py), and then finds each ant's step:
along its tour, level with its mark (marking.py), or by a search of a close chase (duel.py). Those files are in
planning/. Every search keeps an answer ready, so a tick can end whenever the fuel runs low.
"""

from foray.bots.planning.atlas import BEYOND, Atlas, Steps
from foray.bots.planning.budget import Budget, OutOfFuel
from foray.bots.planning.duel import NOBODY, Duel, Scene
from foray.bots.planning.habits import Habits
from foray.bots.planning.jobs import Job, Prospects, Task, share_out
from foray.bots.planning.marking import marking_cell
from foray.bots.planning.position import Piece, Position, trackable
from foray.bots.planning.tours import Tour, TourSearch, pace
from foray.sdk import Action, Dir, Maze, Random, Tracker, World

# Caution is what an unmarked enemy is taken to cost, in points.
CAUTION = 1.5
LEADING_CAUTION = 21.0  # With a lead that one raid could undo. Marking all three enemies keeps it to the end.
SAFE_LEAD = 0.4  # A lead of more than this share of a half's seeds is not so easily undone.
PATIENCE_TICKS = 45.0  # Unless it holds a narrow lead, a raid's risk seems half as great after this long with no bank.

HUNT_STEPS = 5  # An immune ant with time to spare goes this far to tag an enemy.
ALARM_STEPS = 4  # With an immune enemy this near, an ant keeps
ROOM_TO_RUN = 30  # this many tiles to run to.
WHIM_TICKS = 12  # An ant that waits for an opening tries another place this often.
TRAPPED_TICKS = 60  # A raider that is shut in for this long makes a dash for it.
MOST_REMEMBERED_DUELS = 4_000


class Bot:
    def __init__(self, world: World) -> None:
        self.budget = Budget()
        self.atlas = Atlas(Maze.of(world), world.team, self.budget)
        self.tracker = Tracker()
        self.tracker.update(trackable(world))
        self.dice = Random(0xE3)
        self.jobs = [Job(Task.MARK, ant.id, 0.0, 0.0) for ant in world.my_agents]
        self.score, self.last_bank_tick = world.score, 0
        self.is_holding_lead = False
        self.habits = [Habits() for _ in range(3)]
        self.whims = [NOBODY, NOBODY, NOBODY]
        self.trapped_for = [0, 0, 0]
        self.duels: dict[tuple[Scene, int], int] = {}
        """The answers of past duels. A stand-off repeats itself, and need not be searched again."""
        self.fixtures = (0, 0)

    def tick(self, world: World) -> Action:
        self.budget.start_tick()
        moves = [Dir.STOP, Dir.STOP, Dir.STOP]
        try:
            position = Position(world, self.tracker, self.atlas, self.budget)
            self._forget_stale_duels(world)
            prospects = self._plan_raids(position)
            for enemy in position.enemies:
                self.habits[enemy.id].watch(position, enemy)
            caution, daring = self._mood(world, position)
            self.jobs = share_out(position, prospects, caution, daring, self.habits, self.jobs)
            for ant in position.ants:
                if ant.can_move:
                    cell = self._next_cell(world, position, ant, prospects[ant.id])
                    moves[ant.id] = self.atlas.direction(ant.cell, self._uncornered(position, ant, cell))
        except OutOfFuel:
            pass
        return Action(moves[0], moves[1], moves[2])

    def _plan_raids(self, position: Position) -> list[Prospects]:
        """The ants that are raiding already choose first, and the others leave their seeds alone."""
        prospects: dict[int, Prospects] = {}
        claimed: list[int] = []
        for ant in sorted(position.ants, key=lambda ant: (self.jobs[ant.id].task is not Task.RAID, not ant.is_abroad)):
            search = TourSearch(position, ant, claimed)
            best = search.best()
            prospects[ant.id] = Prospects(best, search.straight_home)
            if self.jobs[ant.id].task is Task.RAID:
                claimed += [stop.cell for stop in best.stops]
            is_trapped = ant.is_abroad and not best.stops and not best.is_sure
            self.trapped_for[ant.id] = self.trapped_for[ant.id] + is_trapped if ant.is_abroad else 0
        return [prospects[ant.id] for ant in position.ants]

    def _mood(self, world: World, position: Position) -> tuple[float, float]:
        """The caution and the daring that the score calls for."""
        if world.score != self.score:
            self.score, self.last_bank_tick = world.score, world.tick
        lead = world.score.of(world.team) - world.score.of(world.team.other)
        lead -= sum(enemy.load if enemy.immune_ticks else enemy.load // 2 for enemy in position.enemies)
        left = world.seeds_remaining
        half = (left.red_half + left.blue_half + world.score.red + world.score.blue) / 2
        self.is_holding_lead = 0 < lead <= SAFE_LEAD * half
        if self.is_holding_lead:
            return LEADING_CAUTION, 0.0
        quiet = world.tick - self.last_bank_tick
        return CAUTION, quiet / (PATIENCE_TICKS + quiet)

    def _next_cell(self, world: World, position: Position, ant: Piece, prospects: Prospects) -> int:
        job = self.jobs[ant.id]
        tour = prospects.best if job.task is Task.RAID else prospects.straight_home
        if (prey := self._prey(position, ant, tour)) is not None:
            return self.atlas.nearer(ant.cell, prey.steps)
        if tour.stops:
            return self._follow(position, ant, self.atlas.steps_from(tour.goal))
        if ant.is_abroad:
            return self._come_home(world, position, ant, tour)
        if job.task is Task.RAID:
            return self._probe(world, position, ant)
        if job.task is Task.HELP:
            return self._follow(position, ant, position.enemies[job.prey].steps)
        enemy = position.enemies[job.mark]
        if not enemy.is_abroad or not enemy.is_seen or enemy.immune_ticks > 1:
            return marking_cell(position, ant, enemy)
        helpers = [other for other, its in zip(position.ants, self.jobs, strict=True) if its.task is Task.HELP]
        helpers = [helper for helper in helpers if self.jobs[helper.id].prey == enemy.id]
        return self._duel(position, ant, Duel(position, enemy, [ant, *helpers[:1]]), NOBODY)

    def _uncornered(self, position: Position, ant: Piece, planned: int) -> int:
        """The planned cell, unless an immune enemy could corner the ant there."""
        atlas = self.atlas
        for enemy in position.enemies:
            steps = enemy.steps[ant.cell]
            if steps <= ALARM_STEPS and enemy.immune_ticks > max(steps, ant.immune_ticks):
                if atlas.room(planned, enemy.steps) >= ROOM_TO_RUN:
                    continue
                safe = [cell for cell in atlas.choices(ant.cell) if position.is_safe(ant, cell)]
                rooms = [(atlas.room(cell, enemy.steps), cell == planned, cell) for cell in safe]
                return max(rooms)[2] if rooms else planned
        return planned

    def _prey(self, position: Position, ant: Piece, tour: Tour) -> Piece | None:
        """An enemy that an immune ant can send back to its nest, and still finish its tour."""
        enemy = min(position.enemies, key=lambda enemy: BEYOND if enemy.immune_ticks else ant.steps[enemy.cell])
        steps = ant.steps[enemy.cell]
        is_near = enemy.is_seen and enemy.immune_ticks == 0 and steps * pace(ant.load) <= HUNT_STEPS
        return enemy if is_near and ant.immune_ticks - tour.home_at > 2 * steps * pace(ant.load) else None

    def _follow(self, position: Position, ant: Piece, steps: Steps) -> int:
        """A safe step down a table. Of several it takes one with no seeds to slow it, and far from the enemies."""

        def merit(cell: int) -> tuple[bool, int, bool, bool, int]:
            is_home = self.atlas.is_home(cell)
            return (
                position.is_safe(ant, cell),
                -steps[cell],
                is_home,
                not position.weights[cell],
                position.deadline(cell),
            )

        return max(self.atlas.choices(ant.cell), key=merit)

    def _come_home(self, world: World, position: Position, ant: Piece, tour: Tour) -> int:
        atlas = self.atlas
        if atlas.to_my_gates[ant.cell] == 1:
            return ant.cell - atlas.forward
        if tour.is_sure or ant.immune_ticks > 1:
            return self._follow(position, ant, atlas.steps_from(tour.door))
        # If it is tagged, it is soon back at the border, and its seeds lie where they are easier to fetch.
        if self.trapped_for[ant.id] > TRAPPED_TICKS and not self.is_holding_lead:
            return atlas.nearer(ant.cell, atlas.steps_from(tour.door))
        if self._has_new_whim(world, ant) or atlas.is_home(self.whims[ant.id]):
            self.whims[ant.id] = self.dice.choice(atlas.their_doors)
        lure = self.whims[ant.id]
        soldiers = sorted(position.enemies, key=lambda enemy: enemy.steps[ant.cell])
        return self._duel(position, ant, Duel(position, ant, soldiers, lure), lure)

    def _probe(self, world: World, position: Position, ant: Piece) -> int:
        """Walk along the border to where the enemies are not, in the hope that none of them follows."""
        atlas = self.atlas
        if not atlas.my_gates or ant.steps[atlas.my_gates[0]] >= BEYOND:
            return atlas.nearer(ant.cell, atlas.to_my_gates)
        if self._has_new_whim(world, ant) or not atlas.is_home(self.whims[ant.id]):
            position.budget.need(50 + 4 * len(atlas.their_doors))
            door = max(
                atlas.their_doors,
                key=lambda door: 3 * min(position.deadline(door), 8) - ant.steps[door] + self.dice.below(16),
            )
            self.whims[ant.id] = door - atlas.forward
        steps = atlas.steps_from(self.whims[ant.id])
        at_home = [cell for cell in atlas.choices(ant.cell) if atlas.is_home(cell)]
        return max(at_home, key=lambda cell: (position.is_safe(ant, cell), -steps[cell]))

    def _has_new_whim(self, world: World, ant: Piece) -> bool:
        return self.whims[ant.id] in (NOBODY, ant.cell) or world.tick % WHIM_TICKS == ant.id

    def _duel(self, position: Position, ant: Piece, duel: Duel, lure: int) -> int:
        cell = self.duels.get((duel.scene, lure))
        if cell is None or not position.is_safe(ant, cell):
            cell = self.duels[duel.scene, lure] = duel.best_cell()
        return cell

    def _forget_stale_duels(self, world: World) -> None:
        fixtures = len(world.seeds), len(world.jelly)
        if fixtures != self.fixtures or len(self.duels) > MOST_REMEMBERED_DUELS:
            self.fixtures = fixtures
            self.duels.clear()
