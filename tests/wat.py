"""Small bots in WebAssembly text."""

import json

import wasmtime

from tests.recorded import action_json

STOP = json.dumps(action_json("...")).encode()
ANSWER = "(global.get $answer)"
LOG_START = 512


def bot(tick=ANSWER, *, alloc="(i32.const 4096)", answer=STOP, extra="", memory="1", log=b"", entry="tick"):
    """A module whose `$answer` is the region of `answer`, and whose `$log` is that of `log`."""
    return wasmtime.wat2wasm(f"""(module {extra}
        (memory (export "memory") {memory})
        (data (i32.const 0) "{_escaped(answer)}")
        (data (i32.const {LOG_START}) "{_escaped(log)}")
        (global $answer i64 (i64.const {len(answer)}))
        (global $log i64 (i64.const {LOG_START << 32 | len(log)}))
        (func (export "alloc") (param i32) (result i32) {alloc})
        (func (export "{entry}") (param i32 i32) (result i64) {tick}))""")


def save(folder, name, *arguments, **options):
    path = folder / f"{name}.wasm"
    path.write_bytes(bot(*arguments, **options))
    return path


def _escaped(data):
    return "".join(f"\\{byte:02x}" for byte in data)
