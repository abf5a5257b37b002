"""foray arcade new, and foray arcade build"""

from pathlib import Path

import click
import msgspec

from foray.arcade.blob import sha256_of
from foray.artifacts.cache import checksum_path
from foray.cli.new import write_starter
from foray.cli.terminal import printable
from foray.errors import ForayError
from foray.files import is_stream, writing
from foray.outputs import FileKind, claim_outputs, is_wasm_with, starts_like
from foray.shell import command_line

STARTER_FILES = ("game.py", "test_game.py", "moves.txt", "README.md")
BLOB_FILE = FileKind("a rules blob", is_wasm_with(b"arcade_apply_move"))
CHECKSUM_FILE = FileKind("a checksum", starts_like(rb"[0-9a-f]{64}\s*\Z"))
SOURCE_FILE = FileKind("a blob's source", starts_like(rb'\{"sha256":"[0-9a-f]{64}","sources":'))


@click.command("new", short_help="Write a starter game.")
@click.argument("folder", metavar="NAME", type=Path)
def new(folder: Path) -> None:
    """Write a starter game in the folder NAME: rules, a test, moves and a README.

    No file is overwritten.
    """
    write_starter("foray.arcade", STARTER_FILES, folder)
    source, blob = folder / "game.py", folder / "rules.wasm"
    click.echo(f"Wrote {', '.join(STARTER_FILES)}. Build and check the blob with:\n")
    click.echo(f"  {printable(command_line(['foray', 'arcade', 'build', source, '-o', blob]))}")
    click.echo(f"  {printable(command_line(['foray', 'arcade', 'check', blob]))}")


@click.command("build", short_help="Compile a game in typed Python, or Foray, to a blob.")
@click.argument("source", metavar="[GAME.py]", type=Path, required=False)
@click.option("-o", "--out", type=Path, default="rules.wasm", show_default=True, metavar="BLOB", help="The blob.")
@click.option("--rebuild", is_flag=True, help="Build again from nothing, and fail unless the hash is the same.")
def build(source: Path | None, out: Path, rebuild: bool) -> None:
    """Compile the class Game of a file in typed Python to a blob, with its .sha256 and .source files.

    With no GAME.py, build Foray's own channel game. None of the source is run.
    """
    from foray.arcade.build import build_blob, build_sources, foray_blob
    from foray.arcade.twin import SourceFile, source_path
    from foray.sandbox.cpython.sources import gather

    if source is not None and source.suffix.lower() != ".py":
        raise click.BadParameter(f"{source} is not a .py file", param_hint="GAME.py")
    claim_blob(out, source)
    beside = None if source is None or is_stream(out) else source_path(out)
    claim_outputs((beside, SOURCE_FILE), inputs=[source])
    sources = None if source is None else gather(source, imports_only=True)
    wasm = foray_blob() if sources is None else build_sources(sources)
    if rebuild and (again := build_blob(source)) != wasm:
        raise ForayError(f"the build gives the hash {sha256_of(wasm)}, and a clean one gives {sha256_of(again)}")
    write_blob(out, wasm)
    if beside is not None and sources is not None:
        with writing(beside) as file:
            file.write(msgspec.json.encode(SourceFile(sha256_of(wasm), sources)))
    if rebuild:
        click.echo("A clean build gives the same hash.")


def claim_blob(path: Path, source: Path | None) -> None:
    """Claim the files that `write_blob` will write."""
    checksum = None if is_stream(path) or path.is_dir() else checksum_path(path)
    claim_outputs((path, BLOB_FILE), (checksum, CHECKSUM_FILE), inputs=[source])


def write_blob(path: Path, wasm: bytes) -> None:
    """Write a blob, and its .sha256 file unless the blob goes to a device or a pipe."""
    is_file = not is_stream(path)
    with writing(path) as file:
        file.write(wasm)
    if is_file:
        with writing(checksum_path(path)) as file:
            file.write(f"{sha256_of(wasm)}\n".encode())
        click.echo(f"{printable(str(path))}: {len(wasm):,} bytes, sha256 {sha256_of(wasm)}")
