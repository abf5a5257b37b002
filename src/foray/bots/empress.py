"""The strongest shipped bot. It marks each enemy while jelly makes them dangerous, and otherwise goes all out.

On every tick it takes a stance (stance.py), plans a raid for each ant (tours.py) and shares out the jobs (jobs.py and
keeping.py). It then finds each ant's step: along its tour, level with its mark (marking.py), to a place that may shake
off a soldier (roaming.py), or by a search of a close chase (duel.py). Those files are in planning/.

Every search keeps an answer ready, so a tick can end whenever the fuel runs low.
"""

from foray.bots.planning.atlas import BEYOND, Atlas, Steps
from foray.bots.planning.budget import Budget, OutOfFuel
from foray.bots.planning.duel import NOBODY, Duel, Scene
from foray.bots.planning.habits import Habits
from foray.bots.planning.jobs import Job, Prospects, Task, share_out
from foray.bots.planning.keeping import all_out_jobs, choose_keeper, kept_cell
from foray.bots.planning.marking import marking_cell
from foray.bots.planning.position import Piece, Position, trackable
from foray.bots.planning.roaming import is_open, place_to_run_to
from foray.bots.planning.stance import Stance
from foray.bots.planning.tours import Tour, TourSearch, pace
from foray.sdk import Action, Dir, Maze, Random, Tracker, World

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
        self.stance = Stance(world)
        self.keeper = NOBODY
        self.habits = [Habits() for _ in range(3)]
        self.whims = [NOBODY, NOBODY, NOBODY]
        self.places: list[int | None] = [None, None, None]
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
            self.stance.update(world, position)
            prospects = self._plan_raids(position)
            for enemy in position.enemies:
                self.habits[enemy.id].watch(position, enemy)
            self.jobs = self._share_out(position, prospects)
            for ant in position.ants:
                if ant.can_move:
                    cell = self._next_cell(world, position, ant, prospects[ant.id])
                    if ant.id == self.keeper and not ant.is_abroad:
                        cell = kept_cell(position, ant, cell)
                    moves[ant.id] = self.atlas.direction(ant.cell, self._uncornered(position, ant, cell))
        except OutOfFuel:
            pass
        return Action(moves[0], moves[1], moves[2])

    def _plan_raids(self, position: Position) -> list[Prospects]:
        """Immune ants choose first, and then those that are raiding already. The others leave their seeds alone."""

        def rank(ant: Piece) -> tuple[int, bool, bool]:
            return -ant.immune_ticks, self.jobs[ant.id].task is not Task.RAID, not ant.is_abroad

        prospects: dict[int, Prospects] = {}
        claimed: list[int] = []
        for ant in sorted(position.ants, key=rank):
            search = TourSearch(position, ant, claimed, self.stance.is_desperate)
            best = search.best()
            prospects[ant.id] = Prospects(best, search.straight_home)
            if self.jobs[ant.id].task is Task.RAID:
                claimed += [stop.cell for stop in best.stops]
            is_trapped = ant.is_abroad and not best.stops and not best.is_sure
            self.trapped_for[ant.id] = self.trapped_for[ant.id] + is_trapped if ant.is_abroad else 0
        return [prospects[ant.id] for ant in position.ants]

    def _share_out(self, position: Position, prospects: list[Prospects]) -> list[Job]:
        stance = self.stance
        if stance.is_all_out:
            keeper = choose_keeper(position, self.keeper)
            self.keeper = keeper.id
            return all_out_jobs(position, keeper)
        self.keeper = NOBODY
        return share_out(position, prospects, stance.caution, stance.daring, self.habits, self.jobs)

    def _next_cell(self, world: World, position: Position, ant: Piece, prospects: Prospects) -> int:
        job = self.jobs[ant.id]
        tour = prospects.best if job.task is Task.RAID else prospects.straight_home
        if (prey := self._prey(position, ant, tour)) is not None:
            return self.atlas.nearer(ant.cell, prey.steps)
        if tour.stops:
            return self._follow(position, ant, self.atlas.steps_from(tour.goal))
        may_roam = job.task is Task.RAID and self.stance.is_all_out and not ant.load
        if may_roam and (place := self._place_to_roam(position, ant)) is not None:
            return self._follow(position, ant, self.atlas.steps_from(place))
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

    def _place_to_roam(self, position: Position, ant: Piece) -> int | None:
        """It keeps to one place for as long as that is open. Jelly that is about to grow back draws it most."""
        place, goals = self.places[ant.id], position.budding or position.loot
        if place is None or place == ant.cell or not is_open(position, ant, place):
            place = self.places[ant.id] = place_to_run_to(position, ant, goals, self.dice) if goals else None
        return place

    def _come_home(self, world: World, position: Position, ant: Piece, tour: Tour) -> int:
        atlas = self.atlas
        if atlas.to_my_gates[ant.cell] == 1:
            return ant.cell - atlas.forward
        if tour.is_sure or ant.immune_ticks > 1:
            return self._follow(position, ant, atlas.steps_from(tour.door))
        # If it is tagged, it is soon back at the border, and its seeds lie where they are easier to fetch.
        is_stuck = self.trapped_for[ant.id] > TRAPPED_TICKS and not self.stance.is_holding_lead
        if is_stuck or (self.stance.is_desperate and ant.load and atlas.dead_end_depth[ant.cell]):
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
