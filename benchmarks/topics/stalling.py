"""The dearest ticks that we could construct for their fuel. Each must cost the host little, or soon lose the match."""

import time
from collections.abc import Iterator
from pathlib import Path

import psutil

import foray
from benchmarks.timing import Row
from foray.formats.record import MatchRecord
from foray.formats.setup import new_setup
from foray.loading.opening import open_bot
from foray.match.play import play_match
from foray.sandbox.bot import Bot
from foray.sandbox.forfeiting import ForfeitingBot
from foray.sandbox.side import LoadError
from foray.sandbox.wasm import WasmBot
from tests.wat import ANSWER, bot

MOST_TIMES_HONEST = 20
MOST_SECONDS_TO_FORFEIT = 10
PATIENCE_SECONDS = 15
"""How long a side that takes more than its share is played, to see whether it forfeits."""
FUEL = 45_000_000
LOCALS = "(local $i i32) (local $at i32) (local $n i64) (local $x f64)"


def repeat(times: int, body: str) -> str:
    again = "(br_if 0 (local.tee $i (i32.sub (local.get $i) (i32.const 1))))"
    return f"(local.set $i (i32.const {times})) (loop {body} {again})"


def burning(body: str, fuel: int, extra: str = "", before: str = "", **options: str) -> bytes:
    """A bot that repeats `body`, which costs about `fuel`, until it has burned most of a tick's fuel."""
    keep = "(i32.store (i32.const 900) (local.get $at)) (f64.store (i32.const 904) (local.get $x))"
    keep += "(i64.store (i32.const 912) (local.get $n))"
    return bytes(bot(f"{LOCALS} {before} {repeat(FUEL // (fuel + 5), body)} {keep} {ANSWER}", extra=extra, **options))


