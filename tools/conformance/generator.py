"""Makes up programs, and compares their compiled runs with the sandboxed CPython's. A seed always gives one program."""

import argparse
import re
import sys
import time
from collections.abc import Iterator
from itertools import zip_longest
from pathlib import Path
from random import Random, SystemRandom

from foray.compiler import WASM, BuildError, compile_c
from tools.conformance import templates
from tools.conformance.running import MAIN, on_interpreter, run_natively, run_wasm, to_c

CASES = 6
HOLE = re.compile(r"<(\w+)>")
FAILURES = Path("build/generated")


def _filled(random: Random, template: str, depth: int) -> str:
    def expression(hole: re.Match[str]) -> str:
        options = templates.BRANCHES if depth > 0 and random.random() < 0.55 else templates.LEAVES
        return _filled(random, random.choice(options[hole[1]]), depth - 1)

    return HOLE.sub(expression, template)


def _indented(lines: Iterator[str] | list[str]) -> list[str]:
    return [f"    {line}" for line in lines]


def _block(random: Random, depth: int, is_in_loop: bool) -> Iterator[str]:
    for _ in range(random.randint(1, 2) + 3 * (depth == 2)):
        kind = random.random() if depth else 1
        if kind < 0.05:
            yield _filled(random, f"match {random.choice(templates.SUBJECTS)}:", 2)
            for heading in random.sample(templates.CASES, 3):
                yield from _indented([_filled(random, heading, 1), *_indented(_block(random, 0, is_in_loop))])
        elif kind < 0.35:
            is_loop = kind < 0.15
            for index, heading in enumerate(random.choice(templates.LOOPS if is_loop else templates.BLOCKS)):
                yield _filled(random, heading, 2)
                yield from _indented(_block(random, depth - 1, is_in_loop or (is_loop and index == 0)))
        else:
            yield _filled(random, random.choice(templates.STATEMENTS + templates.IN_LOOPS * 4 * is_in_loop), 3)


def program(seed: int) -> str:
    random, lines = Random(seed), [Path(__file__).with_name("prelude.txt").read_text()]
    for index in range(CASES):
        lines += [f"def case_{index}():", *_indented([*templates.START, *_block(random, 2, False), templates.END])]
    return "\n".join([*lines, "def main():", *(f"    attempt(case_{index})" for index in range(CASES)), ""])


def fault_in(seed: int) -> str | None:
    """How the compiled program fails to do what CPython does, if it does.

    Odd seeds run natively. Every other one of the rest collects its garbage at each chance.
    """
    text, is_wasm = program(seed), seed % 2 == 0
    expected = on_interpreter({MAIN: text})
    try:
        code = to_c({MAIN: text}, is_wasm, stress=seed % 4 == 2)
    except BuildError as error:
        return str(error)
    got = run_wasm(compile_c(code, WASM)) if is_wasm else run_natively(code)
    if got.agrees_with(expected):
        return None
    lines = zip_longest(got.printed.split("\n"), expected.printed.split("\n"))
    first = next((f"{ours!r} for {theirs!r}" for ours, theirs in lines if ours != theirs), "")
    return f"{first}; it ended with {got.error} for {expected.error}"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--minutes", type=float, default=1, help="how long to go on")
    parser.add_argument("--seed", type=int, default=SystemRandom().randrange(10**9), help="the first seed")
    options = parser.parse_args()
    end, count, failures = time.monotonic() + 60 * options.minutes, 0, 0
    FAILURES.mkdir(parents=True, exist_ok=True)
    while not count or time.monotonic() < end:
        seed, count = options.seed + count, count + 1
        path = FAILURES / f"{seed}.py"
        # It is written first, so that it is there if the compiler crashes.
        path.write_text(program(seed))
        if fault := fault_in(seed):
            failures += 1
            print(f"## {path}\n{fault}", flush=True)
        else:
            path.unlink()
    print(f"{count} programs from seed {options.seed}, of which {failures} failed.")
    sys.exit(failures > 0)


if __name__ == "__main__":
    main()
