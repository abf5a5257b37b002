"""foray build"""

from pathlib import Path

import click

from foray.artifacts.bots import build_bot
from foray.cli.terminal import printable
from foray.compiler import BuildError
from foray.errors import ForayError
from foray.files import writing

STILL_PLAYS = "If it is valid Python, the file can still play as a .py: give it to `foray simulate` as it is."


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
    if out is not None and (out.suffix.lower() == ".py" or out.resolve() == source.resolve()):
        raise click.BadParameter(f"{out} would overwrite source code", param_hint="--out")
    if source.suffix.lower() != ".py":
        raise click.BadParameter(f"{source} is not a .py file", param_hint="BOT.py")
    try:
        module = build_bot(source)
    except BuildError as error:
        if not source.is_file():
            raise
        raise ForayError(f"{error}\n\n{STILL_PLAYS}") from None
    out = out or source.with_suffix(".wasm")
    with writing(out) as file:
        file.write(module)
    click.echo(f"{printable(str(out))}: {len(module):,} bytes")
