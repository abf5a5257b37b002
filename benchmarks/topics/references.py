"""The reference bots' fuel and size, against the original's builds. Neither depends on the machine."""

import json
from collections.abc import Iterator
from pathlib import Path

import foray
from benchmarks.timing import Row
from foray.artifacts.bots import REFERENCES, reference_path

BASELINE = Path(__file__).parents[2] / "tests" / "vectors" / "baseline-results.json"


def measure(folder: Path) -> Iterator[Row]:
    shares: dict[str, list[tuple[float, str]]] = {name: [] for name in REFERENCES}
    for pair in json.loads(BASELINE.read_text()):
        fuel = foray.play(pair["red"], pair["blue"], seed=pair["seed"], rules=foray.Rules(symmetric=False)).record.fuel
        for team in foray.Team:
            share = fuel.of(team).total / pair["original_total_fuel"][team]
            shares[pair[team]].append((share, f"as {team} against {pair[team.other]}"))
    for name in REFERENCES:
        share, match = max(shares[name])
        yield Row(f"{name}: fuel, in its worst match", share, "of the original's", 0.1, match)
        yield Row(f"{name}: size", reference_path(name).stat().st_size / 1e3, "KB", 60)
