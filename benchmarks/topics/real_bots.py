"""Whole tournaments between real bots, by turns with version 0.1.0. They are on drawn maps, so both play the same."""

import csv
import os
from collections.abc import Iterator
from dataclasses import replace
from functools import partial
from itertools import count
from pathlib import Path

from benchmarks.timing import EARLIER, FORAY, Row, beside_earlier, command_seconds

MAZES = 20
QUEENS = ("queen", "queen:FULL_LOAD=4", "queen:ELBOW_ROOM=3", "queen:LIGHT_DETOUR=6")
PLAIN_BOTS = {
    "fetcher.py": """from foray.sdk import Maze

def tick(world):
    maze = Maze.of(world)
    to_seeds, to_home = maze.to_seeds(world), maze.to_home(world.team)
    return [(to_home if ant.load >= 3 else to_seeds).step(ant.tile) for ant in world.my_agents]
""",
    "wanderer.py": """import random

dice = random.Random(1)

def tick(world):
    return [dice.choice("NSEW") for ant in world.my_agents]
""",
}


def measure(folder: Path) -> Iterator[Row]:
    maps: list[object] = []
    for rng_seed in range(1, MAZES + 1):
        maps += "--map", folder / f"maze{rng_seed}.toml"
        command_seconds(FORAY, "map", "new", "--seed", rng_seed, "--out", maps[-1])
    for name, text in PLAIN_BOTS.items():
        (folder / name).write_text(text)
    runs, ticks = count(), set()

    def tournament(bots: tuple[object, ...], command: object) -> float:
        out = folder / str(next(runs))
        # Each version would clear the other's files out of a cache that they shared.
        environment = os.environ | {"FORAY_CACHE": str(folder / "cache")} if command == EARLIER else None
        options = *maps, "--max-ticks", 3000, "--mazes", MAZES, "--out", out
        taken = command_seconds(command, "tournament", *bots, *options, env=environment)
        with (out / "games.csv").open(encoding="utf-8-sig", newline="") as file:
            ticks.add(sum(int(match["ticks"]) for match in csv.DictReader(file)))
        return taken

    plain = tuple(folder / name for name in PLAIN_BOTS)
    for work, bots in (("queen and three variants", QUEENS), ("two simple plain Python bots", plain)):
        timer = partial(tournament, bots)
        row = beside_earlier(work, 0.5, timer) if EARLIER else Row(work, min(timer(FORAY), timer(FORAY)), "s")
        assert len(ticks) == 1, "the tournaments did not play the same matches"
        yield replace(row, detail=f"{ticks.pop():,} ticks. {row.detail}")
