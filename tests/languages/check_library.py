"""Bots on the SDK's library: their imports, logs, failures, memory and data. `make test-languages` runs this."""

import os
import re
import subprocess
import sys
from pathlib import Path

import pytest

import foray
from foray.formats.logs import Mark
from foray.home import home_folder
from foray.languages.zig_tool import run_zig
from foray.manual.starter import SHOWN_FILES
from tests.cli.running import run
from tests.languages.building import built, imports_of, played, printed

C = """
#include <foray.h>
#include <stdio.h>
#include <stdlib.h>
foray_action bot_tick(const foray_world *world) {
    %s
    return (foray_action){};
}
"""
RUST = """
#[macro_use]
extern crate foray;
struct Ants;
impl foray::Bot for Ants {
    fn new(_: &foray::World) -> Self { Ants }
    fn tick(&mut self, world: &foray::World) -> foray::Action {
        %s
        foray::Action::STOP
    }
}
bot!(Ants);
"""
ZIG = """
const foray = @import("foray");
pub const panic = foray.panic;
comptime { foray.play(@This()); }
pub fn tick(world: *const foray.World) !foray.Action {
    %s
    return .{ .moves = @splat(.stop) };
}
"""
TEMPLATES = {"c": C, "rust": RUST, "zig": ZIG}


def bot(language, statements, folder=Path("ants")):
    return built(language, TEMPLATES[language] % statements, folder)


@pytest.mark.parametrize("language", SHOWN_FILES)
def test_a_starter_has_no_imports_although_it_prints(language):
    run(f"new ants --lang {language}")
    assert run("build ants").splitlines()[-1].startswith("ants/bot.wasm: ")
    assert imports_of(Path("ants/bot.wasm")) == []
    assert "warning" not in run("build ants")


def test_a_bot_that_calls_nothing_plays():
    idle = bot("c", "")
    assert imports_of(idle) == [] and played(idle).forfeits == []


@pytest.mark.parametrize(
    ("language", "statements"),
    [
        ("c", 'printf("%lld\\n", foray_fuel_left());'),
        ("rust", 'println!("{}", foray::fuel_left() + world.tick as i64);'),
    ],
)
def test_only_reading_the_fuel_adds_an_import(language, statements):
    reader = bot(language, statements)
    assert imports_of(reader) == ["fuel_left"]
    assert 49_900_000 < int(printed(played(reader)).split()[-1]) < 50_000_000


@pytest.mark.parametrize(
    ("language", "statements", "detail"),
    [
        (
            "rust",
            'print!("é"); dbg!(world.tick); world.seeds[world.tick as usize * 999];',
            "src/lib.rs:8:40: index out of",
        ),
        (
            "zig",
            'foray.print("é{d: >3}", .{world.tick}); if (world.tick == 1) return error.Lost;',
            "returned error.Lost",
        ),
        ("c", 'fputs("é", stderr); if (world->tick) foray_fail("gave up", 7);', "gave up"),
    ],
)
def test_a_failure_keeps_its_message_and_what_was_printed(language, statements, detail):
    record = played(bot(language, statements))
    [forfeit] = record.forfeits
    assert (forfeit.tick, forfeit.reason) == (1, "trap") and detail in forfeit.detail
    assert printed(record).count("é") == 2
    assert "\n  in bot_tick" in forfeit.detail and "foray_fail" not in forfeit.detail


def test_misuse_is_a_forfeit_that_says_what_was_wrong():
    mistakes = {
        "foray_model_free(model); foray_model_of(world); foray_model_lead(model);": "used after it was freed",
        "foray_model_free(model); foray_model_free(model);": "foray_model was used after it was freed",
        "foray_routes_step(NULL, (foray_tile){});": "foray_routes was used after it was freed, or was never made",
        "foray_world_free(world);": "the tick's own world must not be freed",
        "return (foray_action){{-1}};": "-1 is not a foray_dir",
        "foray_tracker_with_rules((foray_rules){}, 9);": "move_resolution must be from 1",
        "foray_tracker_whereabouts(foray_tracker_new(), 0, NULL, 0);": "the tracker has seen no world yet",
        "for (;;) foray_world_copy(world);": "past the cap",
    }
    cases = "".join(f"case {number}: {{ {code} break; }}" for number, code in enumerate(mistakes))
    clumsy = bot("c", f"foray_model *model = foray_model_of(world); switch (world->timestep_ms) {{ {cases} }}")
    for number, detail in enumerate(mistakes.values()):
        terms = {"simulation": foray.Simulation(timestep_ms=number), "limits": foray.Limits(max_memory_bytes=4 << 20)}
        [forfeit] = foray.play(clumsy, "random", **terms).record.forfeits
        assert detail in forfeit.detail
        assert forfeit.reason == ("memory" if detail == "past the cap" else "trap")


