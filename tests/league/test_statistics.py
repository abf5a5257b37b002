import json
import math
import random
from pathlib import Path

import pytest

from foray.league.statistics import Decision, Elo, Sprt, score_interval, score_of

VECTORS = json.loads((Path(__file__).parents[1] / "vectors" / "statistics.json").read_text())
RUNS = 300


@pytest.mark.parametrize("case", VECTORS["sprt"])
def test_the_ratio_is_that_of_fastchess(case):
    assert Sprt(case["elo0"], case["elo1"]).llr(case["pairs"]) == pytest.approx(case["llr"], rel=0.01)


@pytest.mark.parametrize("case", VECTORS["elo"])
def test_elo_and_its_interval_are_those_of_fastchess(case):
    elo = Elo.of(case["pairs"])
    assert elo.estimate == pytest.approx(case["elo"], rel=0.01)
    assert (elo.high - elo.low) / 2 == pytest.approx(case["error95"], rel=0.01)


def pair(chance, elo):
    """Half-points from a maze that decides both matches alike a third of the time."""
    first = chance.random() < score_of(elo)
    second = first if chance.random() < 1 / 3 else chance.random() < score_of(elo)
    return 2 * (first + second)


def run_test(sprt, next_pair):
    counts = [0] * 5
    while True:
        counts[next_pair()] += 1
        if (decision := sprt.decide(sprt.llr(counts))) is not Decision.UNDECIDED:
            return decision, sum(counts)


@pytest.mark.parametrize(("elo", "error"), [(0, Decision.BETTER), (100, Decision.NOT_BETTER)])
def test_the_sequential_test_holds_its_error_rates(elo, error):
    chance, sprt = random.Random(elo), Sprt(0, 100)
    errors = sum(run_test(sprt, lambda: pair(chance, elo))[0] is error for _ in range(RUNS))
    assert 0.01 < errors / RUNS < 0.075


@pytest.mark.parametrize(("elo", "pairs"), [(0, 20), (150, 50), (400, 100)])
def test_the_interval_holds_the_truth_95_times_in_100(elo, pairs):
    chance, held = random.Random(elo), 0
    for _ in range(RUNS):
        played = [pair(chance, elo) for _ in range(pairs)]
        found = Elo.of([played.count(points) for points in range(5)])
        held += found.low <= elo <= (found.high or elo)
    assert 0.92 < held / RUNS < 0.99


@pytest.mark.parametrize("pairs", [1, 2, 3, 5, 10])
@pytest.mark.parametrize("agreement", [0, 0.5, 1])
def test_the_interval_holds_with_few_pairs(pairs, agreement):
    """It adds up the exact chance of every way in which the pairs could go."""
    ways = [(lost, split, pairs - lost - split) for lost in range(pairs + 1) for split in range(pairs + 1 - lost)]
    intervals = {way: score_interval([way[0], 0, way[1], 0, way[2]]) for way in ways}
    for score in map(score_of, range(0, 1001, 10)):
        split = (1 - agreement) * 2 * score * (1 - score)
        chances = 1 - score - split / 2, split, score - split / 2
        held = sum(
            math.prod(chance**times / math.factorial(times) for chance, times in zip(chances, way, strict=True))
            for way, (low, high) in intervals.items()
            if low <= score <= high
        )
        assert held * math.factorial(pairs) >= 0.93


@pytest.mark.parametrize(("points", "decision"), [(4, "better"), (0, "not_better"), (2, "not_better")])
def test_it_stops_when_every_pair_is_alike(points, decision):
    decided, pairs = run_test(Sprt(), lambda: points)
    assert decided == decision
    assert 40 < pairs < 60


def test_a_clean_sweep_has_a_finite_estimate_and_one_bound():
    wins, losses = Elo.of([0, 0, 0, 0, 50]), Elo.of([50, 0, 0, 0, 0])
    assert 0 < wins.low < wins.estimate < 1000
    assert (wins.high, losses) == (None, Elo(-wins.estimate, None, -wins.low))
