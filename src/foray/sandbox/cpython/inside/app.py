"""The runner's exports. It takes a bot's source when a match starts, so one build serves every bot."""

import io
import json
import sys
from collections.abc import Callable
from typing import Any

from foray.formats.compiled.failure import Reason
from foray.game.world import World
from foray.sandbox.cpython.inside.importer import Importer, NotAnAction, checked_action
from foray.sandbox.cpython.inside.reply import DONE, MAX_EXPLANATION_CHARACTERS, MAX_PRINTED_CHARACTERS
from foray.sandbox.cpython.inside.seal import seal
from foray.sandbox.cpython.inside.surroundings import seed_random
from foray.sandbox.cpython.inside.worlds import WorldReader
from foray.sdk import draw

# Given up when a bot fails, so that there is room to say why even if it has filled the memory.
RESERVE_BYTES = 256 * 1024
MAX_HEADLINE_CHARACTERS = 500
FORFEITS: dict[type, Reason] = {NotAnAction: Reason.INVALID_ACTION, MemoryError: Reason.MEMORY}

reader = WorldReader()
printed = io.StringIO()
reserve = [bytes(RESERVE_BYTES)]
draw.set_watched(True)
clock = seal()


class Runner:
    """The exports of runner.wit. A new instance is made for every call, so the bot is kept on the class."""

    program: Importer
    entry: Callable[[World], object]
    prepare: Callable[[World], object] | None
    error: BaseException

    def load(self, request: str) -> str:
        return _reply(_load, request)

    def setup(self, view: str) -> str:
        return _reply(_setup, view)

    def tick(self, view: str) -> str:
        return _reply(_tick, view)

    def explain(self) -> str:
        program, error = Runner.program, Runner.error
        if isinstance(error, NotAnAction):
            return _encodable(str(error))
        headline = program.headline(error)[:MAX_HEADLINE_CHARACTERS]
        return _encodable(f"{headline}\n{program.stack_trace(error)[-MAX_EXPLANATION_CHARACTERS:]}".rstrip())


def _load(request: str) -> str:
    given = json.loads(request)
    sys.stdout = sys.stderr = printed
    seed_random(sys.modules["random"], given["seed"])
    program = Runner.program = Importer(given["main"], given["files"])
    for name in program.module_names:
        sys.modules.pop(name, None)
    finders: Any = sys.meta_path
    finders.insert(0, program)
    Runner.entry, Runner.prepare = program.run(given["entry"])
    return DONE


def _setup(view: str) -> str:
    world = reader.read(view)
    if Runner.prepare is not None:
        Runner.prepare(world)
    return DONE


def _tick(view: str) -> str:
    world = reader.read(view)
    clock.set_to(world)
    return " ".join(checked_action(Runner.entry(world)))


def _reply(work: Callable[[str], str], text: str) -> str:
    try:
        line = work(text)
    except BaseException as error:
        reserve.clear()
        Runner.error = error
        line = FORFEITS.get(type(error), Reason.TRAP)
    return f"{line}\n{_take_printed()}"


def _take_printed() -> str:
    if not printed.tell():
        return ""
    printed.seek(0)
    text = printed.read(MAX_PRINTED_CHARACTERS)
    printed.seek(0)
    printed.truncate()
    return _encodable(text)


def _encodable(text: str) -> str:
    return text.encode(errors="backslashreplace").decode()
