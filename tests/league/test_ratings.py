from collections import Counter
from statistics import mean

import pytest

from benchmarks.topics.intervals import Field, coverage
from foray.league.pairings import gauntlet, round_robin, sampled
from foray.league.ratings import MEAN_RATING, Meetings, fit_ratings


def meetings(*points):
    met = Meetings()
    for scored in points:
        met.add(2, scored)
    return met


def test_two_bots_are_as_far_apart_as_their_score_says():
    better, worse = fit_ratings(2, {(0, 1): meetings(*[2, 1] * 500)})
    assert better.rating - worse.rating == pytest.approx(190.8, abs=1)
    assert better.rating + worse.rating == pytest.approx(2 * MEAN_RATING)


def test_unbeaten_bots_are_finite_and_in_order():
    ratings = fit_ratings(30, {(bot, bot + 1): meetings(*[2] * 1000) for bot in range(29)})
    assert [bot.rating for bot in ratings] == sorted({bot.rating for bot in ratings}, reverse=True)
    assert all(-30_000 < bot.low < bot.rating < bot.high < 30_000 for bot in ratings)


def test_equal_points_in_a_round_robin_give_equal_ratings():
    points = {(0, 1): 2, (0, 2): 0, (0, 3): 2, (1, 2): 1, (1, 3): 2, (2, 3): 1}
    first, second, third, last = fit_ratings(4, {pairing: meetings(scored) for pairing, scored in points.items()})
    assert first.rating == third.rating > second.rating > last.rating


def test_a_maze_that_decides_both_of_its_matches_is_half_the_evidence():
    def width(*points):
        bot = fit_ratings(2, {(0, 1): meetings(*points * 100)})[0]
        return bot.high - bot.low

    assert width(0, 0, 2, 2) / width(0, 1, 1, 2) == pytest.approx(2**0.5, rel=0.05)
    assert width(1, 1, 1, 1) < width(0, 1, 1, 2) / 2


@pytest.mark.parametrize("spread", [100, 400, 1000])
@pytest.mark.parametrize(
    ("field", "runs"),
    [
        (Field(4, mazes=1), 60),
        (Field(12, mazes=1), 20),
        (Field(12, mazes=20), 20),
        (Field(30, mazes=2, challengers=1), 12),
        (Field(100, mazes=1, opponents=4), 6),
        (Field(100, mazes=5, opponents=12), 3),
    ],
    ids=str,
)
def test_the_intervals_hold_the_truth_and_are_not_needlessly_wide(field, runs, spread):
    held, width = map(mean, zip(*(coverage(field, spread, agreement, runs) for agreement in (0, 1)), strict=True))
    assert held >= 0.93
    # A perfect normal interval reaches 1.96 typical errors each way.
    assert width < 3


def test_sampled_pairings_are_even_and_a_newcomer_adds_only_its_own():
    names = [f"bot {number}" for number in range(200)]
    pairings = sampled(names, 10)
    assert set(Counter(name for pairing in pairings for name in pairing).values()) <= {8, 9, 10}
    assert pairings == sampled(names[::-1], 10)
    assert all("new" in pairing for pairing in set(sampled([*names, "new"], 10)) - set(pairings))


def test_round_robin_and_gauntlet():
    assert sorted(round_robin("cab")) == [("a", "b"), ("a", "c"), ("b", "c")]
    assert sorted(gauntlet("abcd", "ab")) == [("a", "c"), ("a", "d"), ("b", "c"), ("b", "d")]
