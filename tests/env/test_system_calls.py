"""A module that makes system calls is the same bot in an environment as in a match."""

import pytest

import foray
from foray.env import TeamVectorEnv
from foray.loading.opening import open_bot
from foray.match.proving import prove
from tests.env.test_adapters import STOP
from tests.sandbox.test_system import EVERYTHING, RESULTS, now, write
from tests.wat import ANSWER, call, save

IS_TICK_2 = f"(i64.ge_u (i64.load (i32.const {RESULTS})) (i64.const 32_000_000))"
TICK = f"{write(0, 9)} {now(RESULTS)} (if {IS_TICK_2} (then {call('proc_exit', 7)})) {ANSWER}"


def test_it_exits_at_the_same_game_time_everywhere(tmp_path):
    path = save(tmp_path, "timed", TICK, extra=EVERYTHING)
    match = foray.play(path, path)
    assert [forfeit.tick for forfeit in match.record.forfeits] == [2, 2]
    proof = prove(match.replay, open_bot(path), open_bot(path))
    assert (proof.ok, proof.unproved) == (True, [])

    env = TeamVectorEnv(1, path)
    env.reset()
    assert not any(env.step([STOP])[2][0] for _ in range(2))
    with pytest.warns(UserWarning, match="forfeits by trap: 'it exited with status 7"):
        assert env.step([STOP])[2][0]
