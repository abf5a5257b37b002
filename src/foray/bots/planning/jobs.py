"""Sharing out the work. Each ant answers for one enemy, and leaves it only for something that is worth the risk."""

from dataclasses import dataclass
from enum import Enum

from foray.bots.planning.habits import Habits
from foray.bots.planning.marking import slack
from foray.bots.planning.position import Piece, Position
from foray.bots.planning.tours import Tour, pace

# Gains and risks are in points.
RAID_TICKS = 40.0  # A tour's gain is what it adds in this time.
PROBE_GAIN = 0.12  # The gain from looking along the border for a way in,
PROBE_TICKS = 4  # and how long that keeps an ant from its mark.
STUCK_TICKS = 8  # The same for an ant that has no sure way home.
HELP_GAIN = 1.5  # The gain from being a second soldier right beside an intruder,
HELP_PER_SEED = 0.5  # and for each seed that the intruder holds.
HELP_STEPS = 8.0  # From this far off it is half as much.
INTRUDER_STAKE = 0.9  # What an intruder threatens beyond its load.
LATE_ODDS = 0.5  # The chance of stopping an enemy for a marker that is only just too late,
LATE_STEPS = 12.0  # and how much more lateness halves it.
JELLY_STAKE = 0.75  # What any loose enemy threatens besides, for each node of jelly that it could eat.
SHARED_RISK = 0.5  # What is left of the risk if an enemy's neighbour is marked, and it is covered until the two part.
STEADINESS = 0.05  # The gain from keeping the same job.

ORDERS = ((0, 1, 2), (0, 2, 1), (1, 0, 2), (1, 2, 0), (2, 0, 1), (2, 1, 0))


class Task(Enum):
    MARK = 0
    RAID = 1
    HELP = 2


@dataclass(frozen=True, slots=True)
class Job:
    """`mark` is the enemy that the ant answers for, and `prey` the one that it helps to catch."""

    task: Task
    mark: int
    gain: float
    risk: float
    prey: int = 0
    covered: int = 0
    """A bit for each enemy that cannot get past the ant as things stand."""


@dataclass(frozen=True, slots=True)
class Prospects:
    """What an ant could do abroad."""

    best: Tour
    straight_home: Tour


def share_out(
    position: Position, prospects: list[Prospects], caution: float, daring: float, habits: list[Habits], last: list[Job]
) -> list[Job]:
    """A job for each ant. `caution` is what a loose enemy is taken to cost.

    One ant's raid may overlook the share `daring` of its risk, since somebody has to make the first move.
    """
    position.budget.need(500 + 16 * len(position.atlas.my_gates))
    offers = [
        [
            _offers(position, ant, enemy, prospects[ant.id], caution, habits[enemy.id], last[ant.id])
            for enemy in position.enemies
        ]
        for ant in position.ants
    ]
    best, most = last, -1e9
    for order in ORDERS:
        for first in offers[0][order[0]]:
            for second in offers[1][order[1]]:
                for third in offers[2][order[2]]:
                    value = _value(first, second, third, daring)
                    if value > most:
                        best, most = [first, second, third], value
    return best


def _value(first: Job, second: Job, third: Job, daring: float) -> float:
    covered = first.covered | second.covered | third.covered
    total, dared = 0.0, 0.0
    for job in (first, second, third):
        risk = job.risk * SHARED_RISK if covered >> job.mark & 1 else job.risk
        total += risk
        if job.task is Task.RAID:
            dared = max(dared, daring * risk)
    return first.gain + second.gain + third.gain - total + dared


def _offers(
    position: Position, ant: Piece, enemy: Piece, prospects: Prospects, caution: float, habits: Habits, last: Job
) -> list[Job]:
    """Marking the enemy, and the best other things that the ant could do while it answers for that enemy."""
    atlas, tour, home = position.atlas, prospects.best, prospects.straight_home
    gates = atlas.my_doors if enemy.is_abroad else atlas.my_gates
    stake = (caution + JELLY_STAKE * min(2, position.own_jelly)) * habits.boldness
    if enemy.is_abroad and enemy.immune_ticks < atlas.to_their_gates[enemy.cell] * pace(enemy.load):
        stake += INTRUDER_STAKE + enemy.load
    # Fog makes an enemy seem nearer than it is.
    delay = habits.delay + (0 if enemy.is_seen else 2)

    def job(task: Task, gain: float, spare: float, prey: int = 0, covered: int = 0) -> Job:
        spare += delay
        odds = 1.0 if spare >= 0 else LATE_ODDS * LATE_STEPS / (LATE_STEPS - spare)
        steadiness = STEADINESS * ((task is last.task) + (enemy.id == last.mark))
        handiness = min(spare, 0.0) / 200 - enemy.steps[ant.cell] / 500
        return Job(task, enemy.id, gain + steadiness + handiness, stake * (1 - odds), prey, covered)

    def spare_after(tour: Tour) -> float:
        back = slack(gates, atlas.steps_from(tour.door), enemy) + 1
        return back - tour.home_at - (0 if tour.is_sure else STUCK_TICKS)

    spare = spare_after(home) if ant.is_abroad else float(slack(gates, ant.steps, enemy))
    others: list[Job] = []
    if tour.stops:
        others.append(job(Task.RAID, RAID_TICKS * (tour.worth - home.worth), min(spare, spare_after(tour))))
    elif position.loot and not ant.is_abroad:
        others.append(job(Task.RAID, PROBE_GAIN, spare - PROBE_TICKS))
    for prey in position.enemies:
        if (
            prey.is_abroad
            and prey is not enemy
            and not ant.is_abroad
            and prey.immune_ticks <= prey.steps[ant.cell] // 2
        ):
            steps = prey.steps[ant.cell]
            gain = (HELP_GAIN + HELP_PER_SEED * prey.load) * HELP_STEPS / (HELP_STEPS + steps)
            later = min(spare, slack(gates, prey.steps, enemy) - steps) - PROBE_TICKS
            others.append(job(Task.HELP, gain, later, prey.id))
    beside = [other for other in position.enemies if other.steps[enemy.cell] <= 1 and spare >= 0]
    covered = sum(1 << other.id for other in beside if other is not enemy)
    return [job(Task.MARK, 0.0, spare, 0, covered), *sorted(others, key=lambda other: -other.gain)[:2]]
