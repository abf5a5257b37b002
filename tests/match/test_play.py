import msgspec
import pytest

import foray
from foray import Action, Dir, Team
from foray.artifacts.native import build_library
from foray.game.packed_moves import MovesReader
from foray.game.playback import Playback
from foray.match.compiled.loop import MatchLoop
from foray.sandbox.side import Side, Turn
from tests.recorded import vector
from tests.wat import save

ONE_TICK = foray.Simulation(max_ticks=1)


class Says(Side):
    """A side that always answers with the same bytes."""

    name, loading_fuel = "says", 0

    def __init__(self, text):
        self.text = text

    def start(self, team, seed, limits):
        return self

    def turn(self, world):
        return Turn(self.text)


def rest(world):
    return Action()


@pytest.mark.parametrize("pair", vector("baseline-results.json"), ids=lambda pair: f"{pair['red']}-{pair['blue']}")
def test_reference_results(pair, engine):
    match = foray.play(pair["red"], pair["blue"], seed=pair["seed"], rules=foray.Rules(symmetric=False))
    assert msgspec.to_builtins(match.record.result) == pair["result"]
    assert foray.verify(match.replay).ok


def test_recorded_actions(engine):
    for case in vector("actions.json"):
        match = foray.play(Says(case["text"].encode()), rest, simulation=ONE_TICK)
        assert ["".join(red) for red, _ in match.replay.actions()] == ([case["moves"]] if case["moves"] else []), case
        assert [forfeit.reason for forfeit in match.record.forfeits] == ([] if case["moves"] else ["invalid_action"])


def test_functions_see_the_worlds_of_a_game_stepped_by_hand(engine):
    seen = []

    def east(world):
        seen.append(world)
        return Action(Dir.E, Dir.N, Dir.W)

    simulation = foray.Simulation(max_ticks=300)
    match = foray.play(east, east, simulation=simulation)
    game, expected = foray.Game(simulation=simulation), []
    for red, blue in match.replay.actions():
        expected += [game.world(Team.RED), game.world(Team.BLUE)]
        game.step(red, blue)
    assert (seen, game.result) == (expected, match.record.result)
    with pytest.raises(foray.ForayError, match="over"):
        game.step(Action(), Action())


def test_two_failures_leave_no_winner(tmp_path):
    record = foray.play(lambda world: None, save(tmp_path, "bad", "unreachable")).record
    assert [forfeit.reason for forfeit in record.forfeits] == ["invalid_action", "trap"]
    assert (record.verdict.winner, record.verdict.by) == (None, "forfeit")


def test_an_unmetered_side_does_not_win_on_efficiency(tmp_path):
    assert foray.play(rest, save(tmp_path, "stop"), simulation=ONE_TICK).record.verdict.by == "draw"


def test_a_functions_exception_reaches_the_caller():
    with pytest.raises(ZeroDivisionError):
        foray.play(lambda world: 1 / 0, rest)


def test_every_name_of_the_api_imports():
    assert [getattr(foray, name).__name__ for name in foray.__all__] == foray.__all__


@pytest.mark.parametrize("cls", [MatchLoop, Playback, MovesReader])
@pytest.mark.parametrize(
    ("target", "magic"),
    [
        ("aarch64-macos", b"\xcf\xfa\xed\xfe"),
        ("x86_64-macos", b"\xcf\xfa\xed\xfe"),
        ("x86_64-windows", b"MZ"),
        ("aarch64-linux", b"\x7fELF"),
    ],
)
def test_cross_compiles(cls, target, magic):
    assert build_library(cls, target).data.startswith(magic)
