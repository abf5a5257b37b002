"""Which lines of a typed-Python game the check never reached."""

from foray.arcade.check.session import Node, Session
from foray.arcade.marking import Line
from foray.arcade.position import position_of
from foray.arcade.script import Step
from foray.arcade.twin import Twin


def unreached_lines(twin: Twin, session: Session, rejected: dict[Node, list[bytes]]) -> list[Line] | None:
    """Make on the twin each step that was made on the blob, and see what did not run."""
    if twin.sources is None:
        return None
    steps: dict[Node, list[Step]] = {node: [*rejected.get(node, ())] for node in session.nodes.values()}
    for node, step in session.outcomes:
        steps[node].append(step)
    for node, taken in steps.items():
        position = node.position
        if node.parent is None:
            twin.judge.initial_state(position.seats, node.cfg)
        with twin.judge.parse(position.seats, position.state) as parsed:
            position_of(parsed, position.state)
            for step in dict.fromkeys(taken):
                parsed.take(step, position.whose_turn)
    return twin.unreached()
