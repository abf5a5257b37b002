"""Tournaments and validation, as whole commands on a warm cache."""

import csv
import subprocess
import sys
from collections.abc import Iterator
from itertools import count
from pathlib import Path

from benchmarks.timing import FORAY, Row, command_seconds, in_starts
from benchmarks.topics.commands import PEAK_OF_CHILD

REFERENCES = ("random", "greedy-raider", "border-soldier", "fuel-probe")
MATCHES_A_MAZE = 12
TRIES = 3
BRISK = ("--max-ticks", 1000)
CLASS = 200
OPPONENTS = 4
PUPIL = """from foray.bots.greedy_raider import tick as raid

def tick(world):
    return raid(world) if world.tick % {rest} else ["Stop"] * 3
"""


def measure(folder: Path) -> Iterator[Row]:
    folders = (folder / str(number) for number in count())

    def tournament(mazes: int, jobs: int, *options: object) -> list[object]:
        return [FORAY, "tournament", *REFERENCES, "--mazes", mazes, "--jobs", jobs, *options, "--out", next(folders)]

    def best(*runs: tuple[object, ...]) -> list[float]:
        rounds = [[command_seconds(*tournament(*run)) for run in runs] for _ in range(TRIES)]
        return list(map(min, zip(*rounds, strict=True)))

    yield in_starts("the 16 canonical reference matches", 20, "validate", *REFERENCES, "--classic")

    few, many = best((10, 1, "--max-ticks", 1), (210, 1, "--max-ticks", 1))
    each = (many - few) / (200 * MATCHES_A_MAZE)
    yield Row("a match of one tick, with its maze, store and site", each * 1e3, "ms", 2, "one job")

    one, two = best((40, 1), (40, 2))
    matches = 40 * MATCHES_A_MAZE
    detail = f"{matches / one:.0f} and {matches / two:.0f} matches a second: {one / two:.2f} times the throughput"
    yield Row("the time with two jobs", two / one, "of one job's", round(1 / 1.7, 3), detail)

    tenth, whole = best((10, 1, *BRISK), (100, 1, *BRISK))
    yield Row("ten times the matches", whole / tenth, "times as long", 11, "120 and 1,200 matches")

    small, large = (_peak(tournament(mazes, 2, "--max-ticks", 10)) for mazes in (200, 2000))
    detail = f"{small / 1e6:.0f} MB for 2,400 matches, and {large / 1e6:.0f} MB for 24,000"
    yield Row("peak memory for ten times the matches", large / small, "times as much", 1.2, detail)

    yield _class_of_plain_bots(folder)


def _peak(command: list[object]) -> int:
    return int(subprocess.check_output([sys.executable, "-c", PEAK_OF_CHILD, *map(str, command)]))


def _class_of_plain_bots(folder: Path) -> Row:
    bots = [folder / f"pupil{number}.py" for number in range(CLASS)]
    for number, bot in enumerate(bots):
        bot.write_text(PUPIL.format(rest=number + 2))
    out = folder / "class"
    taken = command_seconds(FORAY, "tournament", *bots, "--sample", OPPONENTS, "--mazes", 1, *BRISK, "--out", out)
    with (out / "games.csv").open(encoding="utf-8-sig", newline="") as file:
        matches = list(csv.DictReader(file))
    assert not any(match["by"] == "forfeit" for match in matches)
    ticks = sum(int(match["ticks"]) for match in matches)
    size = sum(path.stat().st_size for path in out.rglob("*") if path.is_file())
    detail = f"{len(matches):,} matches of {ticks // len(matches):,} ticks on average; {size / 1e6:.0f} MB written"
    return Row(f"{CLASS} plain .py bots, about {OPPONENTS} opponents each", taken, "s", None, detail)
