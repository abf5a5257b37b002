"""The settings of wasmtime that blobs run under."""

from functools import cache, cached_property
from typing import TypeAlias

import wasmtime

from foray.files import MIB
from foray.sandbox.addresses import address_behind, pooled_engine
from foray.sandbox.engine import configuration

FEATURES_OFF = ("wasm_simd", "wasm_reference_types", "wasm_function_references", "epoch_interruption")
"""What the Arcade turns off, besides what the bots' sandbox does."""
STACK_BYTES = MIB // 2
"""The contract sets no size, so this is wasmtime's default."""
POOL_INSTANCES = 6
POOL_RESIDENT_BYTES = 2 * MIB

Choice: TypeAlias = tuple[int, int]
"""The addresses of an engine and of the module in it."""


@cache
def _plain_engine() -> wasmtime.Engine:
    return wasmtime.Engine(configuration(FEATURES_OFF, STACK_BYTES))


@cache
def _pooled_engine() -> wasmtime.Engine | None:
    return pooled_engine(configuration(FEATURES_OFF, STACK_BYTES), POOL_INSTANCES, POOL_RESIDENT_BYTES)


class MachineCode:
    """A blob's machine code, in the engines that run it. An instance starts out the same in either."""

    def __init__(self, module: wasmtime.Module) -> None:
        self._code = module.serialize()
        self._modules: list[wasmtime.Module] = []
        self._plain = [self._loaded(_plain_engine())]

    def choices(self, is_brief: bool) -> list[Choice]:
        """Where to try making an instance, in order. The pool may be full."""
        return self._pooled_first if is_brief else self._plain

    @cached_property
    def _pooled_first(self) -> list[Choice]:
        try:
            return self._plain if (engine := _pooled_engine()) is None else [self._loaded(engine), *self._plain]
        except wasmtime.WasmtimeError:
            # The module is too large for the pool's slots.
            return self._plain

    def _loaded(self, engine: wasmtime.Engine) -> Choice:
        self._modules.append(module := wasmtime.Module.deserialize(engine, self._code))
        return address_behind(engine), address_behind(module)
