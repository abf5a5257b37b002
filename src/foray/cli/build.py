"""foray build"""

from pathlib import Path
from tempfile import TemporaryDirectory

import click

from foray.cli.terminal import printable
from foray.errors import ForayError
from foray.files import blaming, writing
from foray.languages.catalogue import find_project
from foray.languages.finishing import BUILT_MARK, finished
from foray.languages.language import Language
from foray.loading.bot_files import main_path, read_files
from foray.loading.bot_spec import BotSpec
from foray.loading.compiling import build_module
from foray.loading.main_file import MAIN_FILES
from foray.outputs import FileKind, claim_outputs, is_wasm_with
from foray.sandbox.side import LoadError

STILL_PLAYS = "If it is valid Python, the file can still play as a .py: give it to `foray simulate` as it is."
# Every bot that the compiler builds exports the first and can raise the second.
IS_FROM_PYTHON = is_wasm_with(b"foray_log", b"MemoryError")
COMPILED_BOT_FILE = FileKind("a compiled bot", lambda path: IS_FROM_PYTHON(path) or is_wasm_with(BUILT_MARK)(path))


@click.command("build")
@click.argument("bot", metavar="[BOT]", default=".")
@click.option("-o", "--out", type=Path, metavar="FILE", help="The module to write.  [default: BOT.wasm]")
@click.option(
    "--sample", is_flag=True, help="For a network: draw each move by its chance, and do not just take the best."
)
@click.option("--map", "map_name", metavar="MAP", help="For a network: a map of the size that it was trained on.")
@click.option("--max-ticks", type=int, metavar="N", help="For a network: the time limit that it counts down to.")
def command(bot: str, out: Path | None, sample: bool, map_name: str | None, max_ticks: int | None) -> None:
    """Compile a bot to a wasm module. BOT is its file or its folder, and by default the current folder.

    A bot in typed Python is compiled with the files that it imports and any that it reads. None of it is run, and the
    same source always gives the same bytes. A bot in another language is handed to that language's compiler.

    BOT may also be a trained network in a .onnx file. `-o NAME.net` then makes a file for a Python bot to call.

    \b
    Example:
      foray build bot.py && foray simulate --red bot.wasm --blue border-soldier
    """
    if bot.lower().endswith(".onnx"):
        return _write(*_build_network(Path(bot), out, sample, map_name, max_ticks))
    if sample or map_name is not None or max_ticks is not None:
        raise click.UsageError("--sample, --map and --max-ticks are only for a network in a .onnx file")
    spec = BotSpec.parse(bot)
    project = None
    if isinstance(spec.place, Path) and not (spec.place / MAIN_FILES[0]).is_file():
        with blaming(spec.place):
            project = find_project(spec.place)
    if project and spec.constants:
        raise ForayError(f"{spec.place}: only the constants of a Python bot can be set")
    _write(*(_build_project(*project, out) if project else _build_python(spec, out)))


def _write(out: Path, module: bytes) -> None:
    with writing(out) as file:
        file.write(module)
    click.echo(f"{printable(str(out))}: {len(module):,} bytes")


def _build_network(
    source: Path, out: Path | None, sample: bool, map_name: str | None, max_ticks: int | None
) -> tuple[Path, bytes]:
    from foray.formats.maps import load_map
    from foray.networks.building import NETWORK_FILE, build_entry, build_plan

    out, maze = out or source.with_suffix(".wasm"), None if map_name is None else load_map(map_name).plan
    size = None if maze is None else (maze.width, maze.height)
    if out.suffix.lower() != ".net":
        claim_outputs((out, COMPILED_BOT_FILE), inputs=[source])
        return out, build_entry(source, size, sample, max_ticks)
    if sample or max_ticks is not None:
        raise click.UsageError("--sample and --max-ticks are for a whole bot; a .net file leaves them to its caller")
    claim_outputs((out, NETWORK_FILE), inputs=[source])
    return out, build_plan(source, size)


def _build_project(language: Language, source: Path, out: Path | None) -> tuple[Path, bytes]:
    out = out or (source / MAIN_FILES[1] if source.is_dir() else source.with_suffix(".wasm"))
    claim_outputs((out, COMPILED_BOT_FILE), inputs=[source])
    with TemporaryDirectory(prefix="foray-") as scratch, blaming(source if source.name else source.absolute()):
        return out, finished(language.build(source.absolute(), Path(scratch)))


def _build_python(spec: BotSpec, out: Path | None) -> tuple[Path, bytes]:
    with blaming(spec.place):
        source, sources = main_path(spec), read_files(spec)
    if isinstance(sources, bytes):
        raise click.BadParameter(f"{spec.place} is not a .py file, or the source of a bot", param_hint="BOT")
    out = out or (source or Path(sources.main)).with_suffix(".wasm")
    claim_outputs((out, COMPILED_BOT_FILE), inputs=[source, spec.place])
    try:
        return out, build_module(sources)
    except LoadError as error:
        raise ForayError(f"{error}\n\n{STILL_PLAYS}") from None
