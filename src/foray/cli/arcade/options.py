"""The options that several arcade commands share."""

from functools import wraps
from pathlib import Path
from typing import Any

import click

from foray.arcade.blob import ArcadeLimits
from foray.arcade.script import from_hex
from foray.cli.options import Command
from foray.errors import ForayError

MOST_FUEL = 10_000_000_000
MOST_BYTES = 1 << 30


def _parse_cfg(context: click.Context, option: click.Parameter, text: str | None) -> bytes | None:
    try:
        return None if text is None else from_hex(text)
    except ForayError as error:
        raise click.BadParameter(str(error)) from None


blob_argument = click.argument("path", metavar="BLOB", type=Path)
cfg_option = click.option(
    "--cfg", metavar="HEX", callback=_parse_cfg, help="The channel's cfg: a little-endian 32-bit seed, then a suffix."
)


def limit_options(command: Command) -> Command:
    """Add the options to a command, which gets them as the argument `limits`."""
    for name, most, about in (
        ("blob_bytes", MOST_BYTES, "The largest blob."),
        ("output_bytes", MOST_BYTES, "The size of the output buffer."),
        ("memory_bytes", MOST_BYTES, "The blob's memory."),
        ("fuel", MOST_FUEL, "The fuel for one call."),
    ):
        flag, default = f"--{name.replace('_', '-')}", getattr(ArcadeLimits(), name)
        kind = click.IntRange(1, most)
        command = click.option(flag, type=kind, default=default, show_default=True, metavar="N", help=about)(command)

    @wraps(command)
    def with_limits(fuel: int, memory_bytes: int, output_bytes: int, blob_bytes: int, **options: Any) -> None:
        command(limits=ArcadeLimits(fuel, memory_bytes, output_bytes, blob_bytes=blob_bytes), **options)

    return with_limits
