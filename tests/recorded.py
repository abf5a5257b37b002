"""The recorded vectors, and replays made from them."""

import json
from pathlib import Path

import pytest

VECTORS = Path(__file__).with_name("vectors")
PUBLISHED = Path(__file__).parents[2] / "shared" / "vectors"
MATCHES = sorted(path.relative_to(VECTORS).as_posix() for path in VECTORS.glob("*/*.json"))

needs_published = pytest.mark.skipif(not PUBLISHED.is_dir(), reason="the original's published files are not at hand")


def vector(name):
    return json.loads((VECTORS / name).read_text("utf-8"))


def action_json(letters):
    return {"moves": [{"agent": ant, "dir": letter.replace(".", "Stop")} for ant, letter in enumerate(letters)]}


def ticks_json(moves):
    return [
        {"red": action_json(moves[at : at + 3]), "blue": action_json(moves[at + 3 : at + 6])}
        for at in range(0, len(moves), 6)
    ]


def replay_json(name="matches/00-greedy-raider-vs-random.json"):
    match = vector(name)
    maze = {"board": match["board_params"]} if match["board_params"] else {"map_definition": match["map"]}
    return {
        "version": 1,
        "map": match["map"]["id"],
        "seed": match["seed"],
        "timestep_ms": match["simulation"]["timestep_ms"],
        "participants": {"red": "red", "blue": "blue"},
        **maze,
        "rules": match["rules"],
        "simulation": match["simulation"],
        "ticks": ticks_json(match["moves"]),
        "result": match["result"],
    }