def test_a_search_may_make_far_more_models_in_a_tick_than_its_memory_holds():
    search = """
        let (root, mut kept) = (foray::Model::of(world), Vec::new());
        for round in 0..60_000 {
            let model = root.after(foray::Action::STOP, foray::Action::STOP);
            if round % 300 == 0 { kept.push((model, vec![round; 2000])); }
        }
        assert!(kept.iter().all(|(model, own)| model.tick() == world.tick + 1 && own[0] == own[1999]));
    """
    limits = foray.Limits(fuel_per_tick=1_000_000_000, max_memory_bytes=10 << 20)
    assert played(bot("rust", search), limits=limits).forfeits == []


def test_a_log_that_overflows_is_cut_and_still_holds_the_error():
    record = played(bot("c", 'for (int line = 0; line < 9000; line++) puts("0123456789"); foray_fail("the end", 7);'))
    assert "the end" in record.forfeits[0].detail and "\n0123456789\n" in printed(record)


@pytest.mark.parametrize(
    ("language", "statements"),
    [
        (
            "c",
            """foray_tile at[] = {{1, 2}, {3, 4}};
            foray_draw_tile(at[0], "red"), foray_draw_path((foray_tile_list){at, 2}, "#00ff00");
            foray_draw_label(at[1], "é\\"", "white");
            foray_byte_list file = foray_data("nets/first.bin"), empty = foray_data("empty");
            foray_byte_list none = foray_data("bot.c");
            printf("%zu %d %d %d\\n", file.count, file.items[255], empty.items && !empty.count, !none.items);""",
        ),
        (
            "rust",
            """use foray::{Tile, data, draw};
            let at = [Tile::new(1, 2), Tile::new(3, 4 + world.tick)];
            draw::tile(at[0], "red"); draw::path(&at, "#00ff00"); draw::label(at[1], "é\\"", "white");
            let (file, empty) = (data("nets/first.bin").unwrap(), data("empty") == Some(&[]));
            println!("{} {} {} {}", file.len(), file[255], empty as u8, data("Cargo.toml").is_none() as u8);""",
        ),
    ],
)
def test_drawings_and_data(language, statements):
    Path("ants/data/nets").mkdir(parents=True)
    Path("ants/data/nets/first.bin").write_bytes(bytes(range(256)))
    Path("ants/data/empty").touch()
    first = played(bot(language, statements)).logs.red.ticks[0]
    assert first.text == "256 255 1 1\n"
    assert first.marks == [
        Mark("tile", [(1, 2)], "red"),
        Mark("path", [(1, 2), (3, 4)], "#00ff00"),
        Mark("label", [(3, 4)], "white", 'é"'),
    ]
    Path("ants/data/nets/first.bin").write_bytes(bytes(300))
    run("build ants")
    assert printed(played("ants", ticks=1)) == "300 0 1 1\n"


def test_numbers_past_32_bits_stop_at_the_largest():
    clock = foray.Simulation(timestep_ms=2**32 - 1, max_ticks=1)
    record = foray.play(bot("c", 'printf("%d\\n", world->timestep_ms);'), "random", simulation=clock).record
    assert printed(record) == f"{2**31 - 1}\n"


def test_cpp_has_its_standard_library_and_several_files():
    Path("ants/parts").mkdir(parents=True)
    Path("ants/parts/-half.c").write_text("#include <foray.h>\nint half(int number) { return number / 2; }\n")
    text = """
        #include <foray.hpp>
        #include <algorithm>
        #include <cstdio>
        #include <set>
        extern "C" int half(int);
        static foray::Owned tracker(foray_tracker_new());
        foray_action bot_tick(const foray_world *world) {
            foray::Owned model(foray_tracker_update(tracker, world));
            foray::Owned later(foray_model_world(model, world->team));
            auto floor = foray::collect<foray_tile>(foray_maze_tiles, foray_maze_of(later));
            std::set<foray_tile> all(begin(world->board->walls), end(world->board->walls));
            all.insert(floor.begin(), floor.end());
            std::printf("%d %d\\n", half(all.size()), std::ranges::is_sorted(floor));
            return {};
        }
    """
    assert printed(played(built("cpp", text), ticks=2)) == "256 1\n" * 2


