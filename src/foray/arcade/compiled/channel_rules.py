"""Foray's rules class. A tick is three moves: Red commits, Blue plays in the open, and Red reveals."""

from typing import ClassVar

from foray.arcade.compiled.board import read_board, write_board
from foray.arcade.compiled.config import COMMITMENT_TAG, Config, config_of, first_state
from foray.arcade.compiled.invariants import could_be_reached
from foray.arcade.kit.commitments import (
    COMMITMENT_BYTES,
    commit,
    practice_commitments,
    practice_openings,
    reveal,
)
from foray.arcade.kit.constants import DRAW, LAST_SEED, equal_weights
from foray.arcade.kit.encoding import Reader, Writer
from foray.game.basics import ANTS_PER_TEAM, Team
from foray.game.outcome import Ending
from foray.game.packed_moves import LETTERS, action_at
from foray.game.rules import MAX_TICKS
from foray.game.state import State
from foray.game.tick import check_end, play_tick

RED_SEAT = 0
BLUE_SEAT = 1

# The phases of a tick.
COMMIT = 0
ANSWER = 1
REVEAL = 2
MOVES_PER_TICK = 3

OFFERED_ACTIONS = 8
"""How many of the 125 actions `legal_moves` offers in one tick."""


def commitment(seat: int, tick: int, letters: bytes, salt: bytes) -> bytes:
    """What binds a seat to the letters that it will play once `tick` ticks have been played."""
    return commit(COMMITMENT_TAG, seat, tick, letters, salt)


class ChannelRules:
    """`pending` holds the moves of the tick in progress: the commitment, and then Blue's letters."""

    MAX_SEATS: ClassVar[int] = 2

    def __init__(self, config: Config, state: State) -> None:
        self.seats = 2
        self.config = config
        self.state = state
        self.phase = COMMIT
        self.pending = b""
        self.timed_out = False

    @staticmethod
    def start(seats: int, cfg: bytes) -> "ChannelRules | None":
        config = config_of(cfg)
        return None if config is None else _new_game(config)

    @staticmethod
    def read(seats: int, reader: Reader) -> "ChannelRules | None":
        game = _new_game(Config(reader.number(LAST_SEED), reader.number(MAX_TICKS)))
        if game is None:
            return None
        read_board(game.state, reader)
        check_end(game.state)
        game.phase = reader.number(REVEAL if game.state.result is None else COMMIT)
        game.pending = reader.raw((0, COMMITMENT_BYTES, COMMITMENT_BYTES + ANTS_PER_TEAM)[game.phase])
        if game.state.result is None and reader.flag():
            game.time_out()
        return game

    def write(self, writer: Writer) -> None:
        writer.number(self.config.rng_seed)
        writer.number(self.config.tick_cap)
        write_board(self.state, writer)
        writer.number(self.phase)
        writer.raw(self.pending)
        if self.state.result is None or self.timed_out:
            writer.flag(self.timed_out)

    def is_valid(self) -> bool:
        answer_is_legal = self.phase != REVEAL or _are_letters(self.pending[COMMITMENT_BYTES:])
        return self.config.tick_cap > 0 and answer_is_legal and could_be_reached(self.state)

    def whose_turn(self) -> int:
        return BLUE_SEAT if self.phase == ANSWER else RED_SEAT

    def turn_count(self) -> int:
        return MOVES_PER_TICK * self.state.tick + self.phase + self.timed_out

    def is_finished(self) -> bool:
        return self.state.result is not None

    def winner(self) -> int:
        result = self.state.result
        if result is None or result.winner is None:
            return DRAW
        return RED_SEAT if result.winner is Team.RED else BLUE_SEAT

    def weights(self) -> list[int]:
        return equal_weights([self.winner() != BLUE_SEAT, self.winner() != RED_SEAT])

    def ejected_mask(self) -> int:
        return 0

    def play(self, move: bytes) -> bool:
        if self.phase == REVEAL:
            return self._reveal(move)
        if not (len(move) == COMMITMENT_BYTES if self.phase == COMMIT else _are_letters(move)):
            return False
        self.pending += move
        self.phase += 1
        return True

    def time_out(self) -> None:
        self.timed_out = True
        self.state.end(Ending.FORFEIT, Team.BLUE if self.whose_turn() == RED_SEAT else Team.RED)

    def legal_moves(self) -> list[bytes]:
        tick, kinds = self.state.tick, len(LETTERS)
        numbers = [tick // 4 * 7 + 16 * index for index in range(OFFERED_ACTIONS)]
        actions = [
            bytes([LETTERS[n % kinds], LETTERS[n // kinds % kinds], LETTERS[n // kinds // kinds % kinds]])
            for n in numbers
        ]
        if self.phase == COMMIT:
            return practice_commitments(COMMITMENT_TAG, RED_SEAT, tick, actions)
        if self.phase == ANSWER:
            return actions
        return practice_openings(COMMITMENT_TAG, RED_SEAT, tick, actions, self.pending[:COMMITMENT_BYTES])

    def __repr__(self) -> str:
        state = self.state
        ants = [(state.grid.tile(ant.cell), state.load(ant)) for ant in state.ants]
        return (
            f"maze seed {self.config.rng_seed}, tick {state.tick} of {self.config.tick_cap}, phase {self.phase}, "
            f"score {state.red.score} to {state.blue.score}, the ants' tiles and loads {ants}"
        )

    def _reveal(self, opening: bytes) -> bool:
        letters = reveal(COMMITMENT_TAG, RED_SEAT, self.state.tick, opening, self.pending[:COMMITMENT_BYTES])
        if letters is None or not _are_letters(letters):
            return False
        play_tick(self.state, action_at(letters, 0), action_at(self.pending, COMMITMENT_BYTES))
        self.phase, self.pending = COMMIT, b""
        return True


def _new_game(config: Config) -> ChannelRules | None:
    state = first_state(config)
    return None if state is None else ChannelRules(config, state)


def _are_letters(move: bytes) -> bool:
    return len(move) == ANTS_PER_TEAM and all(letter in LETTERS for letter in move)
