"""The `foray` command. Each subcommand is the `command` of the module of its name, imported only when it is run."""

import gc
import sys
import warnings
from collections.abc import Iterator
from contextlib import contextmanager
from importlib import import_module

import click

from foray.cli.terminal import printable, write_any_text
from foray.errors import ForayError

COMMANDS = {
    "simulate": "Play a match between two bots.",
    "play": "Play against a bot yourself, in the browser.",
    "verify": "Check a replay against its moves, or against its bots.",
    "inspect": "Show a replay's events, its board or its worlds.",
    "view": "Watch a replay in the browser.",
    "export": "Write a replay as a page, an animation or pictures.",
    "new": "Write a starter project for a bot.",
    "docs": "Print the rules and the SDK on one page.",
    "build": "Compile a bot in typed Python or another language to wasm.",
    "check": "Look for faults in a bot, in a few short matches.",
    "debug": "Feed a replay to a bot, and find where it differs or fails.",
    "profile": "Show where a bot's fuel goes.",
    "collect": "Turn what a class handed in into a roster.",
    "validate": "Give entries their official score.",
    "compare": "Find out whether one bot is better than another.",
    "tune": "Search for better values of a bot's constants.",
    "tournament": "Rate many bots, and write a site of the results.",
    "game": "Take a match out of a tournament.",
    "serve": "Host a contest, with a site where teams hand in bots.",
    "admin": "Manage a hosted contest: invitations, marks and backups.",
    "submit": "Hand in a bot to a hosted contest.",
    "map": "Make, show and check maps.",
    "arcade": "Build, check and referee rules blobs for the Xaya Arcade.",
    "schema": "Print the JSON Schema of a format.",
    "home": "Print the folder of reference bots, maps, schemas and the C library.",
}
INTERRUPTED = 130


class _LazyGroup(click.Group):
    def list_commands(self, ctx: click.Context) -> list[str]:
        return list(COMMANDS)

    def get_command(self, ctx: click.Context, cmd_name: str) -> click.Command | None:
        if cmd_name not in COMMANDS:
            return None
        # Importing makes many objects and no garbage, so collecting during it, or at exit, is time lost.
        gc.disable()
        try:
            command: click.Command = import_module(f"foray.cli.{cmd_name}").command
        finally:
            gc.freeze()
            gc.enable()
        return command

    def format_commands(self, ctx: click.Context, formatter: click.HelpFormatter) -> None:
        with formatter.section("Commands"):
            formatter.write_dl(list(COMMANDS.items()))

    def parse_args(self, ctx: click.Context, args: list[str]) -> list[str]:
        write_any_text()
        with _one_message():
            return super().parse_args(ctx, args)

    def resolve_command(
        self, ctx: click.Context, args: list[str]
    ) -> tuple[str | None, click.Command | None, list[str]]:
        from foray.cli.dataclass_code import remembering_dataclass_code

        if args[0] in COMMANDS:
            ctx.with_resource(remembering_dataclass_code(args[0]))
        return super().resolve_command(ctx, args)

    def invoke(self, ctx: click.Context) -> object:
        with _one_message(), warnings.catch_warnings():
            warnings.showwarning = _show_warning
            return super().invoke(ctx)


@contextmanager
def _one_message() -> Iterator[None]:
    """End without a traceback on anything that is not a fault of Foray's own."""
    try:
        yield
    except ForayError as error:
        # In this package `map` may be the command's module, and not the built-in.
        raise click.ClickException("\n".join(printable(line) for line in str(error).split("\n"))) from None
    except BrokenPipeError:
        raise  # Click ends quietly on this one.
    except OSError as error:
        raise click.ClickException(printable(str(error))) from None
    except MemoryError:
        raise click.ClickException("out of memory") from None
    except KeyboardInterrupt:
        click.echo("Interrupted.", err=True)
        sys.exit(INTERRUPTED)


def _show_warning(message: Warning | str, *where: object, **more: object) -> None:
    click.echo(f"Warning: {printable(str(message))}", err=True)


@click.group(
    "foray", cls=_LazyGroup, context_settings={"help_option_names": ["-h", "--help"], "max_content_width": 100}
)
@click.version_option(package_name="foray-arena")
def main() -> None:
    """Foray: two ant colonies, each run by a bot, raid each other's half of a maze.

    \b
    Try:  foray simulate --red greedy-raider --blue border-soldier --out replay.json
    """
