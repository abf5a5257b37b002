"""Bots in Zig."""

from pathlib import Path

from foray.errors import ForayError
from foray.languages.language import Language
from foray.languages.library import LIBRARY, SDK_FOLDER, write_sdk, write_sdk_sources
from foray.languages.zig_tool import STACK_BYTES, TARGET, run_zig

MAIN_FILE = "bot.zig"
# ReleaseSafe keeps the checks of indices and of overflow.
FLAGS = [
    "-target",
    TARGET,
    "-OReleaseSafe",
    "-fno-entry",
    "-mexec-model=reactor",
    "-rdynamic",
    "--stack",
    str(STACK_BYTES),
]


def build(source: Path, scratch: Path) -> bytes:
    main = source / MAIN_FILE if source.is_dir() else source
    if not main.is_file():
        raise ForayError(f"it holds no {MAIN_FILE}; name the bot's main file instead")
    sdk, module = write_sdk(main.parent, "zig"), scratch / "bot.wasm"
    modules = ["--dep", "foray", f"-Mbot={main.name}", f"-Mforay={SDK_FOLDER}/zig/foray.zig"]
    run_zig(["build-exe", *FLAGS, sdk / LIBRARY, *modules, f"-femit-bin={module}"], main.parent, scratch)
    return module.read_bytes()


LANGUAGE = Language("zig", "Zig", (".zig",), build, write_sdk=lambda project: write_sdk_sources(project, "zig"))
