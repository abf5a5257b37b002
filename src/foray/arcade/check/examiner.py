"""Asks each question of the blob in chain mode and in browser mode, and notes what is wrong with the answers."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import partial
from typing import TypeVar

from foray.arcade.blob import Blob
from foray.arcade.check import obligations
from foray.arcade.check.findings import Findings, code_of
from foray.arcade.instance import Meter
from foray.arcade.judge import BlobAnswer, Explainer, Judge, Mode, Parsed
from foray.arcade.position import Position, position_of, read_position
from foray.arcade.script import Step, step_text

T = TypeVar("T")

HANDLES_KEPT = 3
FUEL_PER_CALL = 20_000
"""In the measure of work, this much fuel counts as one call."""


@dataclass(frozen=True, slots=True, eq=False)
class Visit:
    """A position that the check has reached, and the way that first led to it."""

    position: Position
    parent: "Visit | None" = None
    step: Step = None
    cfg: bytes = b""

    @property
    def goes_on(self) -> bool:
        return self.position.has_turn and not self.position.is_finished

    def steps(self) -> list[Step]:
        steps, visit = [], self
        while visit.parent is not None:
            steps.append(visit.step)
            visit = visit.parent
        return steps[::-1]


class Examiner:
    """The chain's answers are the ones that count. `visits` holds every valid position that has been reached."""

    def __init__(self, blob: Blob, findings: Findings, explainer: Explainer | None = None) -> None:
        self.blob = blob
        self.findings = findings
        self.explainer = explainer
        self.chain = Judge(blob, Mode.CHAIN, explainer)
        self.browser = Judge(blob, Mode.BROWSER, explainer)
        self.visits: dict[tuple[int, bytes], Visit] = {}
        self.outcomes: dict[tuple[Visit, Step], Visit | None] = {}
        self._handles: dict[tuple[int, bytes], tuple[Parsed, bool]] = {}
        """The chain's latest handles, and whether each has made a transition yet."""

    def note(self, code: str, detail: str, visit: Visit, *further: Step) -> None:
        if code not in self.findings.by_code:
            steps = [step_text(step) for step in (*visit.steps(), *further)]
            self.findings.add(code, detail, visit.position.seats, steps, visit.cfg)

    def open(self, seats: int, cfg: bytes, refusal: str) -> Visit | None:
        """The first position. If the blob rejects the cfg, `refusal` is the code of that finding."""
        nowhere = Visit(Position(seats), cfg=cfg)
        answer = self.chain.initial_state(seats, cfg)
        self._compare(answer, lambda: self.browser.initial_state(seats, cfg), nowhere)
        if answer.value is None:
            if code_of(answer.failure) is None:
                self.note(refusal, f"there is no initial state: {answer.failure}", nowhere)
            return None
        if known := self.visits.get((seats, answer.value)):
            return known
        visit = Visit(self.read(seats, answer.value, nowhere), cfg=cfg)
        if seats == 1 and not visit.position.is_valid:
            self.note("one-seat", "the one-seat board is not valid", visit)
            return None
        self._note_all(obligations.of_start(visit.position), visit)
        return self._keep(visit)

    def take(self, visit: Visit, step: Step) -> Visit | None:
        """The valid position after a move or a timeout, if there is one."""
        if (visit, step) not in self.outcomes:
            self.outcomes[visit, step] = self._take(visit, step)
        return self.outcomes[visit, step]

    def attempt(self, visit: Visit, step: Step, late_seat: int) -> BlobAnswer[bytes | None]:
        """Make a transition in both modes. The browser parses the state anew for each.

        A fresh instance is the dearest part of a check, so the chain uses the handle that answered the queries. Its
        later answers count only if the browser bears them out. Otherwise a fresh instance is asked.
        """
        key = visit.position.seats, visit.position.state
        ask = partial(_take_and_release, step, late_seat)
        parsed, is_used = self._handles.pop(key) if key in self._handles else (self.chain.parse(*key), False)
        on_chain = ask(parsed)
        in_browser = None if code_of(on_chain.failure) else ask(self.browser.parse(*key))
        if is_used and (in_browser is None or in_browser.value != on_chain.value):
            later, on_chain = on_chain, ask(self.chain.parse(*key))
            if later.value != on_chain.value and not code_of(later.failure):
                detail = f"a handle that has made a transition gives {_shown(later)}, and a new one {_shown(on_chain)}"
                self.note("handle-changed", detail, visit, step)
        elif not code_of(on_chain.failure):
            self._hold(key, parsed, is_used=True)
        self._compare(on_chain, lambda: in_browser or ask(self.browser.parse(*key)), visit, step)
        return on_chain

    def read(self, seats: int, state: bytes, visit: Visit, *further: Step) -> Position:
        parsed = self.chain.parse(seats, state)
        on_chain, in_browser = position_of(parsed, state), read_position(self.browser, seats, state)
        if on_chain.has_turn and not on_chain.failures:
            self._hold((seats, state), parsed, is_used=False)
        if on_chain != in_browser and not on_chain.failures:
            self.note("modes-differ", difference(on_chain, in_browser), visit, *further)
        return on_chain

    def _take(self, visit: Visit, step: Step) -> Visit | None:
        before = visit.position
        answer = self.attempt(visit, step, before.whose_turn)
        if answer.value is None:
            if step is None:
                self.note("timeout-rejected", f"for seat {before.whose_turn}, on turn, {answer.failure}", visit, step)
            return None
        known = self.visits.get((before.seats, answer.value))
        after = Visit(
            known.position if known else self.read(before.seats, answer.value, visit, step), visit, step, visit.cfg
        )
        if after.position.is_valid and not after.position.failures:
            check = obligations.of_timeout if step is None else obligations.of_move
            self._note_all(check(before, after.position), after)
        return known or self._keep(after)

    def _keep(self, visit: Visit) -> Visit | None:
        position = visit.position
        self._note_all(obligations.of_position(position), visit)
        return self.visits.setdefault((position.seats, position.state), visit) if position.is_valid else None

    def _hold(self, key: tuple[int, bytes], parsed: Parsed, is_used: bool) -> None:
        self._handles[key] = parsed, is_used
        if len(self._handles) > HANDLES_KEPT:
            del self._handles[next(iter(self._handles))]

    def _compare(
        self, on_chain: BlobAnswer[T], ask_browser: Callable[[], BlobAnswer[T]], visit: Visit, *further: Step
    ) -> None:
        if code := code_of(on_chain.failure):
            self.note(code, str(on_chain.failure), visit, *further)
        elif (in_browser := ask_browser()).value != on_chain.value:
            detail = f"the chain gets {_shown(on_chain)}, and the browser {_shown(in_browser)}"
            self.note("modes-differ", detail, visit, *further)

    def _note_all(self, breaches: obligations.Breaches, visit: Visit) -> None:
        for code, detail in breaches:
            self.note(code, detail, visit)


def work_of(*meters: Meter) -> int:
    """A measure of time that is the same on every machine."""
    return sum(meter.calls + meter.fuel // FUEL_PER_CALL for meter in meters)


def difference(on_chain: Position, in_browser: Position) -> str:
    """The first readout in which two positions differ."""
    if in_browser.failures:
        return f"in the browser alone, {in_browser.failures[0]}"
    name = next(name for name in Position.__slots__ if getattr(on_chain, name) != getattr(in_browser, name))
    return f"{name} is {getattr(on_chain, name)} on the chain, and {getattr(in_browser, name)} in the browser"


def _take_and_release(step: Step, late_seat: int, parsed: Parsed) -> BlobAnswer[bytes | None]:
    with parsed:
        return parsed.take(step, late_seat)


def _shown(answer: BlobAnswer[T]) -> str:
    return f"the state {answer.value.hex():.120}" if isinstance(answer.value, bytes) else f"no state ({answer.failure})"
