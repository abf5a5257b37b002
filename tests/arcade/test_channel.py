import base64
import hashlib
from dataclasses import replace
from pathlib import Path
from random import Random

import pytest

import foray
from foray.arcade.blob import Blob
from foray.arcade.build import foray_blob
from foray.arcade.check.report import check_blob
from foray.arcade.compiled.channel_rules import ChannelRules, commitment
from foray.arcade.instance import Cause
from foray.arcade.judge import Judge, Mode
from foray.arcade.kit import decode, encode, sha256
from foray.arcade.play import Silence, channel_steps, play_channel
from foray.arcade.position import read_position
from foray.arcade.referee import Refused, channel_cfg, play_move
from foray.arcade.run import Channel
from foray.arcade.script import Script
from foray.game.basics import Team
from tests.wat import save

SALT = bytes(range(32))
SEALED_SEED = 6610


def cfg(seed, ticks):
    return channel_cfg(seed, ticks.to_bytes(4, "little"))


@pytest.fixture(scope="module")
def blob():
    return Blob(foray_blob())


@pytest.fixture(scope="module")
def steps():
    """A match on seed 7, with tags, jelly and banking. Its salts are the same in every run."""
    moves = foray.play("fuel-probe", "greedy-raider", seed=7).replay.moves
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr("secrets.token_bytes", Random(0).randbytes)
        return list(channel_steps(moves, []))


@pytest.fixture(scope="module")
def states(blob, steps):
    channel = Channel.open(Judge(blob, Mode.BROWSER), 2, channel_cfg(7))
    states = [channel.position.state]
    for step in steps:
        channel.take(step)
        states.append(channel.position.state)
    return states


@pytest.mark.parametrize("size", [0, 1, 55, 56, 63, 64, 65, 200])
def test_sha256_is_the_standard_one(size):
    data = Random(size).randbytes(size)
    assert sha256(data) == hashlib.sha256(data).digest()


def test_the_blob_is_sound(blob, steps):
    report = check_blob(blob, cfg=cfg(7, 60), scripts=[Script("the match", steps[:150])], strict=True, effort=0.05)
    assert (report.findings, report.sound) == ([], True)
    assert report.coverage[0].steps_accepted == 150


def test_cpython_makes_the_same_states(steps, states):
    game = ChannelRules.start(2, channel_cfg(7))
    for step, state in zip(steps, states[1:], strict=True):
        assert game.play(step)
        assert encode(game) == state
    assert game.is_finished()


@pytest.mark.parametrize(
    ("red", "blue", "seed", "ticks", "shares"),
    [
        ("random", "greedy-raider", 3, 900, (0, 10_000)),
        ("fuel-probe", "border-soldier", 5, 700, (10_000, 0)),
        ("border-soldier", "border-soldier", 1, 30, (5000, 5000)),
    ],
)
def test_a_match_ends_as_simulate_ends_it(red, blue, seed, ticks, shares):
    match = play_channel(red, blue, cfg(seed, ticks))
    plain = foray.play(red, blue, seed=seed, simulation=foray.Simulation(max_ticks=ticks)).replay
    # A channel has no fuel, so its judgement cannot be the same.
    assert (match.replay.setup, match.replay.moves, match.replay.result) == (plain.setup, plain.moves, plain.result)
    assert match.settlement.shares == shares


@pytest.mark.parametrize(("team", "shares"), [(Team.RED, (0, 10_000)), (Team.BLUE, (10_000, 0))])
def test_a_silent_seat_loses(team, shares):
    match = play_channel("random", "random", cfg(1, 20), Silence(team, 5))
    assert (match.settlement.shares, match.replay.ticks, match.replay.result.winner) == (shares, 5, team.other)
    assert foray.verify(match.replay).ok


def test_a_silence_after_the_end_changes_nothing():
    assert play_channel("random", "random", cfg(1, 5), Silence(Team.RED, 5)).settlement.shares == (5000, 5000)


def test_a_bot_that_traps_times_out(tmp_path):
    match = play_channel("random", save(tmp_path, "broken", "(unreachable)"))
    assert (match.settlement.shares, match.steps[-1], match.forfeits[0].team) == ((10_000, 0), None, Team.BLUE)


