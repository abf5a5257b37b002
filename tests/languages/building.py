"""Building a bot from its text, and playing it."""

from pathlib import Path

import wasmtime

import foray
from foray.manual.starter import SHOWN_FILES
from foray.sandbox.engine import engine
from tests.cli.running import run


def built(language, text, folder=Path("ants")):
    """The module of a starter whose main file is replaced by this text."""
    run(f"new {folder} --lang {language}")
    (folder / SHOWN_FILES[language]).write_text(text, "utf-8")
    run(f"build {folder}")
    return folder / "bot.wasm"


def played(bot, ticks=3, **options):
    """The record of a short match as Red."""
    return foray.play(bot, "random", simulation=foray.Simulation(max_ticks=ticks), **options).record


def printed(record):
    return "".join(tick.text for tick in record.logs.red.ticks)


def imports_of(bot):
    return [each.name for each in wasmtime.Module(engine(), bot.read_bytes()).imports]
