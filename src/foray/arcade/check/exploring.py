"""Reaching as many positions as is worth it: by the given moves, by timeouts, and by games of its own."""

from collections.abc import Iterator
from itertools import compress, count, islice
from operator import ne

from foray.arcade.check.examiner import Examiner, Visit, work_of
from foray.arcade.check.moves import MoveFinder
from foray.arcade.check.styles import Style
from foray.arcade.kit.constants import MIN_SEATS
from foray.arcade.script import Step

LONGEST_CHAIN = 16
"""Of timeouts in a row. A game that only skips a silent seat never ends by them."""
MOVES_TRIED = 12
"""How many moves are judged in turn at one position, in search of one to go on with."""
SIDE_POSITIONS = 1000
"""After this many, each timeout in a script is followed by one given move, and not by all of them."""
PROBES = 4
"""How many guesses are tried beside each move that is played."""
COMMITMENT_BYTES = 16
"""A guessed move of this length is taken for a commitment, which no guess can open."""
RARE_BYTES = 256
"""How much of each state is looked at for values that are new."""

# Work is counted by `work_of`, for each seat count.
SEARCH_WORK = 500_000
LEAST_SEARCH_WORK = 100_000
"""What the search gets, however much the given moves have used."""
LONG_GAME_WORK = 3_000_000
SIDE_WORK = 1_000_000
FIRST_GAMES = 12
"""These start from the start, the first third with no timeouts. They are played even after an error is found."""
GAME_STEPS = 1200
SHORT_GAME_STEPS = 40
IDLE_GAMES = 200
"""After this many games in a row with no new position, there is taken to be none left."""


