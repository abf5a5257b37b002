"""Plays a replay's moves again, and keeps what one team saw."""

from foray.game.basics import ANTS_PER_TEAM, Team
from foray.game.layout import Layout
from foray.game.observation.centred import CentredWriter
from foray.game.observation.flat import FlatWriter
from foray.game.observation.moves import MOVE_COUNT, number_of
from foray.game.observation.planes import OwnPlanes
from foray.game.packed_moves import LETTERS_PER_TICK, action_at
from foray.game.rules import Rules, Simulation
from foray.game.state import start
from foray.game.tick import play_tick
from foray.typed import put_word


class Recorder:
    """It keeps a row for every `every`th tick."""

    def __init__(
        self, layout: Layout, rules: Rules, simulation: Simulation, rng_seed: int, team: Team, every: int
    ) -> None:
        self.state = start(layout, rules, simulation)
        self.rng_seed, self.team, self.every = rng_seed, team, every
        self.drawn = OwnPlanes(layout.width, layout.height)
        self.drawn.writer.draw_board(self.state)
        self.centred_writer = CentredWriter(layout.width, layout.height)
        self.flat_writer = FlatWriter(layout.width, layout.height)

    def record(
        self,
        moves: memoryview,
        actions: memoryview,
        rewards: memoryview,
        observation: memoryview,
        features: memoryview,
        action_mask: memoryview,
        centred: memoryview,
        flat: memoryview,
    ) -> None:
        """Play on, and fill the arrays, which have the same number of rows or none. The rewards are int64."""
        rows, writer, team = len(actions) // ANTS_PER_TEAM, self.drawn.writer, self.team
        mask, stretch = bytearray(ANTS_PER_TEAM * MOVE_COUNT), self.every * LETTERS_PER_TICK
        for row in range(rows):
            writer.update(self.state, self.rng_seed)
            writer.copy_masks(team, mask)
            seen, known = writer.planes_of(team), writer.features_of(team)
            for array, source in ((observation, seen), (features, known), (action_mask, memoryview(mask))):
                if len(array) > 0:
                    _row(array, row, rows)[:] = source
            if len(centred) > 0:
                self.centred_writer.write(seen, known, _row(centred, row, rows))
            if len(flat) > 0:
                self.flat_writer.write(seen, known, _row(flat, row, rows))
            played = moves[row * stretch : (row + 1) * stretch]
            for ant, direction in enumerate(action_at(played, 0 if team is Team.RED else ANTS_PER_TEAM)):
                move = number_of(direction, team)
                actions[row * ANTS_PER_TEAM + ant] = move if mask[ant * MOVE_COUNT + move] else MOVE_COUNT - 1
            lead = self._lead()
            for offset in range(0, len(played), LETTERS_PER_TICK):
                play_tick(self.state, action_at(played, offset), action_at(played, offset + ANTS_PER_TEAM))
            put_word(_row(rewards, row, rows), 0, self._lead() - lead)

    def _lead(self) -> int:
        return self.state.colony(self.team).score - self.state.colony(self.team.other).score


def _row(array: memoryview, row: int, rows: int) -> memoryview:
    size = len(array) // rows
    return array[row * size : (row + 1) * size]