def chasing(size: int) -> bytes:
    """Each load gives the address of the next, in an order that visits every cache line of `size` bytes."""
    following = (
        f"(i32.and (i32.add (i32.mul (local.get $at) (i32.const 1664525)) (i32.const 64)) (i32.const {size - 1}))"
    )
    link = f"(i32.store offset=65536 (local.get $at) (local.tee $at {following}))"
    start = f"(func $start {LOCALS} {repeat(size // 64, link)}) (start $start)"
    loads = f"local.get $at {'i32.load offset=65536 ' * 100} local.set $at"
    return burning(loads, 102, start, memory=str(size // 65536 + 1))


def dear_modules() -> Iterator[tuple[str, bytes]]:
    table = "(table 100000 funcref) (func $f) (elem (i32.const 0) $f)"
    yield "a failing memory.grow", burning("(drop (memory.grow (i32.const 5000)))", 115)
    yield "a failing table.grow", burning("(drop (table.grow (ref.null func) (i32.const 1)))", 110, table)
    yield "table.copy", burning("(table.copy (i32.const 1) (i32.const 0) (i32.const 99999))", 101_000, table)
    yield (
        "empty memory.copy",
        burning("(memory.copy (local.get $at) (local.get $i) (i32.load (i32.const 800)))", 5, memory="200"),
    )
    yield "a loop with 1,000 parameters", burning(f"unreachable (loop (param {'v128 ' * 1000}) unreachable)", 5)
    relay = f"(func $relay (param {'v128 ' * 16}) (result {'v128 ' * 16}) {'local.get 0 ' * 16})"
    yield (
        "calls with 16 results",
        burning(f"{'(v128.load (i32.const 0))' * 16} {'call $relay ' * 50} {'drop ' * 16}", 940, relay),
    )
    many = range(1, 3001)
    uses = "".join(f"(local.set {n} (i32.add (local.get {n}) (i32.load (i32.const 8))))" for n in many)
    uses += "".join(f"(i32.store (i32.const 900) (local.get {n}))" for n in many)
    crowded = f"(func $f (param i32) (local {'i32 ' * len(many)}) (loop (br_if 1 (local.get 0)) {uses} (br 0)))"
    yield "3,000 locals", burning("(call $f (i32.const 1))", 5, crowded)
    roots = f"(f64.store (i32.const 904) local.get 0 {'f64.sqrt ' * 2000})"
    hoisted = f"(loop (if (i32.load (i32.const 800)) (then {roots} (br 1))))"
    yield "work that the optimiser hoists", burning("(call $f (f64.const 3))", 6, f"(func $f (param f64) {hoisted})")
    yield "free instructions", burning("nop (block) (loop)" * 1000, 0)
    yield "free instructions, in short ticks", bytes(bot(f"{LOCALS} {repeat(3000, '(loop)' * 2000)} {ANSWER}"))
    scramble = "(local.tee $at (i32.add (i32.mul (local.get $at) (i32.const 1664525)) (i32.const 1)))"
    jump = f"(br_table {' '.join(map(str, range(64)))} (i32.shr_u {scramble} (i32.const 26)))"
    cases = (
        "(block " * 64
        + jump
        + "".join(f"(i32.store (i32.const 920) (i32.const {n})) (br {63 - n} ))" for n in range(64))
    )
    yield "an unpredictable br_table", burning(f"(block {cases})", 14)
    one = "(local.set $n (i64.or (i64.const 1) (i64.shr_u (local.get $n) (i64.const 63))))"
    yield (
        "division",
        burning(
            f"(i64.const -1) {'local.get $n i64.div_u ' * 50} local.set $n {one}",
            108,
            before="(local.set $n (i64.const 1))",
        ),
    )
    yield "square roots", burning(f"local.get $x {'f64.sqrt ' * 100} (f64.add (f64.const 1e300)) local.set $x", 104)
    tiny = "(local.set $x (f64.const 1e-310))"
    yield (
        "denormal numbers",
        burning(
            f"local.get $x {'(f64.mul (f64.const 0.75)) (f64.div (f64.const 0.75))' * 25} local.set $x",
            102,
            before=tiny,
        ),
    )
    yield (
        "NaNs",
        burning(f"local.get $x {'f64.ceil ' * 100} local.set $x", 102, before="(local.set $x (f64.const nan:0x1))"),
    )
    yield "cache misses in 4 MiB", chasing(4 << 20)
    yield "cache misses in 32 MiB", chasing(32 << 20)
    down = "(func $f (param i32) (if (local.get 0) (then (call $f (i32.sub (local.get 0) (i32.const 1))))))"
    yield "deep recursion", burning("(call $f (i32.const 500000))", 3_600_000, down)


DEAR_PYTHON = {
    "failing allocations": "for _ in range(2000):\n  try: bytearray(1 << 30)\n  except MemoryError: pass",
    "large copies": "for _ in range(4): bytes(BIG)",
    "long division": "for _ in range(9): divmod(7 ** 3000, 11 ** 1000)",
}


def play(red: Bot, most_seconds: float) -> tuple[MatchRecord, float]:
    """Play ever longer matches until one ends in a forfeit or takes half that long. Returns the last, and its time."""
    ticks, idle = 2, WasmBot(bytes(bot()), "idle", "idle")
    while True:
        setup, began = new_setup(simulation=foray.Simulation(max_ticks=ticks)), time.thread_time()
        record = play_match(setup, red, idle, foray.Limits()).record
        taken = time.thread_time() - began
        if record.forfeits or record.result.ticks < ticks or taken > most_seconds / 2:
            return record, taken
        ticks = int(ticks * min(20, most_seconds / taken))


def seconds_a_fuel(record: MatchRecord, taken: float) -> float:
    return taken / (record.fuel.red.total + record.fuel.blue.total)


def wasm_bot(wasm: bytes) -> ForfeitingBot:
    try:
        return ForfeitingBot(WasmBot(wasm, "bot", "bot"), "bot")
    except LoadError as error:
        return ForfeitingBot(error, "bot")


def measure(folder: Path) -> Iterator[Row]:
    def queens() -> float:
        began = time.thread_time()
        record = foray.play("queen", "queen", seed=1).record
        return seconds_a_fuel(record, time.thread_time() - began)

    honest = min(queens() for _ in range(5))
    counting = seconds_a_fuel(*play(wasm_bot(burning("", 0)), 0.5))
    bots: list[tuple[str, Bot]] = [(work, wasm_bot(wasm)) for work, wasm in dear_modules()]
    for work, code in DEAR_PYTHON.items():
        lines = ["BIG = bytearray(8 << 20)", "def tick(world):", *(f"  {line}" for line in code.splitlines())]
        (path := folder / f"dear{len(bots)}.py").write_text("\n".join([*lines, "  return ['Stop'] * 3"]))
        bots.append((f"{work}, in a .py bot", open_bot(path)))
    for work, red in bots:
        record, taken = play(red, 1)
        if not record.forfeits and seconds_a_fuel(record, taken) > MOST_TIMES_HONEST * honest:
            record, taken = play(red, PATIENCE_SECONDS)
        if record.forfeits:
            yield Row(work, taken, "s to forfeit", MOST_SECONDS_TO_FORFEIT, record.forfeits[0].reason)
        else:
            cost = seconds_a_fuel(record, taken)
            detail = f"{cost * 1e9:.2f} ns a fuel; {cost / counting:.0f} times a loop that only counts"
            yield Row(work, cost / honest, "times queen's fuel", MOST_TIMES_HONEST, detail)
    yield Row("memory kept by 300 ticks whose log traps under long names", trapping_log_megabytes(), "MB", 10)


def trapping_log_megabytes() -> float:
    name = "$" + "n" * 99_000
    red = wasm_bot(
        bytes(bot(extra=f'(func {name} (call 0)) (func (export "foray_log") (result i64) (call 0) {ANSWER})'))
    )
    sizes = [psutil.Process().memory_info().rss]
    setup = new_setup(simulation=foray.Simulation(max_ticks=300))
    play_match(setup, red, red, foray.Limits(), progress=lambda _: sizes.append(psutil.Process().memory_info().rss))
    return (max(sizes) - sizes[0]) / 1e6
