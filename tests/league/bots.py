"""Small bots for the league's tests."""

import csv
from pathlib import Path

from tests import wat

IDLE = "def tick(world):\n    return ['Stop'] * 3\n"
PLAIN_ONLY = "def tick(world): return eval('[\"Stop\"] * 3')"
SHORT = ("--max-ticks", "300")
REFERENCES = ("random", "greedy-raider", "border-soldier", "fuel-probe")
SMALL = ("--out", "league", "--mazes", 2, *SHORT)


def sheet(name, folder="league"):
    with Path(folder, name).open(encoding="utf-8-sig", newline="") as file:
        return list(csv.DictReader(file))


def contents(folder):
    return {path: path.read_bytes() for path in Path(folder).rglob("*") if path.is_file()}


def write(path, text=IDLE):
    path = Path(path)
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_text(text, "utf-8")
    return path


def idle(name="idle", waste=0):
    """A module that stands still, and burns a little more fuel for each step of `waste`."""
    return wat.save(Path(), name, "(drop (i32.const 0))" * waste + wat.ANSWER)


def trapping(name="trapping"):
    return wat.save(Path(), name, "unreachable")


def spinning(name="spinning"):
    return wat.save(Path(), name, "(loop (br 0)) unreachable")


DRAWN_MAP = """id = "corridor"
width = 6
height = 1
border_x = 3
red_nest = [0, 0]
blue_nest = [5, 0]
red_seeds = [[1, 0]]
blue_seeds = [[4, 0]]
"""