PROGRAM = """
#include <stdio.h>
#include <stdlib.h>
struct Answer {
    char text[99] = R"({"moves":[{"agent":0,"dir":"N"},{"agent":1,"dir":"N"},{"agent":2,"dir":"N"}]})";
    ~Answer() { puts("destroyed"); }
} answer;
char world[1 << 16];
__attribute__((export_name("alloc"))) char *take(int) { return world; }
__attribute__((export_name("tick"))) long long tick(char *, int) { return (long long)answer.text << 32 | 77; }
int main() { puts("main"); %s; }
"""


@pytest.mark.parametrize(("ending", "optimising"), [("return 0", "-O3"), ("exit(0)", "-Oz")])
def test_a_programs_globals_outlast_its_main_with_and_without_wasm_opt(ending, optimising):
    Path("main.cpp").write_text(PROGRAM % ending)
    here, target = Path.cwd(), ["cc", "-target", "wasm32-wasi", "-O2", "-g0"]
    run_zig([*target, "-fno-exceptions", "-c", "main.cpp", "-o", "main.o"], here, here)
    run_zig([*target, "main.o", "-o", "plain.wasm"], here, here)
    subprocess.run(["wasm-opt", optimising, "plain.wasm", "-o", "optimised.wasm"], check=True)
    for module in ("plain.wasm", "optimised.wasm"):
        record = played(module)
        assert (record.forfeits, printed(record)) == ([], "main\n")


def test_a_file_is_built_alone_and_need_not_use_the_sdk():
    example = Path(__file__).parents[2] / "examples" / "c_bot" / "bot.c"
    Path("bare.c").write_bytes(example.read_bytes())
    Path("other.c").write_text("not C")
    run("build bare.c")
    assert imports_of(Path("bare.wasm")) == []
    assert "winner:  red" in run("simulate --red bare.wasm --blue random")


@pytest.mark.parametrize("language", TEMPLATES)
def test_a_mistake_is_reported_with_its_line_and_the_old_module_stays(language):
    before = bot(language, "_ = world;" * (language == "zig")).read_bytes()
    Path("ants", SHOWN_FILES[language]).write_text(TEMPLATES[language] % "no_such_function();")
    errors = run(f"build ants/{SHOWN_FILES[language] if language == 'rust' else ''}", status=1)
    assert f"{SHOWN_FILES[language]}:" in errors and "no_such_function" in errors
    assert Path("ants/bot.wasm").read_bytes() == before


def test_rust_does_not_build_if_its_prints_would_be_lost():
    run("new ants --lang rust")
    Path("ants/src/lib.rs").write_text(RUST.replace("#[macro_use]", "").replace("bot!", "foray::bot!") % "")
    assert "put_macro_use_extern_crate_foray" in run("build ants", status=1)


def test_a_project_from_another_version_of_foray_is_brought_up_to_date():
    bot("rust", 'println!("{}", world.tick);')
    for name in ("rust/src/raw.rs", "lib/libforay.a"):
        Path("ants/.foray", name).write_text("of another version")
    run("build ants")
    assert printed(played("ants")) == "0\n1\n2\n"


@pytest.mark.parametrize("language", ["rust", "c"])
def test_the_manuals_sample_plays(language):
    page = (Path(__file__).parents[2] / "docs" / "languages.md").read_text("utf-8")
    sample = built(language, re.search(rf"```{language}\n(.*?)```", page, re.DOTALL)[1])
    record = played(sample, ticks=300)
    assert record.forfeits == [] and record.result.score.red > 0


def test_the_home_folder_serves_a_toolchain_that_is_run_by_hand():
    sdk = home_folder() / "sdk"
    run("new ants --lang rust")
    manifest = Path("ants/Cargo.toml")
    manifest.write_text(manifest.read_text().replace(".foray/rust", (sdk / "rust").as_posix()))
    subprocess.run(["cargo", "build", "--release", "--target", "wasm32-unknown-unknown"], cwd="ants", check=True)
    assert played("ants/target/wasm32-unknown-unknown/release/ants.wasm").forfeits == []

    Path("bot.c").write_text(C.replace("#include <std", "//") % "")
    flags = ["-target", "wasm32-freestanding", "-O2", "-nostdlib", "-Wl,--no-entry", "-Wl,-z,stack-size=65536"]
    command = [sys.executable, "-m", "ziglang", "cc", *flags, f"-I{sdk}/include", "bot.c", sdk / "lib" / "libforay.a"]
    caches = dict.fromkeys(["ZIG_GLOBAL_CACHE_DIR", "ZIG_LOCAL_CACHE_DIR"], str(sdk.parents[2] / "zig"))
    subprocess.run([*command, "-o", "bot.wasm"], env=os.environ | caches, check=True)
    assert played("bot.wasm").forfeits == []
