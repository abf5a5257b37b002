"""foray build"""

from pathlib import Path

import click

from foray.cli.terminal import printable
from foray.errors import ForayError
from foray.files import writing
from foray.loading.compiling import build_module
from foray.outputs import FileKind, claim_outputs, is_wasm_with
from foray.sandbox.cpython.sources import gather
from foray.sandbox.side import LoadError

STILL_PLAYS = "If it is valid Python, the file can still play as a .py: give it to `foray simulate` as it is."
# Every bot that the compiler builds exports the first and can raise the second. One from C or Rust does not.
COMPILED_BOT_FILE = FileKind("a compiled bot", is_wasm_with(b"foray_log", b"MemoryError"))


@click.command("build")
@click.argument("source", metavar="BOT.py", type=Path)
@click.option("-o", "--out", type=Path, metavar="FILE", help="The module to write.  [default: BOT.wasm]")
def command(source: Path, out: Path | None) -> None:
    """Compile a bot in typed Python, with the files that it imports, to a wasm module with no imports.

    None of it is run. The same source always gives the same bytes.

    \b
    Example:
      foray build bot.py && foray simulate --red bot.wasm --blue border-soldier
    """
    if source.suffix.lower() != ".py":
        raise click.BadParameter(f"{source} is not a .py file", param_hint="BOT.py")
    out = out or source.with_suffix(".wasm")
    claim_outputs((out, COMPILED_BOT_FILE), inputs=[source])
    sources = gather(source)
    try:
        module = build_module(sources)
    except LoadError as error:
        raise ForayError(f"{error}\n\n{STILL_PLAYS}") from None
    with writing(out) as file:
        file.write(module)
    click.echo(f"{printable(str(out))}: {len(module):,} bytes")
