"""What each enemy has shown of its habits."""

from foray.bots.planning.atlas import BEYOND
from foray.bots.planning.marking import slack
from foray.bots.planning.position import Piece, Position

BORDER_STEPS = 3  # An enemy this near to the border may come in at any moment,
LONGEST_DELAY = 60  # and one that is further off and is not coming is not expected for up to this long.
USUAL_BOLDNESS = 0.7
LEAST_BOLDNESS = 0.2
SHYING = 0.08  # How fast an enemy is put down as a guard when it lets its chances go,
FORGETTING = 0.004  # and how fast that is forgotten.


class Habits:
    """One enemy's. `boldness` is the chance that it comes in if it is left unmarked."""

    def __init__(self) -> None:
        self.boldness = USUAL_BOLDNESS
        self._border_steps = 0
        self._eagerness = 1.0
        """How many steps a tick it has lately been coming nearer to the border."""

    def watch(self, position: Position, enemy: Piece) -> None:
        gates = position.atlas.my_gates
        position.budget.need(20 + 2 * len(gates))
        steps = 0 if enemy.is_abroad else min([BEYOND] + [enemy.steps[gate] for gate in gates])
        gained, self._border_steps = self._border_steps - steps, steps
        was_tagged = gained < -BORDER_STEPS
        self._eagerness = 1.0 if was_tagged else 0.85 * self._eagerness + 0.15 * max(-1, min(gained, 1))
        if enemy.is_abroad:
            self.boldness = 1.0
        elif (
            steps <= BORDER_STEPS
            and enemy.is_seen
            and all(slack(gates, ant.steps, enemy) < -1 for ant in position.ants)
        ):
            self.boldness += SHYING * (LEAST_BOLDNESS - self.boldness)
        else:
            self.boldness += FORGETTING * (USUAL_BOLDNESS - self.boldness)

    @property
    def delay(self) -> int:
        """How much later than it could it is likely to get to the border."""
        dawdling = max(0.0, 0.8 / max(self._eagerness, 0.1) - 1)
        return min(LONGEST_DELAY, int(max(0, self._border_steps - BORDER_STEPS) * dawdling))
