"""Reaching as many positions as is worth it: by the given moves, by timeouts, and by moves that are guessed."""

from collections.abc import Iterator
from itertools import islice, product
from random import Random

from foray.arcade.check.findings import code_of
from foray.arcade.check.session import Node, Session
from foray.arcade.judge import Judge, Mode, Parsed
from foray.arcade.kit.constants import MIN_SEATS
from foray.arcade.script import Step

LONGEST_CHAIN = 16
"""Of timeouts in a row. A game that only skips a silent seat never ends by them."""
MOVES_TRIED = 12
"""How many of the given moves are tried in turn, where they were not written for the position."""
SIDE_POSITIONS = 1000
"""After this many, each timeout is followed by one given move, and not by all of them."""
RANDOM_GAMES = 12
RANDOM_STEPS = 300
TIMEOUT_CHANCE = 0.1
NOVELTY_CHANCE = 0.2
"""Of not trying first the moves that were accepted elsewhere."""
FUEL_BUDGET = 1_500_000_000
"""For each part of the search that goes beyond the given moves."""

GUESSES = [
    b"",
    *(bytes([byte]) for byte in range(256)),
    *map(bytes, product(range(5), repeat=2)),
    *(bytes([byte]).ljust(size, b"\0") for size in (3, 4, 8, 16, 32, 33, 64) for byte in range(3)),
]


class Explorer:
    """Explores the games of one seat count."""

    def __init__(self, session: Session, start: Node, script: list[Step]) -> None:
        self.session = session
        self.start = start
        self.script = script
        self.moves = [step for step in script if step is not None]
        self._random = Random(start.position.seats)
        self._candidates = list(dict.fromkeys(GUESSES + self._shuffled(self.moves)[: len(GUESSES)]))
        self._accepted: dict[bytes, None] = {}
        self._side_positions = 0
        self._guessing_fuel = 0

    def follow_script(self) -> int:
        """Take the given steps for as long as they are accepted, and say how many were."""
        node, moves_made = self.start, 0
        for taken, step in enumerate([*self.script, None]):
            for reinit in self._time_out(node):
                self._resume(reinit, moves_made)
                self._resume(reinit, 0)
            after = self.session.take(node, step) if _goes_on(node) and taken < len(self.script) else None
            if after is None:
                break
            node, moves_made = after, moves_made + (step is not None)
        return taken

    def play_at_random(self) -> None:
        """Play whatever the blob accepts. The first games have no timeouts, so that they reach the game's own end."""
        meter = self.session.chain.meter
        fuel_limit, steps = meter.fuel + FUEL_BUDGET, 0
        for game in range(RANDOM_GAMES):
            node: Node | None = self.start
            steps = 0 if game == RANDOM_GAMES // 3 else steps
            while node and _goes_on(node) and steps < RANDOM_STEPS and meter.fuel + self._guessing_fuel < fuel_limit:
                steps += 1
                reinits = self._time_out(node)
                if reinits and game >= RANDOM_GAMES // 3 and self._random.random() < TIMEOUT_CHANCE:
                    node = reinits[0]
                    continue
                for reinit in reinits:
                    self._guess_move(reinit)
                node = self._guess_move(node)

    def _time_out(self, node: Node) -> list[Node]:
        """Let one dispute after another expire. Returns the positions in which the channel goes on."""
        chain: list[Node] = []
        last = node
        while _goes_on(last) and len(chain) < LONGEST_CHAIN:
            after = self.session.take(last, None)
            if after is None or after.position.seats == MIN_SEATS or not _goes_on(after):
                return chain
            if "arcade_ejected_mask" not in self.session.blob.exports:
                self.session.note("no-mask", "the game goes on after a timeout, and has no ejected mask", after)
            chain.append(last := after)
        if chain and all(each.position.whose_turn == node.position.whose_turn for each in chain):
            detail = f"seat {node.position.whose_turn} still has the turn after {LONGEST_CHAIN} timeouts"
            self.session.note("timeout-stalls", detail, node, None)
        return chain[: node.position.seats]

    def _resume(self, node: Node, index: int) -> None:
        """Go on with the given moves after a timeout, passing over those that no longer fit."""
        while _goes_on(node):
            tries = ((at, self.session.take(node, self.moves[at])) for at in range(index, len(self.moves)))
            index, after = next(((at + 1, to) for at, to in islice(tries, MOVES_TRIED) if to), (0, None))
            if after is None:
                return
            self._time_out(node := after)
            self._side_positions += 1
            if self._side_positions > SIDE_POSITIONS or self.session.chain.meter.fuel > 4 * FUEL_BUDGET:
                return

    def _guess_move(self, node: Node) -> Node | None:
        for move in islice(self._promising_moves(node), MOVES_TRIED):
            if after := self.session.take(node, move):
                self._accepted[move] = None
                self._time_out(after)
                return after
        return None

    def _promising_moves(self, node: Node) -> Iterator[bytes]:
        """The moves that are not plainly rejected. They are sifted on one handle, which is much quicker."""
        known = [] if self._random.random() < NOVELTY_CHANCE else self._shuffled(list(self._accepted))
        sieve: Parsed | None = None
        for move in dict.fromkeys(known + self._shuffled(self._candidates)):
            sieve = sieve or Judge(self.session.blob, Mode.BROWSER).parse(node.position.seats, node.position.state)
            meter = sieve.judge.meter
            answer = sieve.apply_move(move)
            self._guessing_fuel, meter.fuel = self._guessing_fuel + meter.fuel, 0
            if self._guessing_fuel > FUEL_BUDGET:
                return
            if answer.value is not None or code_of(answer.failure):
                yield move
                sieve = None

    def _shuffled(self, moves: list[bytes]) -> list[bytes]:
        return self._random.sample(moves, len(moves))


def _goes_on(node: Node) -> bool:
    return node.position.has_turn and not node.position.is_finished
