"""Asks each question of the blob in chain mode and in browser mode, and notes what is wrong with the answers."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import TypeVar

from foray.arcade.blob import Blob
from foray.arcade.check import obligations
from foray.arcade.check.findings import Findings, code_of
from foray.arcade.judge import Answer, Judge, Mode, Parsed
from foray.arcade.position import Position, position_of, read_position
from foray.arcade.script import Step, step_text

T = TypeVar("T")


@dataclass(frozen=True, slots=True, eq=False)
class Node:
    """A position, and the way that first led to it."""

    position: Position
    parent: "Node | None" = None
    step: Step = None

    def steps(self) -> list[Step]:
        steps, node = [], self
        while node.parent is not None:
            steps.append(node.step)
            node = node.parent
        return steps[::-1]


class Session:
    """The chain's answers are the ones that count. `nodes` holds every valid position that has been reached."""

    def __init__(self, blob: Blob, findings: Findings) -> None:
        self.blob = blob
        self.findings = findings
        self.chain = Judge(blob, Mode.CHAIN)
        self.browser = Judge(blob, Mode.BROWSER)
        self.nodes: dict[tuple[int, bytes], Node] = {}
        self._outcomes: dict[tuple[Node, Step], Node | None] = {}
        self._last_read: dict[tuple[int, bytes], Parsed] = {}

    def note(self, code: str, detail: str, node: Node, *further: Step) -> None:
        if code not in self.findings.by_code:
            self.findings.add(
                code, detail, node.position.seats, [step_text(step) for step in (*node.steps(), *further)]
            )

    def open(self, seats: int, cfg: bytes) -> Node | None:
        nowhere = Node(Position(seats))
        answer = self._transition(lambda judge: judge.initial_state(seats, cfg), nowhere)
        if answer.value is None:
            self.note("seat-count", f"there is no initial state: {answer.failure}", nowhere)
            return None
        node = Node(self.read(seats, answer.value, nowhere))
        if seats == 1 and not node.position.is_valid:
            self.note("one-seat", "the one-seat board is not valid", node)
            return None
        self._note_all(obligations.of_start(node.position), node)
        return self._keep(node)

    def take(self, node: Node, step: Step) -> Node | None:
        """The valid position after a move or a timeout, if there is one."""
        if (node, step) not in self._outcomes:
            self._outcomes[node, step] = self._take(node, step)
        return self._outcomes[node, step]

    def attempt(self, node: Node, step: Step, late_seat: int) -> Answer[bytes | None]:
        key = node.position.seats, node.position.state

        def ask(judge: Judge) -> Answer[bytes | None]:
            # Like the chain, make one transition on the handle that answered the queries. It saves an instance.
            queried = self._last_read.pop(key, None) if judge is self.chain else None
            with queried or judge.parse(*key) as parsed:
                return parsed.resolve_timeout(late_seat) if step is None else parsed.apply_move(step)

        return self._transition(ask, node, step)

    def read(self, seats: int, state: bytes, node: Node, *further: Step) -> Position:
        parsed = self.chain.parse(seats, state)
        self._last_read = {(seats, state): parsed}
        on_chain, in_browser = position_of(parsed, state), read_position(self.browser, seats, state)
        if on_chain != in_browser and not on_chain.failures:
            self.note("modes-differ", difference(on_chain, in_browser), node, *further)
        return on_chain

    def _take(self, node: Node, step: Step) -> Node | None:
        before = node.position
        answer = self.attempt(node, step, before.whose_turn)
        if answer.value is None:
            if step is None:
                self.note("timeout-rejected", f"for seat {before.whose_turn}, on turn, {answer.failure}", node, step)
            return None
        known = self.nodes.get((before.seats, answer.value))
        after = Node(known.position if known else self.read(before.seats, answer.value, node, step), node, step)
        if after.position.is_valid and not after.position.failures:
            check = obligations.of_timeout if step is None else obligations.of_move
            self._note_all(check(before, after.position), after)
        return known or self._keep(after)

    def _keep(self, node: Node) -> Node | None:
        position = node.position
        self._note_all(obligations.of_position(position), node)
        return self.nodes.setdefault((position.seats, position.state), node) if position.is_valid else None

    def _transition(self, ask: Callable[[Judge], Answer[T]], node: Node, *further: Step) -> Answer[T]:
        on_chain = ask(self.chain)
        if code := code_of(on_chain.failure):
            self.note(code, str(on_chain.failure), node, *further)
        elif (in_browser := ask(self.browser)).value != on_chain.value:
            detail = f"the chain gets {_shown(on_chain)}, and the browser {_shown(in_browser)}"
            self.note("modes-differ", detail, node, *further)
        return on_chain

    def _note_all(self, breaches: obligations.Breaches, node: Node) -> None:
        for code, detail in breaches:
            self.note(code, detail, node)


def difference(on_chain: Position, in_browser: Position) -> str:
    """The first readout in which two positions differ."""
    if in_browser.failures:
        return f"in the browser alone, {in_browser.failures[0]}"
    name = next(name for name in Position.__slots__ if getattr(on_chain, name) != getattr(in_browser, name))
    return f"{name} is {getattr(on_chain, name)} on the chain, and {getattr(in_browser, name)} in the browser"


def _shown(answer: Answer[T]) -> str:
    return f"the state {answer.value.hex():.120}" if isinstance(answer.value, bytes) else f"no state ({answer.failure})"
