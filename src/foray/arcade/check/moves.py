"""Where the moves that are tried come from: the game's own offers, moves that worked before, and guesses."""

from collections.abc import Iterable, Iterator, Sequence
from itertools import product
from random import Random

from foray.arcade.blob import LEGAL_MOVES, Blob
from foray.arcade.check.examiner import Examiner, Visit
from foray.arcade.check.findings import code_of
from foray.arcade.instance import Cause, Meter
from foray.arcade.judge import Judge, Mode
from foray.arcade.script import Script
from foray.arcade.twin import Twin

OFFER_BYTES = 65_536
LENGTH_BYTES = 2
KNOWN_OF_A_LENGTH = 200
GIVEN_MOVES_TRIED = 320
GUESSED_SIZES = (1, 1, 2, 2, 2, 3, 3, 3, 4, 4, 5, 6, 8, 9, 16, 32, 33, 64)

GUESSES = [
    b"",
    *(bytes([byte]) for byte in range(256)),
    *map(bytes, product(range(5), repeat=2)),
    *(bytes([byte]).ljust(size, b"\0") for size in (3, 4, 8, 16, 32, 33, 64) for byte in range(3)),
]


class MoveFinder:
    """Suggests moves, and sifts them on one long-lived instance, which is much quicker than judging each."""

    def __init__(self, examiner: Examiner, scripts: Sequence[Script], twin: Twin | None, offers: Blob | None) -> None:
        self.examiner = examiner
        self.random = Random(0)
        self.meter = Meter()
        self.rejected: dict[Visit, list[bytes]] = {}
        """What the sieve has turned down. It is kept only for a twin, which runs it again to see the lines."""
        self._keeps_rejected = twin is not None and twin.sources is not None
        self._known: dict[int, list[bytes]] = {}
        given = list(dict.fromkeys(step for script in scripts for step in script.steps if step is not None))
        self._given = self.random.sample(given, min(len(given), GIVEN_MOVES_TRIED))
        self._sieve = self._judge(examiner.blob)
        self._offerer: Judge | None = None
        for blob in (offers, twin.blob if twin else None, examiner.blob):
            if blob is not None and LEGAL_MOVES not in blob.misfits:
                self._offerer = twin.judge if twin and blob is twin.blob else Judge(blob, Mode.BROWSER)
                self._offerer.meter = self.meter
                break

    @property
    def has_offers(self) -> bool:
        return self._offerer is not None

    @property
    def longest_known(self) -> int:
        return max(self._known, default=0)

    def offers(self, visit: Visit) -> list[bytes]:
        """The moves that the game itself calls legal. Each comes after its length, in two little-endian bytes."""
        if self._offerer is None:
            return []
        with self._offerer.parse(visit.position.seats, visit.position.state) as parsed:
            answer = parsed.ask_helper(LEGAL_MOVES, OFFER_BYTES)
        if answer.failure is not None and answer.failure.cause is not Cause.REJECTED:
            self.examiner.note("bad-offer", str(answer.failure), visit)
        data, at, moves = answer.value or b"", 0, []
        while at < len(data):
            start = at + LENGTH_BYTES
            at = start + int.from_bytes(data[at:start], "little")
            moves.append(data[start:at])
        if at > len(data):
            self.examiner.note("bad-offer", f"the last move that `{LEGAL_MOVES}` writes is cut short", visit)
        return moves

    def learn(self, move: bytes) -> None:
        """Remember a move that was accepted, since it may be legal elsewhere too."""
        moves = self._known.setdefault(len(move), [])
        if move not in moves:
            moves.append(move)
            if len(moves) > KNOWN_OF_A_LENGTH:
                del moves[self.random.randrange(len(moves))]

    def known(self) -> list[bytes]:
        return [move for moves in self._known.values() for move in moves]

    def sweep(self, visit: Visit) -> Iterator[bytes]:
        """Every standard guess, the given moves, and as many random guesses again."""
        moves = GUESSES + self._given
        yield from self.random.sample(moves, len(moves))
        for _ in GUESSES:
            yield self.guess(visit)

    def guess(self, visit: Visit, near: bytes | None = None) -> bytes:
        """A random move. Most are one small change away from `near`, or else from a move that has worked."""
        random = self.random
        if near is None and self._known and random.random() < 0.5:
            near = random.choice(random.choice(list(self._known.values())))
        if not near:
            return bytes(self._byte(visit) for _ in range(random.choice(GUESSED_SIZES)))
        at, kind = random.randrange(len(near)), random.random()
        if kind < 0.1:
            return near[:at]
        if kind < 0.2:
            return near + bytes([self._byte(visit)])
        byte = (near[at] + random.choice((-1, 1))) % 256 if kind < 0.5 else self._byte(visit)
        return near[:at] + bytes([byte]) + near[at + 1 :]

    def sift(self, visit: Visit, moves: Iterable[bytes]) -> Iterator[bytes]:
        """The moves that are not plainly rejected."""
        parsed, seen = None, set()
        for move in moves:
            if move in seen:
                continue
            seen.add(move)
            parsed = parsed or self._sieve.parse(visit.position.seats, visit.position.state)
            answer = parsed.apply_move(move)
            if answer.value is None and not code_of(answer.failure) and parsed.failure is None:
                if self._keeps_rejected:
                    self.rejected.setdefault(visit, []).append(move)
                continue
            # The handle may have been changed, and an instance that has failed may be broken or full.
            parsed.release()
            parsed = None
            if answer.value is None:
                self._sieve = self._judge(self.examiner.blob)
            yield move
        if parsed is not None:
            parsed.release()

    def _byte(self, visit: Visit) -> int:
        random, kind = self.random, self.random.random()
        if kind < 0.25:
            return 0
        if kind < 0.6:
            return random.randrange(16)
        if kind < 0.7:
            return random.choice(visit.position.state or b"\0")
        return random.choice((0x7F, 0x80, 0xFF)) if kind < 0.75 else random.randrange(256)

    def _judge(self, blob: Blob) -> Judge:
        return Judge(blob, Mode.BROWSER, meter=self.meter)
