"""The fuel and the build time of bots that play a network."""

from collections.abc import Iterator
from pathlib import Path
from statistics import mean, median

import foray
from benchmarks.timing import FORAY, Row, command_seconds
from benchmarks.topics.authors import large_bot
from tests.networks.graphs import Graph, dense_policy

WIDTHS = (256, 178)
"""With the centred observation and five scores, these make 100,401 parameters."""
BUILDS = 3
TICKS = 300


def measure(folder: Path) -> Iterator[Row]:
    dense, large = dense_policy(folder / "tanh.onnx", WIDTHS, "Tanh"), folder / "large.py"
    large.write_text(large_bot(500))
    rounds = [(_build(dense), _build(large)) for _ in range(BUILDS)]
    taken, yardstick = map(median, zip(*rounds, strict=True))
    detail = f"{taken:.1f} s against {yardstick:.1f} s"
    yield Row("build a dense network of 100,000 parameters", taken / yardstick, "of the 575-line bot's", 1.5, detail)

    yield _fuel("that network with tanh, for three ants", dense, 1)
    _build(relu := dense_policy(folder / "relu.onnx", WIDTHS, "Relu"))
    yield _fuel("that network with ReLU", relu, 1)
    _build(residual := _residual(folder / "residual.onnx"))
    yield _fuel("five convolutions of 32 channels on the planes", residual, None)


def _build(source: Path) -> float:
    return command_seconds(FORAY, "build", source)


def _fuel(work: str, network: Path, target: float | None) -> Row:
    bot, clock, ticks = network.with_suffix(".wasm"), foray.Simulation(max_ticks=TICKS), []
    for seed, team in enumerate([foray.Team.RED, foray.Team.BLUE] * 2):
        sides = (bot, "border-soldier") if team is foray.Team.RED else ("border-soldier", bot)
        record = foray.play(*sides, seed=seed, simulation=clock).record
        assert not record.forfeits, record.forfeits
        ticks += record.fuel.of(team).ticks
    return Row(work, max(ticks) / 1e6, "million fuel in the dearest tick", target, f"the mean is {mean(ticks):,.0f}")


def _residual(path: Path) -> Path:
    graph = Graph()
    x = graph.Relu(graph.conv(graph.key("observation"), 9, 32))
    for _ in range(2):
        x = graph.Relu(graph.Add(x, graph.conv(graph.Relu(graph.conv(x, 32, 32)), 32, 32)))
    return graph.save(path, scores=graph.dense(graph.Flatten(graph.GlobalAveragePool(x)), 32, 15))
