"""Giving a module its imports. They are all native code, so that no Python runs in a bot's tick."""

import ctypes
from dataclasses import fields
from functools import cache

import wasmtime

from foray.artifacts.native import compiled, instance_address, method_address
from foray.sandbox.addresses import c_function, context_address, native_function
from foray.sandbox.gauge import Gauge, helper_address
from foray.sandbox.system.compiled.link import SystemHandles
from foray.sandbox.system.compiled.process import Store
from foray.sandbox.system.compiled.system import System
from foray.sandbox.system.imports import OFFERS, TYPE_NAMES, Offer
from foray.typed import wrapping_add


class _Import(ctypes.Structure):
    """What `call_import` in gauge.c needs to pass a call on."""

    _fields_ = (
        ("serve", ctypes.c_void_p),
        ("instance", ctypes.c_void_p),
        ("call", ctypes.c_int64),
        ("new_trap", ctypes.c_void_p),
    )


class LinkedSystem:
    """One side's system, and the functions for its module to import. It must live for as long as the store is used."""

    def __init__(self, store: wasmtime.Store, gauge: Gauge, names: list[tuple[str, str]], side_seed: int) -> None:
        functions = (c_function(field.name) for field in fields(Store) if field.name.startswith("wasmtime_"))
        parts = Store(context_address(store), ctypes.addressof(gauge), helper_address("take_fuel"), *functions)
        self._system = system = compiled(System)(parts, wrapping_add(side_seed, 0))
        instance = instance_address(system)
        self.handles = SystemHandles(instance, *(method_address(system, m.name) for m in fields(SystemHandles)[1:]))
        self._imports: list[_Import] = []
        self.functions = [self._function(store, gauge, OFFERS[name]) for name in names]

    def use_memory(self, memory: int) -> None:
        """Call this with the address of the memory's handle, before any of the module's code runs."""
        self._system.use_memory(memory)

    def _function(self, store: wasmtime.Store, gauge: Gauge, offer: Offer) -> wasmtime.Func:
        if offer.call is None:
            return gauge.function(store)
        serve = method_address(self._system, "serve")
        self._imports.append(_Import(serve, self.handles.instance, offer.call, c_function("wasmtime_trap_new")))
        kind = _function_type(store.engine, offer.parameters, offer.results)
        return native_function(store, kind, helper_address("call_import"), ctypes.addressof(self._imports[-1]))


@cache
def _function_type(engine: wasmtime.Engine, *sides: str) -> wasmtime.FuncType:
    """A type belongs to the first engine that uses it, and wasmtime aborts if it is given to another."""
    parameters, results = ([getattr(wasmtime.ValType, TYPE_NAMES[letter])() for letter in side] for side in sides)
    return wasmtime.FuncType(parameters, results)
