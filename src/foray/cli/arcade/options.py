"""The options that several arcade commands share."""

from collections.abc import Iterator
from contextlib import contextmanager
from functools import wraps
from pathlib import Path
from typing import Any

import click

from foray.arcade.blob import ArcadeLimits
from foray.arcade.referee import DEFAULT_CHANNEL_SEED, SeatRange, channel_cfg, host_cfg
from foray.arcade.text import from_hex
from foray.cli.options import Command, parse_seed_option
from foray.errors import ForayError

MOST_FUEL = 10_000_000_000
MOST_BYTES = 1 << 30


@contextmanager
def _as_bad_parameter() -> Iterator[None]:
    try:
        yield
    except ForayError as error:
        raise click.BadParameter(str(error)) from None


def _parse_cfg(context: click.Context, option: click.Parameter, text: str | None) -> bytes | None:
    with _as_bad_parameter():
        return None if text is None else from_hex(text)


def _parse_suffix(context: click.Context, option: click.Parameter, text: str | None) -> bytes | None:
    if (suffix := _parse_cfg(context, option, text)) is not None:
        with _as_bad_parameter():
            host_cfg(suffix)
    return suffix


def parse_channel_seed(context: click.Context, option: click.Parameter, text: str | None) -> int | None:
    if (seed := parse_seed_option(context, option, text)) is not None:
        with _as_bad_parameter():
            channel_cfg(seed)
    return seed


def parse_seats(context: click.Context, option: click.Parameter, text: str) -> SeatRange:
    least, dash, most = text.partition("-")
    try:
        with _as_bad_parameter():
            return SeatRange(int(least), int(most if dash else least))
    except ValueError:
        raise click.BadParameter(f"{text!r} is not a number or a range such as 2-4") from None


blob_argument = click.argument("path", metavar="BLOB", type=Path)
cfg_option = click.option(
    "--cfg", metavar="HEX", callback=_parse_cfg, help="The whole cfg: a little-endian 32-bit seed, then a suffix."
)
source_option = click.option(
    "--source", type=Path, metavar="GAME.py", help="The blob's typed Python, if BLOB.source is not beside it."
)


def cfg_options(command: Command) -> Command:
    """Add --cfg, --cfg-suffix and --seed. The command gets `cfg` and `cfg_suffix`, which may be None."""
    about_seed = f"The channel's seed that goes before the suffix.  [default: {DEFAULT_CHANNEL_SEED}]"
    command = click.option("--seed", metavar="N", callback=parse_channel_seed, help=about_seed)(command)
    about_suffix = "The suffix that you will register."
    command = click.option("--cfg-suffix", metavar="HEX", callback=_parse_suffix, help=about_suffix)(command)
    command = cfg_option(command)

    @wraps(command)
    def with_cfg(cfg: bytes | None, cfg_suffix: bytes | None, seed: int | None, **options: Any) -> None:
        if seed is not None and (cfg is not None or not cfg_suffix):
            raise click.UsageError("--seed needs --cfg-suffix, and cannot go with --cfg. No host passes a seed alone")
        if cfg is None and cfg_suffix is not None:
            cfg = host_cfg(cfg_suffix, DEFAULT_CHANNEL_SEED if seed is None else seed)
        command(cfg=cfg, cfg_suffix=cfg_suffix, **options)

    return with_cfg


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
