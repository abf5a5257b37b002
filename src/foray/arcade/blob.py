"""A blob under the Arcade's pinned configuration, and what can be told of it without running it."""

import hashlib
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path

import wasmtime

from foray.arcade.compiled.blob_caller import BlobApi, BlobCaller
from foray.arcade.engine import FEATURES_OFF, MachineCode
from foray.arcade.native_calls import NativeCalls
from foray.artifacts.native import compiled
from foray.errors import ForayError
from foray.files import MIB, blaming, read_file
from foray.sandbox.addresses import c_functions
from foray.sandbox.modules import compile_module
from foray.sandbox.side import LoadError
from foray.sandbox.wasm import signature

# The number of each function's parameters and of its results. All are i32.
CONSENSUS = {
    "_initialize": (0, 0),
    "arcade_alloc": (1, 1),
    "arcade_free": (2, 0),
    "arcade_parse_state": (3, 1),
    "arcade_release": (1, 0),
    "arcade_is_valid": (1, 1),
    "arcade_whose_turn": (1, 1),
    "arcade_turn_count": (1, 1),
    "arcade_is_finished": (1, 1),
    "arcade_winner": (1, 1),
    "arcade_apply_move": (5, 1),
    "arcade_initial_state": (5, 1),
    "arcade_resolve_timeout": (4, 1),
}
OPTIONAL = {"arcade_share_weights": (3, 1), "arcade_ejected_mask": (1, 1)}
FUNCTIONS = CONSENSUS | OPTIONAL

LEGAL_MOVES = "arcade_legal_moves"
KNOWN_HELPERS = ("arcade_scripted_move", LEGAL_MOVES)
"""Exports that no host calls, and that need no --allow-export."""
CALLED_HELPERS = {LEGAL_MOVES: (3, 1), "foray_describe": (3, 1), "foray_reached": (2, 1)}
"""The helpers that Foray calls. Only a twin has the last two."""
CALLABLE = FUNCTIONS | CALLED_HELPERS
LOG = "foray_log"
NUMBERED = ["memory", *CALLABLE, LOG]
"""The exports that the judge uses, in the order of the numbers that a BlobCaller knows them by."""

PADDED_INDEX = "zero byte expected"
PADDED_INDEX_ADVICE = (
    "it uses the feature reference-types, which the Arcade turns off. Rust since 1.82 and clang since 19 turn it on by "
    "default, and then pad the table index of an indirect call. For Rust, build with "
    'RUSTFLAGS="-C strip=symbols -C link-arg=--compress-relocations". For clang, pass -mno-reference-types'
)


@dataclass(frozen=True, slots=True)
class ArcadeLimits:
    """What a blob may use. The defaults are the contract's."""

    fuel: int = 66_300_000
    """For each call."""
    memory_bytes: int = 64 * MIB
    output_bytes: int = 8192
    weights_bytes: int = 1024
    blob_bytes: int = 8 * MIB
    table_elements: int = 100_000


class Blob:
    """Any bytes at all, compiled if they can be. `problems` lists why the gate refuses them at sight."""

    def __init__(self, wasm: bytes, limits: ArcadeLimits | None = None) -> None:
        self.wasm = wasm
        self.limits = limits or ArcadeLimits()
        self.code: MachineCode | None = None
        """It is None unless the bytes are a valid module."""
        self.exports: dict[str, object] = {}
        self.problems = self._inspect()
        self.misfits = {name: misfit for name in CALLABLE if (misfit := self._misfit(name))}
        """For each function of the ABI that cannot be called, this holds the reason."""

    @property
    def sha256(self) -> str:
        return sha256_of(self.wasm)

    @cached_property
    def calls(self) -> NativeCalls:
        parameters = {name: count for name, (count, _) in CALLABLE.items() if name not in self.misfits}
        if signature(self.exports.get(LOG)) == "() -> (i64)":
            parameters[LOG] = 0
        counts, limits = [parameters.get(name, -1) for name in NUMBERED], self.limits
        caller = compiled(BlobCaller)(
            c_functions(BlobApi), NUMBERED, counts, limits.fuel, limits.memory_bytes, limits.table_elements
        )
        return NativeCalls(caller)

    def _inspect(self) -> list[str]:
        if len(self.wasm) > self.limits.blob_bytes:
            return [f"it has {len(self.wasm):,} bytes, past the limit of {self.limits.blob_bytes:,}"]
        try:
            module = compile_module(self.wasm, FEATURES_OFF)
        except LoadError as error:
            return [f"{error}: {PADDED_INDEX_ADVICE}" if PADDED_INDEX in str(error) else str(error)]
        self.code = MachineCode(module)
        self.exports = {export.name: export.type for export in module.exports}
        problems = [f"it imports {entry.module}.{entry.name}" for entry in module.imports]
        if not isinstance(self.exports.get("memory"), wasmtime.MemoryType):
            problems.append("it exports no memory named `memory`")
        missing = [name for name in CONSENSUS if signature(self.exports.get(name)) is None]
        return problems + [self._misfit(name) or "" for name in missing]

    def _misfit(self, name: str) -> str | None:
        if name not in self.exports:
            return f"it does not export `{name}`"
        found = signature(self.exports[name])
        if found is None:
            return f"its export `{name}` is not a function"
        expected = " -> ".join(f"({', '.join(['i32'] * count)})" for count in CALLABLE[name])
        return None if found == expected else f"`{name}` has the type {found}, and must have {expected}"


def sha256_of(wasm: bytes) -> str:
    return hashlib.sha256(wasm).hexdigest()


def load_blob(path: str | Path, limits: ArcadeLimits | None = None) -> Blob:
    """The blob in a file. One that is somewhat too large is read all the same, so that the gate can say so."""
    limits = limits or ArcadeLimits()
    with blaming(path):
        if Path(path).suffix.lower() == ".py":
            raise ForayError("it is Python source, and not a blob; compile it with `foray arcade build`")
        return Blob(read_file(Path(path), 8 * limits.blob_bytes), limits)
