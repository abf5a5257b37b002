"""The fuel of bots on the SDK's library, in C and in Rust if it is installed. No figure is a timing."""

import shutil
import subprocess
import sys
from collections.abc import Iterator
from pathlib import Path

import foray
from benchmarks.timing import Row

IDLE_TICKS = 2_000
BRANCHES = 20
# Each bot stands still. If a tick lasts 0 ms it also makes a model, and if 1 ms it tries BRANCHES moves on that.
BOTS = {
    ("c", "bot.c"): """
        #include <foray.h>
        foray_action bot_tick(const foray_world *world) {
            if (world->timestep_ms < 2) {
                foray_model *model = foray_model_of(world);
                for (int branch = 0; branch < 20 * world->timestep_ms; branch++) {
                    foray_action moves = {{FORAY_DIR_N + branch % 4, FORAY_DIR_E, FORAY_DIR_S}};
                    foray_model *after = foray_model_after(model, moves, moves);
                    foray_model_ants(after, FORAY_TEAM_RED), foray_model_ants(after, FORAY_TEAM_BLUE);
                    foray_model_free(after);
                }
                foray_model_free(model);
            }
            return (foray_action){};
        }
    """,
    ("rust", "src/lib.rs"): """
        #[macro_use]
        extern crate foray;
        use foray::{Action, Bot, Dir, Model, Team, World};
        struct Idle;
        impl Bot for Idle {
            fn new(_: &World) -> Self { Idle }
            fn tick(&mut self, world: &World) -> Action {
                if world.timestep_ms < 2 {
                    let model = Model::of(world);
                    for branch in 0..20 * world.timestep_ms as usize {
                        let moves = Action::new(Dir::COMPASS[branch % 4], Dir::E, Dir::S);
                        let after = model.after(moves, moves);
                        let _ = (after.ants(Team::Red), after.ants(Team::Blue));
                    }
                }
                Action::STOP
            }
        }
        bot!(Idle);
    """,
}


def measure(folder: Path) -> Iterator[Row]:
    for (language, main), text in BOTS.items():
        if language == "rust" and not _has_rust():
            print("library: Rust for wasm is not on the PATH, so only C is measured", file=sys.stderr)
            continue
        project = folder / language
        _foray("new", project, "--lang", language)
        (project / main).write_text(text)
        _foray("build", project)
        yield Row(f"an idle bot in {language}, a tick", _fuel(project, 16), "fuel", 15_000)
        branch = (_fuel(project, 1) - _fuel(project, 0)) / BRANCHES
        yield Row(f"a branch in {language}, with a read of all six ants", branch, "fuel", None)


def _fuel(bot: Path, timestep_ms: int) -> float:
    """A tick's share of all that the bot burns, loading included, against one that keeps the world changing."""
    record = foray.play(bot, "greedy-raider", simulation=foray.Simulation(timestep_ms, IDLE_TICKS)).record
    assert not record.forfeits, record.forfeits
    return record.fuel.red.total / record.result.ticks


def _foray(*arguments: str | Path) -> None:
    subprocess.run([sys.executable, "-m", "foray", *arguments], check=True, stdout=subprocess.DEVNULL)


def _has_rust() -> bool:
    command = ["rustc", "--print", "target-libdir", "--target", "wasm32-unknown-unknown"]
    return bool(shutil.which("rustc")) and Path(subprocess.check_output(command, text=True).strip()).is_dir()
