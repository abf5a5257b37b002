"""What a module's system calls cost the host for their fuel, and what printing adds to a tick."""

import struct
import time
from collections.abc import Iterator
from pathlib import Path

import foray
from benchmarks.timing import Row
from benchmarks.topics.stalling import MOST_TIMES_HONEST, seconds_a_fuel
from foray.formats.setup import new_setup
from foray.match.compiled.loop import SLICE_TICKS
from foray.match.play import play_match
from foray.sandbox.system.imports import OFFERS
from foray.sandbox.wasm import WasmBot
from tests.sandbox.test_system import EVERYTHING, subscription, write
from tests.sandbox.test_system_abuse import NAMES, every_call
from tests.wat import ANSWER, bot, data

LIMITS = foray.Limits(fuel_per_tick=10_000_000)
GIVEN, BUFFER = 4096, 4096 + 128
"""Where `every_call` is given its arguments, and where what they point to is put."""


def _string(text: str) -> bytes:
    units = text.encode("utf-16-le", "surrogatepass")
    return struct.pack("<I", len(units)) + units


def _bits(number: float) -> int:
    return int.from_bytes(struct.pack("<d", number), "little")


def dear_calls() -> Iterator[tuple[str, str, list[int], bytes]]:
    """Each with its name, its arguments, and the bytes at BUFFER. The calls that end a side cannot be repeated."""
    for (_, name), offer in OFFERS.items():
        if name not in ("proc_exit", "abort"):
            stream = int(name.startswith("fd_") and name != "fd_read")
            yield name, name, [stream, *[0] * 8][: len(offer.parameters)], b""
    for count, size in ((1024, 0), (1024, 1), (1, 30_000), (1, 60_000), (100, 20_000)):
        buffers = struct.pack("<II", 0, size) * count
        yield f"fd_write of {count} x {size} bytes", "fd_write", [1, BUFFER, count, 600], buffers
    yield "random_get of 7 bytes", "random_get", [BUFFER, 7], b""
    yield "random_get of 60,000 bytes", "random_get", [BUFFER, 60_000], b""
    for count in (1, 600):
        yield f"poll_oneoff of {count}", "poll_oneoff", [BUFFER, 40_000, count, 600], subscription(0, 0, 1, 5) * count
    for kind, letter in (("ASCII", "a"), ("Chinese", "蟻"), ("lone surrogates", "\ud800")):
        yield f"console.log of {kind}", "console.log", [BUFFER + 4], _string(letter * 20_000)
    for number in (0.1, 2 / 3, 1e-20, 1.7976931348623157e308, 2.2250738585072014e-308, 5e-324):
        yield f"trace of {number}", "trace", [0, 5, *[_bits(number)] * 5], b""


def _seconds_a_fuel(caller: WasmBot, name: str, arguments: list[int], buffer: bytes) -> float:
    given = struct.pack(f"<BB6x{len(arguments)}Q", NAMES.index(name), 1, *arguments).ljust(BUFFER - GIVEN, b"\0")
    side, began = caller.start(foray.Team.RED, 0, LIMITS), time.thread_time()
    turn = side.turn(given + buffer)
    taken = time.thread_time() - began
    assert turn.failure is not None and turn.failure.reason == "fuel", (name, turn.failure)
    return taken / turn.fuel


def _match(wasm: bytes) -> tuple[float, int]:
    """The seconds that a tick takes, and how often the loop came back to Python."""
    setup, both, pauses = new_setup(), WasmBot(wasm, "bot", "bot"), []
    began = time.thread_time()
    play_match(setup, both, both, foray.Limits(), progress=pauses.append)
    return (time.thread_time() - began) / setup.simulation.max_ticks, len(pauses)


def measure(folder: Path) -> Iterator[Row]:
    def queens() -> float:
        began = time.thread_time()
        return seconds_a_fuel(foray.play("queen", "queen", seed=1).record, time.thread_time() - began)

    honest, caller = min(queens() for _ in range(3)), every_call()
    costs = {work: min(_seconds_a_fuel(caller, *call) for _ in range(2)) for work, *call in dear_calls()}
    for work in sorted(costs, key=costs.__getitem__, reverse=True)[:5]:
        detail = f"{costs[work] * 1e9:.2f} ns a fuel; among the dearest of {len(costs)}"
        yield Row(f"endless {work}", costs[work] / honest, "times queen's fuel", MOST_TIMES_HONEST, detail)

    line = data(2048, b"a line of text\n")
    own_log = '(func (export "foray_log") (result i64) (global.get $log))'
    through_wasi = bytes(bot(write(2048, 15) + ANSWER, extra=EVERYTHING + line))
    without_imports = bytes(bot(extra=own_log, log=b"a line of text\n"))
    rounds = [(_match(through_wasi), _match(without_imports)) for _ in range(3)]
    (printing, pauses), (plain, _) = (min(times) for times in zip(*rounds, strict=True))
    slices = foray.Simulation().max_ticks // SLICE_TICKS
    yield Row("returns to Python, when both sides print through WASI", pauses, "in 37,500 ticks", slices)
    yield Row("a tick of that match", printing / plain, "times one with foray_log", 1.5, f"{printing * 1e6:.2f} µs")
