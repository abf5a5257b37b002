"""How the score and the jelly set the amount of risk that empress takes."""

from foray.bots.planning.position import Position
from foray.sdk import World

# Caution is what an unmarked enemy is taken to cost, in points.
CAUTION = 1.5
LEADING_CAUTION = 21.0  # With a lead that one raid could undo. Marking all three enemies keeps it to the end.
SAFE_LEAD = 0.4  # A lead of more than this share of a half's seeds is not so easily undone.
PATIENCE_TICKS = 45.0  # Unless it holds a lead, a raid's risk seems half as great after this long with no bank,
DEADLOCK_TICKS = 150  # and after this long it stops marking, so that the enemies come in and leave their border open.
DESPERATE_TICKS = 120  # All out and with no score for this long, it gives up a raider to move a seed nearer.
CALM_TICKS = 100  # It goes all out if no enemy can have jelly for this long.


class Stance:
    """Empress either holds a lead, or goes all out with two raiders and a keeper, or weighs each raid by its risk."""

    def __init__(self, world: World) -> None:
        self.is_holding_lead = False
        self.is_all_out = False
        self.is_desperate = False
        self.caution = CAUTION
        self.daring = 0.0
        """The share of its risk that one ant's raid may overlook."""
        self._score, self._last_bank_tick, self._last_gain_tick = world.score, 0, 0

    def update(self, world: World, position: Position) -> None:
        if world.score.of(world.team) != self._score.of(world.team):
            self._last_gain_tick = world.tick
        if world.score != self._score:
            self._score, self._last_bank_tick = world.score, world.tick
        quiet = world.tick - self._last_bank_tick
        lead = world.score.of(world.team) - world.score.of(world.team.other)
        lead -= sum(enemy.load if enemy.immune_ticks else enemy.load // 2 for enemy in position.enemies)
        left = world.seeds_remaining
        half = (left.red_half + left.blue_half + world.score.red + world.score.blue) / 2
        is_narrow = 0 < lead <= SAFE_LEAD * half
        # An intruder can wait for the jelly to grow back, so no lead is safe while there is one.
        is_shut = not any(enemy.is_abroad for enemy in position.enemies)
        is_time = self.is_all_out or position.calm_ticks > CALM_TICKS or quiet > DEADLOCK_TICKS
        self.is_all_out = is_time and not (is_narrow and is_shut and self._is_marking(position))
        has_hope = len(position.budding) > 0 or any(ant.immune_ticks > 0 for ant in position.ants)
        self.is_desperate = self.is_all_out and not has_hope and world.tick - self._last_gain_tick > DESPERATE_TICKS
        self.is_holding_lead = is_narrow and not self.is_all_out
        self.caution = LEADING_CAUTION if self.is_holding_lead else CAUTION
        self.daring = 0.0 if self.is_holding_lead else quiet / (PATIENCE_TICKS + quiet)

    def _is_marking(self, position: Position) -> bool:
        """Once it is all out, it goes back to marking only if its ants are at home to do so."""
        return not self.is_all_out or not any(ant.is_abroad for ant in position.ants)
