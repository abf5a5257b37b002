"""Runs a program on the sandboxed CPython, and compiled. A program is some files, and `program.py` has `main()`."""

import re
import tempfile
from dataclasses import dataclass
from pathlib import Path

import wasmtime

from foray.compiler import Loader, Options, Source, compile_c, translate

MAIN = "program.py"
FUEL = 20_000_000_000
MEMORY_BYTES = 256 << 20
MAX_LOG_BYTES = 60_000
ERROR_MARK = "\x1f"
# What a bot prints in one tick is capped, so this hands it over a piece at a time.
BOT = f"""
import contextlib, io, warnings

printed = io.StringIO()
warnings.simplefilter("ignore", SyntaxWarning)

def tick(world):
    if not printed.getvalue():
        with contextlib.redirect_stdout(printed), contextlib.redirect_stderr(printed):
            try:
                import program
                program.main()
            except (Exception, SystemExit) as error:
                print("{ERROR_MARK}" + type(error).__name__, end="")
        printed.seek(0)
    print(printed.read(1000), end="")
    return ["N"] * 3
"""
ENTRY = """
import program
from foray.typed import export

@export
def main() -> None:
    program.main()
"""


@dataclass(frozen=True)
class Outcome:
    printed: str
    error: str | None = None
    """It starts with the name of the exception that ended the program."""

    def agrees_with(self, other: "Outcome") -> bool:
        return self.printed == other.printed and _name(self.error) == _name(other.error)


def _name(error: str | None) -> str | None:
    return error and re.split(r"\W", error)[0]


def _outcome(log: bytes, failure: str | None) -> Outcome:
    printed, _, error = log.decode().partition(ERROR_MARK)
    return Outcome(printed, error or failure)


def _write(files: dict[str, str], folder: Path) -> None:
    for name, text in files.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_text(text, "utf-8")


def on_interpreter(files: dict[str, str]) -> Outcome:
    """Run it in a side's first tick. Its `random` has the seed 0, like that of a compiled bot that is given none."""
    from foray.formats.compiled.limits import Limits
    from foray.game.world import World
    from foray.sandbox.cpython.side import PythonSide
    from foray.sandbox.cpython.sources import gather
    from foray.typed.json import encode

    with tempfile.TemporaryDirectory() as folder:
        _write(files | {"bot.py": BOT}, Path(folder))
        sources = gather(Path(folder, "bot.py"))
    side = PythonSide(sources, 0, Limits(FUEL, MEMORY_BYTES))
    world, log = bytes(encode(World.from_text("R..B"))), b""
    while (turn := side.turn(world)).log and not turn.failure and len(log) < MAX_LOG_BYTES:
        log += turn.log
    return _outcome(log, "it prints too much" if turn.log else turn.failure and turn.failure.detail)


def to_c(files: dict[str, str], is_wasm: bool = True, stress: bool = False) -> str:
    with tempfile.TemporaryDirectory() as folder:
        _write(files, Path(folder))
        loader = Loader(Path(folder), {"entry": Source("entry.py", ENTRY)})
        return translate(loader.require("entry"), Options(is_wasm=is_wasm, stress=stress), hide_own_modules=True)


def run_wasm(module: bytes) -> Outcome:
    config = wasmtime.Config()
    config.consume_fuel = True
    store = wasmtime.Store(wasmtime.Engine(config))
    store.set_limits(memory_size=MEMORY_BYTES)
    store.set_fuel(FUEL)
    linker = wasmtime.Linker(store.engine)
    linker.define_func("foray", "fuel_left", wasmtime.FuncType([], [wasmtime.ValType.i64()]), store.get_fuel)
    exports = linker.instantiate(store, wasmtime.Module(store.engine, module)).exports(store)
    failure = None
    try:
        exports["main"](store)
    except wasmtime.Trap as trap:
        failure = f"Trap: {trap.trap_code}"
    store.set_fuel(FUEL)
    start, size = divmod(exports["foray_log"](store), 1 << 32)
    return _outcome(bytes(exports["memory"].read(store, start, start + size)), failure)


def run_natively(code: str) -> Outcome:
    """What it printed before an error is lost."""
    from foray.artifacts.native import Instance, load_library, this_machine

    target, suffix = this_machine()
    with tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as folder:
        path = Path(folder, f"program.{suffix}")
        path.write_bytes(compile_c(code, target))
        instance = Instance(load_library(path))
    try:
        instance.call("export_main", [], gives_bytes=False)
    except Exception as error:
        return Outcome("", f"{type(error).__name__} {error}")
    return Outcome(instance.take_log())
