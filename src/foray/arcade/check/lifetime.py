"""What only a long-lived instance shows: leaks, and handles that disturb each other."""

from collections.abc import Callable
from math import inf

from foray.arcade.check.examiner import Examiner, Visit, difference
from foray.arcade.instance import BlobInstance, CallFailed, Cause
from foray.arcade.judge import Judge, Mode
from foray.arcade.position import position_of, read_position

SETTLING_ROUNDS = 48
"""A multiple of the short periods with which allocators hand out the same blocks again."""
CALL_BUDGET = 40_000
FUEL_BUDGET = 1_000_000_000
STAGES = (0.25, 1, 3, 9, 27)
"""How many budgets have been spent at each look at the memory."""
CHUNK_BYTES = 1024
JITTER_BYTES = 16 * CHUNK_BYTES
"""What is written in a collected heap wanders by a few chunks, so growth below this proves nothing."""


def check_leaks(examiner: Examiner, start: Visit, samples: list[Visit], cfg: bytes) -> bool:
    """Repeat ever more of what a browser does, and say whether memory stayed flat through it all."""
    seats, state = start.position.seats, start.position.state
    filling = b"\xff" * examiner.blob.limits.output_bytes

    def lend_buffers(judge: Judge) -> object:
        if failure := judge.lending_failure((len(state), state), (len(filling), filling)):
            raise failure
        return None

    def parse_and_release(judge: Judge) -> object:
        with judge.parse(seats, state) as parsed:
            return parsed.failure and str(parsed.failure)

    def play(judge: Judge) -> object:
        answers = [judge.initial_state(seats, cfg)]
        for count, data in ((seats, state[:-1]), (seats, state + b"\0"), (seats - 1, state)):
            with judge.parse(count, data):
                pass
        for visit in samples:
            before = (visit.parent or visit).position
            read_position(judge, visit.position.seats, visit.position.state)
            for step in (visit.step, b"\xff" * 5):
                with judge.parse(before.seats, before.state) as parsed:
                    answers.append(parsed.take(step, before.whose_turn))
        failures = [answer.failure for answer in answers]
        return [failure and failure.cause for failure in failures]

    workloads = (
        ("free", "allocating and freeing two buffers", lend_buffers),
        ("release", "parsing and releasing a state", parse_and_release),
        ("leak", "the same few moves, timeouts and rejections", play),
    )
    # One instance for all, so that the large buffers of the first have warmed up its allocator for the others.
    judge = Judge(examiner.blob, Mode.BROWSER)
    for code, work, one_round in workloads:
        if trouble := _Repetition(judge, one_round).trouble():
            examiner.findings.add(code, f"{work}, over and over: {trouble}")
            return False
    return True


class _Repetition:
    """Repeats a round of calls on one instance. A round returns something that must not change."""

    def __init__(self, judge: Judge, one_round: Callable[[Judge], object]) -> None:
        self.judge = judge
        self.one_round = one_round
        self.rounds = 0
        self.first: object = None
        judge.meter.calls = judge.meter.fuel = 0

    def trouble(self) -> str | None:
        try:
            self.first = self.one_round(self.judge)
            is_steady = self._snapshot_after(SETTLING_ROUNDS) == self._snapshot_after(2 * SETTLING_ROUNDS)
            return None if is_steady and self.rounds == 2 * SETTLING_ROUNDS else self._growth()
        except CallFailed as failure:
            return f"in round {self.rounds + 1:,}, {failure}"

    def _snapshot_after(self, rounds: int) -> object:
        """If this comes round again unchanged, nothing is being used up."""
        self._repeat(STAGES[0], rounds)
        instance = self._instance()
        return instance.highest_address, instance.memory()

    def _growth(self) -> str | None:
        """The memory in use may grow for a while, as a collector or a pool warms up. A leak goes on growing."""
        self._repeat(STAGES[0])
        for stage, budgets in enumerate(STAGES[1:], start=1):
            rounds, used = self.rounds, _memory_in_use(self._instance())
            self._repeat(budgets)
            growth = max(now - before for now, before in zip(_memory_in_use(self._instance()), used, strict=True))
            if growth <= self.rounds - rounds:
                return None
            if stage > 1 and growth > JITTER_BYTES:
                break
        return f"after {self.rounds:,} rounds, each still uses up {growth // max(self.rounds - rounds, 1):,} more bytes"

    def _instance(self) -> BlobInstance:
        if isinstance(instance := self.judge.instance(), CallFailed):
            raise instance
        return instance

    def _repeat(self, budgets: float, rounds: float = inf) -> None:
        meter = self.judge.meter
        while self.rounds < rounds and meter.calls < budgets * CALL_BUDGET and meter.fuel < budgets * FUEL_BUDGET:
            self.rounds += 1
            if self.one_round(self.judge) != self.first:
                raise CallFailed(Cause.MEMORY, "calls that worked at first fail")


def _memory_in_use(instance: BlobInstance) -> tuple[int, int, int]:
    """Three measures, since a leak within a large fixed arena does not make memory grow."""
    memory, blank = instance.memory(), bytes(CHUNK_BYTES)
    written = sum(not memory.startswith(blank, start) for start in range(0, len(memory), CHUNK_BYTES))
    return len(memory), instance.highest_address, written * CHUNK_BYTES


def check_two_handles(examiner: Examiner, first: Visit, second: Visit) -> None:
    """The browser's one instance holds all handles, so parsing a state must not disturb an earlier one."""
    judge = Judge(examiner.blob, Mode.BROWSER)
    positions = first.position, second.position
    handles = [judge.parse(position.seats, position.state) for position in positions]
    for position, parsed in zip(positions, handles, strict=True):
        if (seen := position_of(parsed, position.state)) != position:
            examiner.note("modes-differ", f"with two handles live, {difference(position, seen)}", second)
