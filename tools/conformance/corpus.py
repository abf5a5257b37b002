"""Measures how much of other people's code compiles unchanged and prints what the sandboxed CPython prints."""

import argparse
import hashlib
import json
import re
import sys
import traceback
from collections import Counter, defaultdict
from collections.abc import Callable, Iterator
from dataclasses import astuple
from itertools import zip_longest
from pathlib import Path

from foray.compiler import WASM, BuildError, Refusal, compile_c
from tools.conformance.examples import program_of, with_imports
from tools.conformance.running import MAIN, Outcome, on_interpreter, run_wasm, to_c

FOLDER = Path("build/corpus")
PACKAGES = FOLDER / "packages"
# Both ways print what the address of an object happens to be.
ADDRESS = re.compile(r" at 0x[0-9a-f]+>")
FAULTS = ("differs", "crashes")


def programs() -> Iterator[tuple[str, dict[str, str]]]:
    for path in sorted(PACKAGES.rglob("*.py")):
        try:
            files = None if path.stem == "__init__" or "tests" in path.parts else program_of(path, PACKAGES)
        except (SyntaxError, ValueError):
            continue
        if files:
            yield path.relative_to(PACKAGES).as_posix(), files
    for use in Path(__file__).with_name("uses.txt").read_text().split("\n## ")[1:]:
        name, _, text = use.partition("\n")
        yield name, with_imports({MAIN: text}, PACKAGES)


def is_held_out(name: str) -> bool:
    """A third of the programs. Nobody looks at why they fail, so their share says how unseen code would fare."""
    return hashlib.sha256(name.encode()).digest()[0] % 3 == 0


def remembered(key: str, run: Callable[[], Outcome]) -> Outcome:
    path = FOLDER / "outcomes" / hashlib.sha256(key.encode()).hexdigest()
    if not path.exists():
        path.parent.mkdir(exist_ok=True)
        path.write_text(json.dumps(astuple(run())))
    return Outcome(*json.loads(path.read_text()))


def judge(files: dict[str, str], only_translate: bool) -> tuple[str, str]:
    """The verdict on one program, and the reason for it."""
    expected = remembered(json.dumps(files), lambda: on_interpreter(files))
    if expected.error or not expected.printed or ADDRESS.search(expected.printed):
        return "left out", str(expected.error)
    try:
        text = to_c(files)
        if only_translate:
            return "translates", ""
        got = remembered(text, lambda: run_wasm(compile_c(text, WASM)))
    except Refusal as refusal:
        return "refused", refusal.render()
    except BuildError as error:
        return "refused", "\n".join(str(error).splitlines()[:6])
    except Exception:
        return "crashes", traceback.format_exc(-3)[:1500]
    if got.agrees_with(expected):
        return "agrees", ""
    if got.error and expected.printed.startswith(got.printed):
        return "raises", got.error
    lines = zip_longest(got.printed.split("\n"), expected.printed.split("\n"))
    return "differs", next(f"{ours!r} for {theirs!r}" for ours, theirs in lines if ours != theirs)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("pattern", nargs="?", default="", help="take only the programs whose names match")
    parser.add_argument("--part", choices=["open", "held-out"], help="take only this part")
    parser.add_argument("--only-translate", action="store_true", help="find refusals, without the C compiler")
    options = parser.parse_args()
    counts: dict[str, Counter[str]] = defaultdict(Counter)
    for name, files in programs():
        part = "held-out" if is_held_out(name) else "open"
        if re.search(options.pattern, name) and options.part in (None, part):
            verdict, reason = judge(files, options.only_translate)
            counts[part][verdict] += 1
            if verdict in FAULTS or (part == "open" and verdict in ("refused", "raises")):
                print(f"## {name} {verdict}\n{reason}", flush=True)
    for part, count in sorted(counts.items()):
        total = count.total() - count["left out"]
        shares = (f"{n} {verdict} ({n / total:.0%})" for verdict, n in count.most_common() if verdict != "left out")
        print(f"{part}: {total} programs: {', '.join(shares)}. {count['left out']} more do not run on CPython.")
    sys.exit(any(count[verdict] for count in counts.values() for verdict in FAULTS))


if __name__ == "__main__":
    main()
