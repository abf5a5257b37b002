"""A page: one set of arrays that a shard's observations are drawn into."""

from dataclasses import dataclass

from foray.env.compiled.slot import ANTS, Slot
from foray.game.basics import ANTS_PER_TEAM, Team
from foray.game.observation.centred import CENTRED_SIZE, CentredWriter
from foray.game.observation.flat import FlatWriter, flat_size
from foray.game.observation.floats import FLOAT_BYTES
from foray.game.observation.planes import FEATURE_BYTES, PLANES, WORD, PlaneWriter
from foray.typed import seldom_called
from foray.typed.foreign import copy_to, view_at


@dataclass(frozen=True, slots=True)
class PageAddresses:
    """Where each array's part for a shard begins, and which teams are to have the observations that cost extra."""

    planes: int
    features: int
    masks: int
    centred: int
    flat: int
    centred_teams: list[Team]
    flat_teams: list[Team]
    first_slot: int
    """The number, in the whole batch, of the shard's first slot."""
    callers_team: Team | None
    """None stands for both teams."""


class Page:
    """It remembers what it last drew for each slot, and draws only what has changed since."""

    def __init__(self, at: PageAddresses, slots: int, width: int, height: int) -> None:
        self.width, self.height = width, height
        self.at = at
        self.has_extras = False
        self.writers = [PlaneWriter(*self._buffers(index), width) for index in range(slots)]
        self.episodes = [0] * slots
        """The episode whose board is drawn in each slot."""
        self._centred_writer: CentredWriter | None = None
        self._flat_writer: FlatWriter | None = None
        self.move_to(at)

    def move_to(self, at: PageAddresses) -> None:
        """Go on in other arrays, which hold what the old ones did."""
        self.at = at
        self.has_extras = len(at.centred_teams) + len(at.flat_teams) > 0
        for index, writer in enumerate(self.writers):
            writer.planes, writer.features, writer.masks = self._buffers(index)
        if at.centred_teams and self._centred_writer is None:
            self._centred_writer = CentredWriter(self.width, self.height)
        if at.flat_teams and self._flat_writer is None:
            self._flat_writer = FlatWriter(self.width, self.height)

    def draw(self, index: int, slot: Slot) -> None:
        writer = self.writers[index]
        if self.episodes[index] != slot.episode:
            self.episodes[index] = slot.episode
            writer.draw_board(slot.state)
        writer.update(slot.state, slot.rng_seed)

    @seldom_called
    def copy_planes(self, index: int, copies: int) -> None:
        """Copy the caller's planes into the array at an address, which has a row for each slot of the batch."""
        writer, team = self.writers[index], self.at.callers_team
        planes = writer.planes if team is None else writer.planes_of(team)
        copy_to(copies + (self.at.first_slot + index) * len(planes), planes)

    def draw_extras(self, index: int) -> None:
        writer, centred, flat = self.writers[index], self._centred_writer, self._flat_writer
        if centred is not None:
            for team in self.at.centred_teams:
                out = _part(self.at.centred, ANTS_PER_TEAM * CENTRED_SIZE, index, team)
                centred.write(writer.planes_of(team), writer.features_of(team), out)
        if flat is not None:
            for team in self.at.flat_teams:
                out = _part(self.at.flat, flat_size(self.width, self.height), index, team)
                flat.write(writer.planes_of(team), writer.features_of(team), out)

    def _buffers(self, index: int) -> tuple[memoryview, memoryview, memoryview]:
        planes, features, masks = 2 * PLANES * self.width * self.height, ANTS * FEATURE_BYTES, ANTS * WORD
        return (
            view_at(self.at.planes + index * planes, planes),
            view_at(self.at.features + index * features, features),
            view_at(self.at.masks + index * masks, masks),
        )


def _part(address: int, floats: int, index: int, team: Team) -> memoryview:
    """A team's part of an array that has so many floats for each team of each slot."""
    return view_at(address + (2 * index + (team is Team.BLUE)) * floats * FLOAT_BYTES, floats * FLOAT_BYTES)
