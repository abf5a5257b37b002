"""The library gives C and Rust the answers that the SDK gives Python. `make test-languages` runs this."""

from functools import cache
from pathlib import Path

import pytest

import foray
from foray.languages.library import build_library
from foray.sdk import Action, Dir, Maze, Model
from tests.languages.building import built, printed
from tests.languages.probes.probe import Probe

PROBES = Path(__file__).with_name("probes")
TICKS = 150
MATCHES = {
    "red": ("red", "mirror-32x16", foray.Rules()),
    "blue under fog": ("blue", "mirror-32x16", foray.Rules(fog=True)),
    "among large seeds": ("red", "larder", foray.Rules(large_seed_drift_ticks=7, jelly_respawn_ticks=30)),
}


def play(bot, match):
    team, map, rules = MATCHES[match]
    sides = (bot, "border-soldier") if team == "red" else ("border-soldier", bot)
    record = foray.play(*sides, map=map, rules=rules, simulation=foray.Simulation(max_ticks=TICKS)).record
    assert not record.forfeits
    return record


@cache
def python_lines(match):
    play(probe := Probe(), match)
    return probe.lines


@pytest.fixture(scope="module")
def stressed_library():
    return build_library(stress=True).data


@pytest.fixture(scope="module", params=["c", "rust", "c, spoiling what is freed"])
def probe(request, tmp_path_factory):
    language, _, is_stressed = request.param.partition(",")
    text = (PROBES / ("probe.c" if language == "c" else "probe.rs")).read_text("utf-8")
    with pytest.MonkeyPatch.context() as patch:
        if is_stressed:
            patch.setattr("foray.languages.library.library", lambda data: request.getfixturevalue("stressed_library"))
        return built(language, text, tmp_path_factory.mktemp(language))


@pytest.mark.parametrize("match", MATCHES)
def test_every_answer_is_the_python_sdks(probe, match):
    log = play(probe, match).logs.of(foray.Team(MATCHES[match][0]))
    assert len(log.ticks) > 100
    assert [line for tick in log.ticks for line in tick.text.splitlines()] == python_lines(match)


ZIG = """
const foray = @import("foray");
pub const panic = foray.panic;
comptime { foray.play(@This()); }

fn near(_: ?*anyopaque, arrival: *const foray.Arrival) callconv(.c) bool { return arrival.steps < 4; }
fn never(_: ?*anyopaque, _: *const foray.Walk) callconv(.c) bool { return false; }

pub fn tick(world: *const foray.World) foray.Action {
    var rules = foray.Rules.default();
    rules.soldier_speed = 8;
    const model = foray.Model.withRules(world, rules, 2);
    defer model.free();
    model.step(.{ .moves = .{ .e, .s, .n } }, .{ .moves = .{ .w, .n, .s } });
    const ant, const maze = .{ model.ants(world.team.other()).items[2], foray.Maze.of(world) };
    var walks: [64]foray.Walk = undefined;
    const count = maze.explore(ant.tile, near, never, null, &walks);
    const guesses = maze.whereabouts(world, world.unseen.slice()[1], &.{});
    foray.print("{d} {d} {d} ", .{ ant.tile.x, ant.tile.y, ant.charge });
    foray.print("{d} {d} {d}\\n", .{ count, walks[count - 1].tile.x, guesses });
    return .{ .moves = .{ .e, .s, .n } };
}
"""


def test_zig_passes_structs_and_callbacks_as_the_library_takes_them():
    lines = []

    def in_python(world):
        model = Model.of(world, foray.Rules(soldier_speed=8), 2)
        model.step(Action(Dir.E, Dir.S, Dir.N), Action(Dir.W, Dir.N, Dir.S))
        ant, maze = model.ants(world.team.other)[2], Maze.of(world)
        walks = maze.explore(ant.tile, lambda tile, steps: steps < 4, lambda walk: False)
        numbers = *ant.tile, ant.charge, len(walks), walks[-1].tile[0], len(maze.whereabouts(world, world.unseen[1]))
        lines.append(" ".join(map(str, numbers)) + "\n")
        return Action(Dir.E, Dir.S, Dir.N)

    terms = {"rules": foray.Rules(fog=True), "simulation": foray.Simulation(max_ticks=5)}
    foray.play(in_python, "random", **terms)
    assert printed(foray.play(built("zig", ZIG), "random", **terms).record) == "".join(lines)
