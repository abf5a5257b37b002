"""Which lines of a typed-Python game the check never reached."""

from foray.arcade.check.examiner import Examiner, Visit
from foray.arcade.marking import Line
from foray.arcade.position import position_of
from foray.arcade.script import Step
from foray.arcade.twin import Twin


def unreached_lines(twin: Twin, examiner: Examiner, rejected: dict[Visit, list[bytes]]) -> list[Line] | None:
    """Make on the twin each step that was made on the blob, and see what did not run."""
    if twin.sources is None:
        return None
    steps: dict[Visit, list[Step]] = {visit: [*rejected.get(visit, ())] for visit in examiner.visits.values()}
    for visit, step in examiner.outcomes:
        steps[visit].append(step)
    for visit, taken in steps.items():
        position = visit.position
        if visit.parent is None:
            twin.judge.initial_state(position.seats, visit.cfg)
        with twin.judge.parse(position.seats, position.state) as parsed:
            position_of(parsed, position.state)
            for step in dict.fromkeys(taken):
                parsed.take(step, position.whose_turn)
    return twin.unreached()