class Explorer:
    """Explores the games of one seat count. `starts` are the first positions that the host's cfgs give."""

    def __init__(self, examiner: Examiner, finder: MoveFinder, starts: list[Visit], effort: float) -> None:
        self.examiner = examiner
        self.finder = finder
        self.starts = list(dict.fromkeys(starts))
        self.finishes: set[Visit] = set()
        """The finished positions that moves alone have led to."""
        self._effort = effort
        self._random = finder.random
        self._first_work = self._work()
        self._played = set(starts)
        """The positions that moves alone have led to."""
        self._offered = set(starts)
        """The positions that offered moves and timeouts alone have led to."""
        self._stuck: dict[Visit, None] = {}
        self._first_with: list[dict[int, Visit]] = [{} for _ in range(RARE_BYTES)]
        """For each byte of a state, the position in which it first had each value."""
        self._last_noted = b""
        self._script_finishes = False
        self._side_positions = 0

    @property
    def is_tested(self) -> bool:
        """A guess may end a game by resigning it, and that says nothing of what lies beyond a reveal."""
        is_blocked = bool(self._stuck) and self.finder.longest_known >= COMMITMENT_BYTES
        is_guided = self._script_finishes or not self.finishes.isdisjoint(self._offered)
        return bool(self.finishes) and (is_guided or not is_blocked)

    def add_start(self, start: Visit) -> None:
        self._played.add(start)

    def follow(self, start: Visit, script: list[Step]) -> int:
        """Take the given steps for as long as they are accepted, and say how many were."""
        moves = [step for step in script if step is not None]
        visit, moves_made = start, 0
        for taken, step in enumerate([*script, None]):
            after = self._take(visit, step) if visit.goes_on and taken < len(script) else None
            for reinit in self._time_out(visit):
                self._resume(reinit, moves, moves_made)
                self._resume(reinit, moves, 0)
            if after is None:
                break
            if step is not None:
                self.finder.learn(step)
            self._note_rare(after)
            visit, moves_made = after, moves_made + (step is not None)
        self._script_finishes |= visit in self.finishes
        return taken

    def search(self) -> None:
        """Play games in many styles, from the starts and from unusual positions, until the work is used up."""
        limit = max(self._first_work + self._effort * SEARCH_WORK, self._work() + self._effort * LEAST_SEARCH_WORK)
        game = idle = 0
        while game < FIRST_GAMES or not (self._work() > limit or idle > IDLE_GAMES or self.examiner.findings.has_error):
            known, is_early = len(self.examiner.visits), game < FIRST_GAMES // 3
            style = Style(self._random, is_plain=game == 0, may_time_out=not is_early)
            rare = self._rare_position() if game >= FIRST_GAMES and self._random.random() < 0.75 else None
            steps = SHORT_GAME_STEPS if rare and self._random.random() < 0.8 else GAME_STEPS
            # No one game may use up all of the work, and little more is needed once the verdict is known.
            share = min(
                limit, self._work() + self._effort * SEARCH_WORK / (50 if self.examiner.findings.has_error else 5)
            )
            self._play(rare or self.starts[game % len(self.starts)], style, steps, share)
            game, idle = game + 1, idle + 1 if len(self.examiner.visits) == known else 0
        if not self.finishes and not self.examiner.findings.has_error:
            self._play_to_the_end()
        is_known = "dead-end" in self.examiner.findings.by_code
        if self._stuck and self.finishes and self.finder.longest_known <= 1 and not is_known:
            detail = "none of the moves that were tried is accepted, though elsewhere no move is longer than a byte"
            self.examiner.note("no-move", detail, next(iter(self._stuck)))

    def _play(self, start: Visit, style: Style, steps: int, limit: float) -> None:
        visit: Visit | None = start
        for step in range(steps):
            if visit is None or not visit.goes_on or (step and self._work() > limit):
                return
            after = self._move(visit, style)
            reinits = self._time_out(visit)
            if reinits and self._random.random() < style.timeout_chance:
                after = self._random.choice(reinits)
            elif reinits and (self._side_positions < SIDE_POSITIONS or self._random.random() < 0.2):
                for reinit in reinits:
                    self._side_positions += 1
                    if moved := self._move(reinit, style):
                        self._time_out(moved)
            if after is not None:
                self._note_rare(after)
            visit = after
        if visit is not None:
            self._time_out(visit)

    def _play_to_the_end(self) -> None:
        """Play one game with no timeouts and no probes, for a game that is too long for the search to finish."""
        visit: Visit | None = self.starts[0]
        style, limit = Style(self._random, is_plain=True), self._work() + max(self._effort, 1) * LONG_GAME_WORK
        returns: dict[Visit, int] = {}
        while visit is not None and visit.goes_on and self._work() < limit and returns.get(visit, 0) < LONGEST_CHAIN:
            returns[visit] = returns.get(visit, 0) + 1
            visit = self._move(visit, style, probes=0)

    def _move(self, visit: Visit, style: Style, probes: int = PROBES) -> Visit | None:
        """Play a move, and try a few guesses beside it."""
        if visit in self._stuck:
            return None
        offers = style.ordered(self.finder.offers(visit), visit.position.whose_turn, by_place=True)
        chosen: tuple[bytes, Visit] | None = None
        for move, after in self._accepted(visit, style, offers):
            if chosen and offers and move not in offers:
                break
            chosen = move, after
            if after.goes_on or not style.stalls:
                break
        if chosen is None or (offers and chosen[0] not in offers):
            self._note_no_offer(visit, offers, chosen is None)
        if chosen is None:
            self._stuck[visit] = None
            return None
        move, after = chosen
        if visit in self._offered and move in offers:
            self._offered.add(after)
        guesses = [self.finder.guess(visit, move if index % 2 else None) for index in range(probes)]
        for guess in self.finder.sift(visit, guesses):
            # An offer may be the only commitment that can be opened, so guesses beside it are not played on.
            if (beside := self._take(visit, guess)) and not offers:
                self.finder.learn(guess)
                self._note_rare(beside)
        return after

    def _accepted(self, visit: Visit, style: Style, offers: list[bytes]) -> Iterator[tuple[bytes, Visit]]:
        finder, has_moved = self.finder, False

        def candidates() -> Iterator[bytes]:
            yield from offers
            if not (has_moved and offers):
                # Moves that are legal only here would never be found if the known ones always came first.
                if not offers and self._random.random() < 0.01:
                    yield from finder.sweep(visit)
                yield from style.ordered(finder.known(), visit.position.whose_turn)
            if not has_moved:
                yield from finder.sweep(visit)

        for move in islice(finder.sift(visit, candidates()), MOVES_TRIED):
            if after := self._take(visit, move):
                has_moved = True
                finder.learn(move)
                yield move, after

    def _note_no_offer(self, visit: Visit, offers: list[bytes], is_stuck: bool) -> None:
        """Offers are made for the game's own moves. After any others, such as a real commitment, they may all fail."""
        if not self.finder.has_offers or visit not in self._offered or self.examiner.findings.has_error:
            return
        if is_stuck:
            offered = f"none of the {len(offers)} offered moves is accepted" if offers else "no move is offered"
            self.examiner.note("dead-end", f"seat {visit.position.whose_turn} has the turn, and {offered}", visit)
        else:
            self.examiner.note("bad-offer", f"every offered move is rejected, such as {offers[0].hex():.80}", visit)

    def _take(self, visit: Visit, step: Step) -> Visit | None:
        after = self.examiner.take(visit, step)
        if after is None:
            return None
        if step is None:
            if visit in self._offered:
                self._offered.add(after)
        elif visit in self._played:
            self._played.add(after)
            if after.position.is_finished:
                self.finishes.add(after)
        return after

    def _time_out(self, visit: Visit) -> list[Visit]:
        """Let one dispute after another expire. Returns the positions in which the channel goes on."""
        reinits: list[Visit] = []
        last = visit
        while last.goes_on and len(reinits) < LONGEST_CHAIN:
            after = self._take(last, None)
            if after is None or after.position.seats == MIN_SEATS or not after.goes_on:
                return reinits
            if "arcade_ejected_mask" not in self.examiner.blob.exports:
                self.examiner.note("no-mask", "the game goes on after a timeout, and has no ejected mask", after)
            reinits.append(last := after)
        if reinits and all(each.position.whose_turn == visit.position.whose_turn for each in reinits):
            detail = f"seat {visit.position.whose_turn} still has the turn after {LONGEST_CHAIN} timeouts"
            self.examiner.note("timeout-stalls", detail, visit, None)
        return reinits[: visit.position.seats]

    def _resume(self, visit: Visit, moves: list[bytes], index: int) -> None:
        """Go on with the given moves after a timeout, passing over those that no longer fit."""
        while visit.goes_on:
            tries = ((at, self._take(visit, moves[at])) for at in range(index, len(moves)))
            index, after = next(((at + 1, to) for at, to in islice(tries, MOVES_TRIED) if to), (0, None))
            if after is None:
                return
            self._time_out(visit := after)
            self._side_positions += 1
            if self._side_positions > SIDE_POSITIONS or self._work() > self._first_work + SIDE_WORK:
                return

    def _note_rare(self, visit: Visit) -> None:
        if visit.goes_on:
            # Most bytes are as they were in the last state, and so are known already.
            state, last = visit.position.state, self._last_noted
            changed = compress(count(), map(ne, state, last))
            for index in (*changed, *range(len(last), len(state))):
                if index < RARE_BYTES:
                    self._first_with[index].setdefault(state[index], visit)
            self._last_noted = state

    def _rare_position(self) -> Visit | None:
        """A position in which some byte first had some value. Faults lie at extremes, so half are the highest."""
        varied = [first_with for first_with in self._first_with if len(first_with) > 1]
        if not varied:
            return None
        first_with = self._random.choice(varied)
        return first_with[max(first_with) if self._random.random() < 0.5 else self._random.choice(list(first_with))]

    def _work(self) -> int:
        return work_of(self.examiner.chain.meter, self.examiner.browser.meter, self.finder.meter)
