"""foray build"""

from pathlib import Path

import click

from foray.cli.terminal import printable
from foray.errors import ForayError
from foray.files import blaming, writing
from foray.loading.bot_code import main_path, read_files
from foray.loading.bot_spec import BotSpec
from foray.loading.compiling import build_module
from foray.outputs import FileKind, claim_outputs, is_wasm_with
from foray.sandbox.side import LoadError

STILL_PLAYS = "If it is valid Python, the file can still play as a .py: give it to `foray simulate` as it is."
# Every bot that the compiler builds exports the first and can raise the second. One from C or Rust does not.
COMPILED_BOT_FILE = FileKind("a compiled bot", is_wasm_with(b"foray_log", b"MemoryError"))


@click.command("build")
@click.argument("bot", metavar="BOT.py")
@click.option("-o", "--out", type=Path, metavar="FILE", help="The module to write.  [default: BOT.wasm]")
def command(bot: str, out: Path | None) -> None:
    """Compile a bot in typed Python, with the files that it imports and any that it reads, to a wasm module.

    None of it is run. The same source always gives the same bytes.

    \b
    Example:
      foray build bot.py && foray simulate --red bot.wasm --blue border-soldier
    """
    spec = BotSpec.parse(bot)
    with blaming(spec.place):
        source, sources = main_path(spec), read_files(spec)
    if isinstance(sources, bytes):
        raise click.BadParameter(f"{spec.place} is not a .py file", param_hint="BOT.py")
    out = out or (source or Path(sources.main)).with_suffix(".wasm")
    claim_outputs((out, COMPILED_BOT_FILE), inputs=[source, spec.place])
    try:
        module = build_module(sources)
    except LoadError as error:
        raise ForayError(f"{error}\n\n{STILL_PLAYS}") from None
    with writing(out) as file:
        file.write(module)
    click.echo(f"{printable(str(out))}: {len(module):,} bytes")