def test_the_cfg_picks_the_maze_and_the_cap(blob):
    def start(data):
        return Judge(blob).initial_state(2, data).value

    assert start(b"") == start(cfg(0xC0FFEE, 3000)) != start(channel_cfg(1))
    with pytest.raises(foray.ForayError, match="cannot be reached"):
        foray.Game(seed=SEALED_SEED)
    assert start(channel_cfg(SEALED_SEED)) == start(channel_cfg(SEALED_SEED + 1))
    assert [start(data) for data in (b"\x01", cfg(1, 0), cfg(1, 1_000_001), cfg(1, 1) + b"\0")] == [None] * 4


FIRST = commitment(0, 0, b"NE.", SALT)


@pytest.mark.parametrize(
    "moves",
    [
        pytest.param([FIRST, b"...", b"NES" + SALT], id="other letters"),
        pytest.param([FIRST, b"...", b"NE." + bytes(32)], id="other salt"),
        pytest.param([FIRST, b"...", b"NE." + SALT, FIRST, b"...", b"NE." + SALT], id="copied from an earlier tick"),
        pytest.param([commitment(1, 0, b"NE.", SALT), b"...", b"NE." + SALT], id="copied from the other seat"),
        pytest.param([FIRST, FIRST], id="echoed by Blue"),
        pytest.param([commitment(0, 0, b"NEX", SALT), b"...", b"NEX" + SALT], id="committed to nonsense"),
        pytest.param([b"..."], id="answer first"),
        pytest.param([FIRST, b"NE." + SALT], id="early reveal"),
        pytest.param([FIRST, b"...", FIRST], id="no reveal"),
    ],
)
def test_the_last_move_is_refused(blob, moves):
    channel = Channel.open(Judge(blob), 2)
    for move in moves[:-1]:
        channel.take(move)
    assert isinstance(play_move(channel.judge, channel.position, channel.position.whose_turn, moves[-1]), Refused)


@pytest.mark.parametrize(
    "forge",
    [
        lambda state: setattr(state.red, "score", state.red.score + 1),
        lambda state: setattr(state.blue.ants[0], "carrying", 1),
        lambda state: setattr(state.red.ants[0], "cell", state.grid.cell((0, 0))),
        lambda state: setattr(state.red.ants[0], "cell", state.blue.nest),
        lambda state: setattr(state.red.ants[0], "immune_ticks", 9),
        lambda state: state.set_large_seed(0, replace(state.large_seeds[0], on_board=False)),
        lambda state: state.put_large_seed(0, state.blue.nest, state.rules.large_seed_drift_ticks),
        lambda state: state.seeds.__setitem__(state.seeds.index(1), 0),
    ],
)
def test_a_forged_state_is_not_valid(blob, states, forge):
    game = decode(ChannelRules.read, 2, states[15])
    forge(game.state)
    position = read_position(Judge(blob), 2, encode(game))
    assert (position.parses, position.is_valid) == (True, False)


def test_fuzzed_states_and_moves_never_trap(blob, steps, states):
    random, judge, outcomes = Random(1), Judge(blob, Mode.BROWSER), set()

    def damaged(data):
        data = bytearray(data)
        for _ in range(random.choice([0, 1, 1, 1, 2, 8])):
            at = random.randrange(len(data) + 1)
            data[at : at + random.choice([1, 1, 1, 0, 5])] = random.choice(
                [random.randbytes(1), b"\1", b"\xff" * 9, b""]
            )
        return bytes(data)

    for _ in range(4000):
        index = random.randrange(len(steps))
        with judge.parse(2, damaged(states[index])) as parsed:
            answers = [parsed.is_valid(), parsed.apply_move(damaged(steps[index])), parsed.resolve_timeout(0)]
        assert all(answer.failure is None or answer.failure.cause is Cause.REJECTED for answer in answers)
        outcomes.add((parsed.failure is None, answers[0].value, answers[1].value is not None))
    assert outcomes == {(False, False, False), (True, False, False), (True, True, False), (True, True, True)}


def test_chromium_makes_the_same_states_in_flat_memory(browser, blob, steps, states):
    page = browser.new_page()
    match = {"wasm": base64.b64encode(blob.wasm).decode(), "cfg": list(channel_cfg(7)), "moves": list(map(list, steps))}
    played = page.evaluate(Path(__file__).with_name("browser_judge.js").read_text(), match | {"matches": 100})
    assert list(map(bytes, played["states"])) == states
    assert len(played["memory"]) == 100
    # A collected heap may reach a new peak late. Anything that leaks takes at least 16 bytes each time.
    assert played["memory"][-1] - played["memory"][1] < 2 * 98 * len(steps)
