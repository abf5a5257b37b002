"""Where the observations of a batch lie in memory."""

from dataclasses import dataclass

from foray.game.basics import ANTS_PER_TEAM
from foray.game.observation.planes import FEATURE_BYTES, PLANES, WORD, PlaneWriter
from foray.typed import by_value
from foray.typed.foreign import view_at


@by_value
@dataclass(frozen=True, slots=True)
class ObservationAddresses:
    """The addresses of one slot's observations, Red's and then Blue's, and the size of its board."""

    planes: int
    features: int
    masks: int
    width: int
    height: int

    def later(self, slots: int) -> "ObservationAddresses":
        """The addresses of the slot that is so many further on in the arrays."""
        ants = slots * 2 * ANTS_PER_TEAM
        planes = self.planes + slots * 2 * PLANES * self.width * self.height
        return ObservationAddresses(
            planes, self.features + ants * FEATURE_BYTES, self.masks + ants * WORD, self.width, self.height
        )

    def writer(self) -> PlaneWriter:
        planes, ants = view_at(self.planes, 2 * PLANES * self.width * self.height), 2 * ANTS_PER_TEAM
        features, masks = view_at(self.features, ants * FEATURE_BYTES), view_at(self.masks, ants * WORD)
        return PlaneWriter(planes, features, masks, self.width)
