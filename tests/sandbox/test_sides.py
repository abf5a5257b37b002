"""Every way of playing a bot judges its failures alike."""

from hashlib import sha256

import pytest

import foray
from foray import Team
from foray.errors import MachineError
from foray.formats.setup import new_setup
from foray.match.play import play_match
from foray.sandbox.forfeiting import ForfeitingBot
from foray.sandbox.side import LoadError
from foray.sandbox.wasm import WasmBot
from tests.opponents import first_move
from tests.wat import bot

LOGS = '(func (export "foray_log") (result i64) (global.get $log))'
LIMITS = foray.Limits(fuel_per_tick=100_000)


class WithoutShortcut(WasmBot):
    def start(self, team, rng_seed, limits):
        side = super().start(team, rng_seed, limits)
        side.handles = None
        return side


def wasm_bot(kind=WasmBot, **options):
    return kind(bytes(bot(**options)), "bot", "bot")


def record_of(red):
    return play_match(new_setup(simulation=foray.Simulation(max_ticks=2)), red, wasm_bot(), LIMITS).record


@pytest.mark.parametrize(
    ("options", "reason"),
    [
        ({"tick": "unreachable", "extra": LOGS, "log": b"hi\n\x1fMemoryError at bot.py:2"}, "memory"),
        ({"tick": "unreachable", "extra": LOGS, "log": b"\x1fIndexError at bot.py:2"}, "trap"),
        ({"tick": "(loop (br 0)) unreachable"}, "fuel"),
        ({"answer": b"{}", "extra": LOGS, "log": b"hi\n"}, "invalid_action"),
    ],
)
def test_a_match_and_an_environment_give_the_same_forfeit(options, reason):
    record = record_of(wasm_bot(**options))
    assert record == record_of(wasm_bot(WithoutShortcut, **options))
    (forfeit,) = record.forfeits
    assert forfeit.reason == reason
    for kind in (WasmBot, WithoutShortcut):
        failure = first_move(wasm_bot(kind, **options), LIMITS)
        assert (failure.reason, failure.detail) == (forfeit.reason, forfeit.detail)


def test_a_bot_that_does_not_load_can_forfeit():
    for unloaded, detail in [(LoadError("bot: it is empty"), "it is empty"), (wasm_bot(entry="go"), "it does not")]:
        (forfeit,) = record_of(ForfeitingBot(unloaded, "bot")).forfeits
        assert (forfeit.team, forfeit.tick, forfeit.reason) == (Team.RED, 0, "load")
        assert forfeit.detail.startswith(detail)


def test_a_fault_of_the_machine_is_no_forfeit():
    class Unlucky:
        def start(self, team, rng_seed, limits):
            raise MachineError("no memory")

    with pytest.raises(MachineError):
        record_of(ForfeitingBot(Unlucky(), "bot"))


@pytest.mark.parametrize("team", Team)
def test_a_side_is_told_only_a_hash_of_its_team_and_the_maze_seed(team):
    keeper = """(func (export "foray_seed") (param i32 i32)
        (i32.store (i32.add (i32.const 60000) (i32.shl (local.get 0) (i32.const 2))) (local.get 1)))"""
    side = wasm_bot(tick=f"(i64.const {60000 << 32 | 12})", extra=keeper).start(team, 2**64 - 7, LIMITS)
    assert side.turn(b"{}").action[::-1] == sha256(f"{team.value}/{2**64 - 7}".encode()).digest()[:12]
