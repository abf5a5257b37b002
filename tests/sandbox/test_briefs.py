"""Worlds that are sent as bare numbers, to a module that asks for that."""

import struct
from dataclasses import astuple, replace

import pytest

import foray
from foray import Limits, Team
from foray.game.briefs import Briefer, is_brief, read_brief
from foray.loading.opening import open_bot
from foray.match.replaying import turns
from foray.sandbox.wasm import WasmBot
from foray.sdk import World
from foray.typed.json import decode, encode
from tests.sandbox.test_system import RESULTS, SHOW_RESULTS, now, side_of
from tests.wat import bot

ASKS = '(func (export "foray_briefs"))'
ECHO = "(i64.or (i64.shl (i64.extend_i32_u (local.get 0)) (i64.const 32)) (i64.extend_i32_u (local.get 1)))"
WORLD = World.from_text("R..Oa.o.x.*O.B", carrying={"a": 2}, immune_ticks={"x": 9})


def worlds(team, **options):
    replay = foray.play("queen", "fuel-probe", simulation=foray.Simulation(max_ticks=700), **options).replay
    return [world for world, _ in turns(replay, team)]


def shown_to(extra, *given, **options):
    side = WasmBot(bytes(bot(ECHO, extra=extra, **options)), "bot", "bot").start(Team.RED, 0, Limits(**options))
    return [side.turn(encode(world)).action for world in given]


@pytest.mark.parametrize("team", Team)
def test_a_brief_stands_for_the_very_same_world(team):
    briefer, whole, briefs = Briefer(takes_briefs=True), None, 0
    for json in worlds(team, rules=foray.Rules(large_seed_drift_ticks=20, jelly_respawn_ticks=50)):
        text = memoryview(briefer.text_for(json).copy())
        if is_brief(text):
            briefs += 1
            assert encode(read_brief(text, whole)) == json
        else:
            assert text == json
            whole = decode(json, World)
    assert briefs > 100


def test_under_fog_every_world_is_json():
    briefer, given = Briefer(takes_briefs=True), worlds(Team.RED, rules=foray.Rules(fog=True))
    assert [bytes(briefer.text_for(json)) for json in given] == given


def test_a_brief_is_laid_out_as_the_manual_says():
    first, second = shown_to(ASKS, WORLD, replace(WORLD, tick=5))
    heading, *rows = struct.iter_unpack("<8q", second)
    assert first == encode(WORLD)
    assert heading == (0, 5, 16, *astuple(WORLD.score), *astuple(WORLD.seeds_remaining), 0)
    assert rows[0][:7] == (4, 0, 0, 2, 0, 2, 0)
    assert rows[3] == (8, 0, 0, 0, 0, 0, 9, 0)
    assert rows[6:] == [(3, 0, 3, 0, 0, 3, 300, 0), (11, 0, 11, 0, 1, 3, 300, 0)]


def test_only_a_module_that_asks_gets_briefs_and_only_through_tick():
    assert shown_to("", WORLD, WORLD) == shown_to(ASKS, WORLD, WORLD, entry="other") == [encode(WORLD)] * 2


def test_the_clock_follows_a_brief():
    side = side_of(now(RESULTS) + SHOW_RESULTS, ASKS)
    times = [struct.unpack_from("<Q", side.turn(encode(replace(WORLD, tick=tick))).action)[0] for tick in (0, 7)]
    assert [time // 16_000_000 for time in times] == [0, 7]


def test_a_compiled_bot_may_spoil_its_world_and_burns_the_same_fuel_when_it_is_followed(tmp_path):
    (tmp_path / "bot.py").write_text(
        "def tick(world):\n"
        "    print(world.team, len(world.seeds), len(world.large_seeds), len(world.jelly), world.my_agents[0])\n"
        "    del world.seeds[:], world.large_seeds[:], world.jelly[:], world.my_agents[:]\n"
        "    world.team = world.team.other\n"
        "    return ['E', 'N', 'S']\n"
    )
    compiled, short = open_bot(tmp_path / "bot.py", compile=True), foray.Simulation(max_ticks=150)
    match, plain = (foray.play(way, "greedy-raider", simulation=short) for way in (compiled, tmp_path / "bot.py"))
    assert match.record.logs == plain.record.logs and not match.record.forfeits
    side = compiled.start(Team.RED, match.replay.setup.rng_seed, Limits())
    assert [side.turn(world).fuel for world, _ in turns(match.replay, Team.RED)] == match.record.fuel.red.ticks
