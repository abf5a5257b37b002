"""foray arcade pack, and foray arcade unpack"""

from pathlib import Path

import click
import msgspec

from foray.arcade.blob import ArcadeLimits, load_blob
from foray.arcade.registration import pack, read_packed, unpack
from foray.arcade.text import read_text
from foray.cli.arcade.authoring import claim_blob, write_blob
from foray.cli.arcade.options import blob_argument, limit_options
from foray.files import MIB, blaming


@click.command("pack", short_help="Print a blob's registration.")
@blob_argument
@limit_options
def pack_command(path: Path, limits: ArcadeLimits) -> None:
    """Print a blob's registration, {"sha256", "z"}, if it passes the gate."""
    blob = load_blob(path, limits)
    with blaming(path):
        click.echo(msgspec.json.encode(pack(blob)))


@click.command("unpack", short_help="Check a registration, and write out its blob.")
@click.argument("path", metavar="FILE", type=Path)
@click.option("-o", "--out", type=Path, required=True, metavar="BLOB", help="The blob to write.")
@limit_options
def unpack_command(path: Path, out: Path, limits: ArcadeLimits) -> None:
    """Apply the four checks of registration to a packed blob, and write it out.

    z must be base64, decompress within the size limit, have the declared hash, and pass the gate.
    """
    claim_blob(out, path)
    with blaming(path):
        blob = unpack(read_packed(read_text(path, 2 * limits.blob_bytes + MIB)), limits)
    write_blob(out, blob.wasm)
