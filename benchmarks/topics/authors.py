"""What a bot's author meets: build time, the fuel of the SDK, and the speed of plain Python."""

import re
from collections.abc import Iterator
from pathlib import Path
from statistics import median

import foray
from benchmarks.timing import EARLIER, FORAY, Row, beside_earlier, command_seconds, in_starts, seconds
from foray.artifacts.bots import REFERENCES, reference_source
from foray.loading.bot_code import read_code
from foray.loading.bot_spec import BotSpec

LOOK_AHEAD = Path(__file__).parents[2] / "examples" / "look_ahead.py"
CLASSIC = foray.Rules(symmetric=False)

IDLE = """
from foray.sdk import Action, World

def tick(world: World) -> Action:
    return Action()
"""


def measure(folder: Path) -> Iterator[Row]:
    def saved(name: str, text: str) -> Path:
        (folder / name).write_text(text)
        return folder / name

    def built(source: Path, **constants: str) -> Path:
        (folder / "built.wasm").write_bytes(read_code(BotSpec(source, constants), compile=True))
        return folder / "built.wasm"

    large = saved("large.py", large_bot(500))
    taken = median(command_seconds(FORAY, "build", large) for _ in range(3))
    yield Row(f"build a bot of {len(large.read_text().splitlines())} lines", taken, "s", 3, "with the forward model")
    if EARLIER:
        yield beside_earlier("that, by turns", 1, lambda command: command_seconds(command, "build", large))

    idle = saved("idle.py", IDLE)
    yield Row("a do-nothing bot, compiled", _fuel(built(idle), "greedy-raider") / 1e3, "thousand fuel a tick", 30)
    yield Row("a do-nothing bot, as a .py", _fuel(idle, "greedy-raider") / 1e6, "million fuel a tick", 1.3)

    for source in (*map(reference_source, REFERENCES), LOOK_AHEAD):
        compiled, plain = _fuel(built(source), "random"), _fuel(source, "random")
        detail = f"{compiled:,.0f} against {plain:,.0f} a tick, {plain / compiled:.0f} times less"
        yield Row(f"{source.name} compiled", compiled / plain, "of its fuel as a .py", 1 / 25, detail)

    soldier, clock = reference_source("border-soldier"), foray.Simulation(max_ticks=5000)
    turn = median(seconds(lambda: foray.play(soldier, soldier, simulation=clock, rules=CLASSIC)) for _ in range(3))
    turn /= 2 * clock.max_ticks
    yield Row("a team turn, border_soldier.py v itself", turn * 1e6, "µs", 333, f"{1 / turn:,.0f} turns a second")

    match = ("simulate", "--classic", "--red", str(reference_source("greedy-raider")), "--blue", "random")
    yield in_starts("greedy_raider.py v random, 511 ticks", 9, *match)


def _fuel(bot: Path, opponent: str) -> float:
    """The mean for a tick, loading included."""
    record = foray.play(bot, opponent, rules=CLASSIC, simulation=foray.Simulation(max_ticks=2000)).record
    assert not record.forfeits, record.forfeits
    return record.fuel.red.total / record.result.ticks


def large_bot(lines: int) -> str:
    """The look-ahead example, with its functions repeated under other names, all of them reached."""
    head, _, functions = LOOK_AHEAD.read_text().partition("tracker = Tracker()\n")
    copies = range(lines // len(functions.splitlines()) + 1)
    bodies = [re.sub(r"\b(tick|choose|outlook|only)\(", rf"\1_{copy}(", functions) for copy in copies]
    turns = [f"    if world.tick % {len(copies)} == {copy}:\n        return tick_{copy}(world)\n" for copy in copies]
    entry = ["\n\ndef tick(world: World) -> Action:\n", *turns, "    return Action()\n"]
    return "".join([head, "tracker = Tracker()\n", *bodies, *entry])
