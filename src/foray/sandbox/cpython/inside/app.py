"""The interpreter's exports. A bot's source arrives when a match starts, so one build serves every bot."""

import gc
import io
import json
import sys
from collections.abc import Callable
from dataclasses import asdict
from itertools import product
from typing import Any

import foray.bots.border_soldier
import foray.bots.empress
import foray.bots.fuel_probe
import foray.bots.greedy_raider
import foray.bots.queen
import foray.bots.random
import foray.game.picture  # noqa: F401 - Nothing more can be loaded later, so this is all of Foray that bots can import.
from foray.formats.compiled.failure import Reason
from foray.formats.compiled.limits import MAX_LOG_BYTES_PER_TICK
from foray.game.action import Action
from foray.game.basics import ANTS_PER_TEAM, Dir
from foray.game.world import World
from foray.sandbox.cpython.inside.barring import Bar
from foray.sandbox.cpython.inside.entry_point import NotAnAction, Tick, checked_action, starter
from foray.sandbox.cpython.inside.files import ROOT, Files
from foray.sandbox.cpython.inside.importer import Importer
from foray.sandbox.cpython.inside.reply import MAX_EXPLANATION_CHARACTERS
from foray.sandbox.cpython.inside.seal import seal
from foray.sandbox.cpython.inside.surroundings import seed_random
from foray.sandbox.cpython.inside.worlds import WorldReader
from foray.sdk import draw

# This is freed when a bot fails, so that there is room to say why even if the bot has filled the memory.
RESERVE_BYTES = 256 * 1024
MAX_HEADLINE_CHARACTERS = 500
FORFEITS: dict[type, Reason] = {NotAnAction: Reason.INVALID_ACTION, MemoryError: Reason.MEMORY}
ACTIONS = {
    moves: json.dumps(asdict(Action(*moves).message()), separators=(",", ":"))
    for moves in product(Dir, repeat=ANTS_PER_TEAM)
}

reader = WorldReader()
bar = Bar()
printed = io.BytesIO()
output = io.TextIOWrapper(printed, "utf-8", "backslashreplace", newline="\n")
reserve = [bytes(RESERVE_BYTES)]
draw.set_watched(True)
files = Files()
clock = seal(files)


class Exports:
    """The exports of interpreter.wit. A new instance is made for every call, so the bot is kept on the class."""

    importer: Importer
    start: Callable[[World], Tick]
    entry_point: Tick
    error: BaseException
    fuel: int

    def reserve(self, sizes: str) -> str:
        # Python shares the objects for single bytes, but not those that `bytes` makes of a size.
        files.contents = {name: bytes(size) for name, size in json.loads(sizes).items()}
        return " ".join(str(id(each)) for each in (last_words, *files.contents.values()))

    def load(self, request: str) -> str:
        return _reply(_load, request)

    def setup(self, message: str) -> str:
        return _reply(_setup, message)

    def tick(self, message: str) -> str:
        return _reply(_tick, message)

    def explain(self) -> str:
        importer, error = Exports.importer, Exports.error
        if isinstance(error, NotAnAction):
            return _encodable(str(error))
        headline = importer.headline(error)[:MAX_HEADLINE_CHARACTERS]
        return _encodable(f"{headline}\n{importer.stack_trace(error)[-MAX_EXPLANATION_CHARACTERS:]}".rstrip())


def last_words() -> bytes:
    """The host calls this on top of a call that ran out of fuel. It gives where the bot is, and its log."""
    gc.disable()
    reserve.clear()
    where = Exports.importer.whereabouts(sys._getframe())[:MAX_EXPLANATION_CHARACTERS].rstrip()
    output.flush()
    return f"{_encodable(where)}\0".encode() + _take_printed(has_failed=True).encode("latin-1")


def _load(request: str) -> str:
    given = json.loads(request)
    Exports.fuel, files.shortfall = given["fuel"], given["shortfall"]
    sys.stdout = sys.stderr = output
    seed_random(sys.modules["random"], given["rng_seed"])
    code = {name: text for name, text in files.contents.items() if name.endswith(".py") or name == given["main"]}
    importer = Exports.importer = Importer(given["main"], code, ROOT)
    for name in importer.module_names:
        sys.modules.pop(name, None)
    finders: Any = sys.meta_path
    finders.insert(0, importer)
    if given["is_barred"]:
        bar.close()
    Exports.start = starter(importer.run(), given["entry_point"])
    return ""


def _setup(message: str) -> str:
    Exports.entry_point = Exports.start(reader.read(message))
    return ""


def _tick(message: str) -> str:
    world = reader.read(message)
    clock.set_to(world, Exports.fuel)
    return ACTIONS[checked_action(Exports.entry_point(world))]


def _reply(work: Callable[[str], str], text: str) -> str:
    has_failed = False
    try:
        line = work(text)
        if bar.attempt is not None:
            raise bar.attempt
    except BaseException as error:
        reserve.clear()
        Exports.error = bar.attempt or error
        line, has_failed = FORFEITS.get(type(error), Reason.TRAP), True
    output.flush()
    return f"{line}\n{_take_printed(has_failed)}" if line and printed.tell() else line


def _take_printed(has_failed: bool) -> str:
    """Empty the log. If it is too long, keep its start, or else its end if that tells how the bot failed."""
    dropped = max(printed.tell() - MAX_LOG_BYTES_PER_TICK, 0)
    printed.seek(dropped if has_failed else 0)
    kept = printed.read(MAX_LOG_BYTES_PER_TICK)
    printed.seek(0)
    printed.truncate()
    return f"{dropped}\n{kept.decode('latin-1')}"


def _encodable(text: str) -> str:
    return text.encode(errors="backslashreplace").decode()
