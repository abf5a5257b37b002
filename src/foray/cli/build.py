"""foray build"""

from pathlib import Path
from tempfile import TemporaryDirectory

import click

from foray.cli.terminal import printable
from foray.errors import ForayError
from foray.files import blaming, writing
from foray.languages.catalogue import find_project
from foray.languages.language import Language
from foray.loading.bot_code import main_path, read_files
from foray.loading.bot_spec import BotSpec
from foray.loading.compiling import build_module
from foray.loading.main_file import MAIN_FILES
from foray.outputs import FileKind, claim_outputs, is_wasm_with
from foray.sandbox.rewriting.binary import sized
from foray.sandbox.side import LoadError

STILL_PLAYS = "If it is valid Python, the file can still play as a .py: give it to `foray simulate` as it is."
# An empty custom section, which tells what `foray build` made with another toolchain from a module of the user's own.
BUILT_MARK = b"\0" + sized(sized(b"foray.built"))
# Every bot that the compiler builds exports the first and can raise the second.
IS_FROM_PYTHON = is_wasm_with(b"foray_log", b"MemoryError")
COMPILED_BOT_FILE = FileKind("a compiled bot", lambda path: IS_FROM_PYTHON(path) or is_wasm_with(BUILT_MARK)(path))


@click.command("build")
@click.argument("bot", metavar="[BOT]", default=".")
@click.option("-o", "--out", type=Path, metavar="FILE", help="The module to write.  [default: BOT.wasm]")
def command(bot: str, out: Path | None) -> None:
    """Compile a bot to a wasm module. BOT is its file or its folder, and by default the current folder.

    A bot in typed Python is compiled with the files that it imports and any that it reads. None of it is run, and the
    same source always gives the same bytes. A bot in another language is handed to that language's compiler.

    \b
    Example:
      foray build bot.py && foray simulate --red bot.wasm --blue border-soldier
    """
    spec = BotSpec.parse(bot)
    project = None
    if isinstance(spec.place, Path) and not (spec.place / MAIN_FILES[0]).is_file():
        with blaming(spec.place):
            project = find_project(spec.place)
    if project and spec.constants:
        raise ForayError(f"{spec.place}: only the constants of a Python bot can be set")
    out, module = _build_project(*project, out) if project else _build_python(spec, out)
    with writing(out) as file:
        file.write(module)
    click.echo(f"{printable(str(out))}: {len(module):,} bytes")


def _build_project(language: Language, source: Path, out: Path | None) -> tuple[Path, bytes]:
    out = out or (source / MAIN_FILES[1] if source.is_dir() else source.with_suffix(".wasm"))
    claim_outputs((out, COMPILED_BOT_FILE), inputs=[source])
    with TemporaryDirectory(prefix="foray-") as scratch, blaming(source):
        return out, language.build(source.absolute(), Path(scratch)) + BUILT_MARK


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
