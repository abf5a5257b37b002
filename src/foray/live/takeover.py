"""Taking a match over from a replay. It is played again from the start, with the replay's moves up to a tick."""

from dataclasses import dataclass

from foray.errors import ForayError
from foray.formats.replay import Replay
from foray.game.basics import Team
from foray.game.outcome import Ending
from foray.game.packed_moves import LETTERS_PER_TICK
from foray.match.replaying import verify

THEN = ", then "


@dataclass(frozen=True, slots=True)
class Takeover:
    """A position in a replay, from which the match goes on. Make one with `Takeover.at`, which checks it."""

    replay: Replay
    tick: int

    @staticmethod
    def at(replay: Replay, tick: int | None) -> "Takeover":
        """With no tick, a match that was resigned or forfeited goes on from where it stopped."""
        if differences := verify(replay).differences:
            raise ForayError(f"does not verify: {'; '.join(differences)}")
        was_cut_short = replay.result.ended is Ending.FORFEIT
        last = replay.ticks if was_cut_short else replay.ticks - 1
        if tick is None and not was_cut_short:
            raise ForayError(f"the match was played to its end, so say where to take over: --tick 0 to {last}")
        if tick is not None and not 0 <= tick <= last:
            raise ForayError(f"the match cannot go on from tick {tick}: choose one from 0 to {last}")
        return Takeover(replay, last if tick is None else tick)

    @property
    def opening(self) -> bytes:
        """The packed moves that lead to the position."""
        return self.replay.moves[: self.tick * LETTERS_PER_TICK]

    def last_name(self, team: Team) -> str:
        """The name of whoever played a team at the end of the replay."""
        return self.replay.participants.of(team).rpartition(THEN)[2]

    def name(self, team: Team, successor: str) -> str:
        """A team's name in the new replay, which credits the earlier moves to whoever made them."""
        if self.tick == 0:
            return successor
        earlier = self.replay.participants.of(team)
        return earlier if successor == self.last_name(team) else earlier + THEN + successor
