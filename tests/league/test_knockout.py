import pytest

from foray import Rules, Simulation, load_map
from foray.errors import ForayError
from foray.formats.compiled.judgement import Ground, Verdict
from foray.game.basics import Tally, Team
from foray.game.replay import Participants
from foray.league.knockout import Knockout
from foray.league.mazes import Mazes
from foray.league.public import MatchLine
from tests.league import bots


def both_matches(pair, winner):
    """`winner` is a name, or a team that wins whoever plays it."""
    lines = []
    for red, blue in ((pair.first, pair.second), (pair.second, pair.first)):
        verdict = Verdict({red: Team.RED, blue: Team.BLUE}.get(winner, winner), Ground.SWEPT)
        lines.append(MatchLine(f"{pair.maze}-{red}", Participants(red, blue), "map", 1, verdict, Tally(0, 0), 1))
    return lines


def play_out(knockout, winner_of):
    played = {}
    while due := knockout.bracket(played).due:
        played[due[-1]] = both_matches(due[-1], winner_of(due[-1]))
    return knockout.bracket(played), played


def names(count):
    return [f"{seed:02}" for seed in range(1, count + 1)]


def test_the_best_seeds_meet_last():
    bracket, _ = play_out(Knockout(names(8), 1), lambda pair: min(pair.first, pair.second))
    assert [
        (round.name, [(met.first.seed, met.second.seed) for met in round.pairings]) for round in bracket.rounds
    ] == [
        ("Quarter-finals", [(1, 8), (4, 5), (2, 7), (3, 6)]),
        ("Semi-finals", [(1, 4), (2, 3)]),
        ("Final", [(1, 2)]),
    ]
    assert list(map(bracket.reached().get, ("01", "02", "03", "08", "09"))) == [
        *("Champion", "Final", "Semi-finals", "Quarter-finals", None)
    ]


@pytest.mark.parametrize("count", [2, 3, 5, 6, 13, 17])
def test_the_best_seeds_get_the_byes_and_all_but_one_lose_once(count):
    bracket, played = play_out(Knockout(names(count), 2), lambda pair: max(pair.first, pair.second))
    byes = sorted(met.winner for met in bracket.rounds[0].pairings if met.is_bye)
    assert byes == names(2 ** len(bracket.rounds) - count)
    assert (bracket.champion, len(played)) == (names(count)[-1], 2 * (count - 1))


def test_a_level_pairing_plays_one_more_maze_at_a_time():
    bracket, played = play_out(Knockout(names(2), 2, 3), lambda pair: "02" if pair.maze == 3 else Team.RED)
    final = bracket.rounds[0].pairings[0]
    assert (sorted(pair.maze for pair in played), final.winner, final.by_seeding) == ([0, 1, 2, 3], "02", False)
    assert (final.results.wins, final.results.losses, len(final.matches)) == (3, 5, 8)


def test_a_pairing_that_stays_level_goes_to_the_better_seed_wherever_it_stands():
    bracket, _ = play_out(Knockout(names(4), 1, 2), lambda pair: "04" if pair.first == "01" else None)
    final = bracket.rounds[1].pairings[0]
    assert (final.first.name, final.winner, final.by_seeding, final.results.draws) == ("04", "02", True, 6)


def test_half_a_pair_counts_for_nothing_and_holds_up_only_its_own_branch():
    knockout = Knockout(names(4), 1)
    first, second = knockout.bracket({}).due
    bracket = knockout.bracket({first: both_matches(first, "01")[:1], second: both_matches(second, "03")})
    assert (bracket.due, bracket.champion, bracket.rounds[0].pairings[0].results.matches) == ([first], None, 0)
    assert (bracket.reached()["03"], bracket.rounds[1].pairings[0].is_bye) == ("Final", False)


def test_each_round_has_mazes_that_nothing_else_uses(tmp_path):
    knockout, mazes = (
        Knockout(names(4), 2, 1),
        Mazes([load_map("mirror-32x16")], 5, Rules(), Simulation(), "tournament"),
    )
    assert len({setup.rng_seed for setup in (*knockout.setups(mazes), *mazes.setups(6))}) == 12
    drawn = load_map(bots.write(tmp_path / "map.toml", bots.DRAWN_MAP))
    assert len(knockout.setups(Mazes([drawn], 5, Rules(), Simulation()))) == 6


@pytest.mark.parametrize("arguments", [(["a"],), (["a", "a"],), (["a", "b"], 0)])
def test_a_knockout_that_cannot_be_played_is_refused(arguments):
    with pytest.raises(ForayError, match="a knockout needs"):
        Knockout(*arguments)
