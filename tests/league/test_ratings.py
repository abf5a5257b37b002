import random
from collections import Counter
from statistics import mean

import pytest

from foray.league.pairings import gauntlet, round_robin, sampled
from foray.league.ratings import MEAN_RATING, Meetings, fit_ratings
from foray.league.statistics import score_of


def meetings(*points):
    met = Meetings()
    for scored in points:
        met.add(2, scored)
    return met


def test_two_bots_are_as_far_apart_as_their_score_says():
    better, worse = fit_ratings(2, {(0, 1): meetings(*[2, 1] * 500)})
    assert better.rating - worse.rating == pytest.approx(190.8, abs=0.3)
    assert better.rating + worse.rating == pytest.approx(2 * MEAN_RATING)


def test_unbeaten_bots_are_finite_and_in_order():
    ratings = fit_ratings(30, {(bot, bot + 1): meetings(*[2] * 1000) for bot in range(29)})
    assert [bot.rating for bot in ratings] == sorted({bot.rating for bot in ratings}, reverse=True)
    assert all(0 < bot.margin < 2000 and abs(bot.rating) < 20_000 for bot in ratings)


def test_a_bot_with_no_games_is_average_and_uncertain():
    assert all(bot.rating == MEAN_RATING and bot.margin > 500 for bot in fit_ratings(2, {}))


@pytest.mark.parametrize("agreement", [0, 1])
@pytest.mark.parametrize(("bots", "opponents", "mazes", "runs"), [(2, 1, 30, 500), (6, 5, 10, 200), (60, 16, 1, 20)])
def test_the_intervals_hold_the_truth_95_times_in_100(bots, opponents, mazes, runs, agreement):
    """`agreement` is how often a maze decides both of its games alike."""
    chance, held = random.Random(bots), 0
    pairings = [(int(first), int(second)) for first, second in sampled(list(map(str, range(bots))), opponents)]

    def points(gap):
        first = chance.random() < score_of(gap)
        return first + (first if chance.random() < agreement else chance.random() < score_of(gap))

    for _ in range(runs):
        elos = [chance.gauss(0, 150) for _ in range(bots)]
        met = {(a, b): meetings(*(points(elos[a] - elos[b]) for _ in range(mazes))) for a, b in pairings}
        offset = MEAN_RATING - mean(elos)
        fitted = zip(fit_ratings(bots, met), elos, strict=True)
        held += sum(abs(bot.rating - elo - offset) <= bot.margin for bot, elo in fitted)
    assert 0.925 < held / runs / bots < 0.98


def test_sampled_pairings_are_even_and_a_newcomer_adds_only_its_own():
    names = [f"bot {number}" for number in range(200)]
    pairings = sampled(names, 10)
    assert set(Counter(name for pairing in pairings for name in pairing).values()) <= {8, 9, 10}
    assert pairings == sampled(names[::-1], 10)
    assert all("new" in pairing for pairing in set(sampled([*names, "new"], 10)) - set(pairings))


def test_round_robin_and_gauntlet():
    assert sorted(round_robin("cab")) == [("a", "b"), ("a", "c"), ("b", "c")]
    assert sorted(gauntlet("abcd", "ab")) == [("a", "c"), ("a", "d"), ("b", "c"), ("b", "d")]
