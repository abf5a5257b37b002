"""Small bots in WebAssembly text."""

import json

import wasmtime

from foray.sandbox.system.imports import OFFERS, TYPE_NAMES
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


def imports(*names):
    """The imports of some functions that the host offers. Each is called by its own name, as in `$fd_write`."""
    found = []
    for (module, name), offer in OFFERS.items():
        parameters, results = (" ".join(map(TYPE_NAMES.get, side)) for side in (offer.parameters, offer.results))
        if name in names:
            found.append(f'(import "{module}" "{name}" (func ${name} (param {parameters}) (result {results})))')
    return " ".join(found)


def call(name, *arguments):
    """A call of such an import. An argument is a number, or else the text of an expression."""
    (offer,) = (offer for key, offer in OFFERS.items() if key[1] == name)
    texts = (
        value if isinstance(value, str) else f"({TYPE_NAMES[letter]}.const {value})"
        for letter, value in zip(offer.parameters, arguments, strict=True)
    )
    return f"(call ${name} {' '.join(texts)})"


def data(address, content):
    return f'(data (i32.const {address}) "{_escaped(content)}")'


def save(folder, name, *arguments, **options):
    path = folder / f"{name}.wasm"
    path.write_bytes(bot(*arguments, **options))
    return path


def _escaped(data):
    return "".join(f"\\{byte:02x}" for byte in data)
