"""Bots in Rust, which the user's own cargo compiles."""

import json
import sys
from pathlib import Path

from foray.errors import ForayError
from foray.languages.language import Language
from foray.languages.library import write_sdk, write_sdk_sources
from foray.languages.tools import find_tool, run_tool

TARGET = "wasm32-unknown-unknown"
ADD_TARGET = f"`rustup target add {TARGET}`"
FLAGS = ["--release", "--lib", "--quiet", "--target", TARGET, "--message-format=json-render-diagnostics"]


def build(source: Path, scratch: Path) -> bytes:
    cargo = find_tool("cargo", f"Install Rust from https://rustup.rs, and then run {ADD_TARGET}.")
    write_sdk(source, "rust")
    try:
        run = run_tool([cargo, "build", *FLAGS], source)
    except ForayError as error:
        if f"the `{TARGET}` target may not be installed" in str(error):
            raise ForayError(f"this Rust cannot compile to wasm yet; run {ADD_TARGET}") from None
        raise
    sys.stderr.write(run.stderr)
    messages = [json.loads(line) for line in run.stdout.splitlines() if line.startswith('{"reason"')]
    modules = [name for message in messages for name in message.get("filenames", ()) if name.endswith(".wasm")]
    if not modules:
        raise ForayError('cargo made no wasm module; under [lib] in Cargo.toml, put crate-type = ["cdylib"]')
    # What the bot depends on is built before it.
    return Path(modules[-1]).read_bytes()


LANGUAGE = Language("rust", "Rust", (".rs",), build, "Cargo.toml", lambda project: write_sdk_sources(project, "rust"))
