"""Taking a channel through a list of steps."""

from dataclasses import dataclass

from foray.arcade.instance import Cause
from foray.arcade.judge import Judge
from foray.arcade.kit.constants import MAX_SEATS, MIN_SEATS
from foray.arcade.position import Position
from foray.arcade.referee import (
    Closed,
    DrawPolicy,
    Refused,
    Reinit,
    SeatRange,
    Settlement,
    expire_dispute,
    open_channel,
    play_move,
    settle,
)
from foray.arcade.script import Step
from foray.errors import ForayError


@dataclass
class Channel:
    """An open channel, for those who would rather not thread positions through the referee themselves."""

    judge: Judge
    position: Position
    draw_policy: DrawPolicy = DrawPolicy.SPLIT
    settlement: Settlement | None = None

    @staticmethod
    def open(judge: Judge, seats: int, cfg: bytes = b"", draw_policy: DrawPolicy = DrawPolicy.SPLIT) -> "Channel":
        position = open_channel(judge, SeatRange(seats, seats), seats, cfg)
        if isinstance(position, Refused):
            raise ForayError(f"{_why_closed(judge, seats, cfg)}: {position.reason}")
        channel = Channel(judge, position, draw_policy)
        channel._reach(position)
        return channel

    def take(self, step: Step) -> None:
        """Have the seat on turn move or time out. If the referee does not have it, a ForayError says why."""
        if self.settlement is not None:
            raise ForayError("the channel is settled already")
        if step is None:
            self._time_out()
            return
        after = play_move(self.judge, self.position, self.position.whose_turn, step)
        if isinstance(after, Refused):
            raise ForayError(f"the move is refused: {after.reason}")
        self._reach(after)

    def _time_out(self) -> None:
        outcome = expire_dispute(self.judge, self.position)
        if isinstance(outcome, Refused):
            raise ForayError(f"the timeout is not resolved: {outcome.reason}")
        if isinstance(outcome, Reinit):
            self.position = outcome.position
        elif isinstance(outcome, Closed):
            self.position, self.settlement = outcome.position or self.position, outcome.settlement

    def _reach(self, position: Position) -> None:
        self.position = position
        if position.is_finished:
            self.settlement = settle(position, self.draw_policy)


def cfg_text(cfg: bytes) -> str:
    return f"the cfg {cfg.hex()}" if cfg else "an empty cfg"


def _why_closed(judge: Judge, seats: int, cfg: bytes) -> str:
    """The seat count is to blame only if another one starts from the same cfg."""
    answer = judge.initial_state(seats, cfg)
    if answer.failure is None or answer.failure.cause is not Cause.REJECTED:
        return "the channel does not open"
    if any(judge.initial_state(other, cfg).value is not None for other in range(MIN_SEATS, MAX_SEATS + 1)):
        return f"a channel of {seats} seats does not open"
    return f"the blob rejects {cfg_text(cfg)} at every seat count, so give the right one with --cfg-suffix or --cfg"
