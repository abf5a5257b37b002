"""An engine that wipes a side's memory and hands it to a later side, for a process that plays match after match.

The system hands out fresh memory a page at a time, which is a tenth of a match between real bots.
"""

import sys
from functools import cache

import wasmtime
from wasmtime import _ffi

from foray.files import MIB
from foray.sandbox.engine import MAX_TABLE_ELEMENTS, MAX_TABLES, STACK_BYTES, configuration

SIDES = 8
"""A match has two. The others are for sides that have ended, and wait for Python's collector."""
POOL = {
    "total_core_instances": SIDES,
    "total_memories": SIDES,
    "total_tables": SIDES * MAX_TABLES,
    "total_stacks": 0,
    "max_tables_per_module": MAX_TABLES,
    "table_elements": MAX_TABLE_ELEMENTS,
    "max_core_instance_size": 1024 * MIB,
    # What a side used beyond this goes back to the system.
    "linear_memory_keep_resident": 4 * MIB,
    "max_unused_warm_slots": 2,
}


@cache
def recycling_engine() -> wasmtime.Engine | None:
    """None where it would not help: wasmtime keeps pages only on Linux, and claims 4 GiB of addresses for each side."""
    if sys.platform != "linux":
        return None
    import resource

    if resource.getrlimit(resource.RLIMIT_AS)[0] != resource.RLIM_INFINITY:
        return None
    config, pool = configuration((), STACK_BYTES), _ffi.wasmtime_pooling_allocation_config_new()
    for name, value in POOL.items():
        getattr(_ffi, f"wasmtime_pooling_allocation_config_{name}_set")(pool, value)
    _ffi.wasmtime_pooling_allocation_strategy_set(config.ptr(), pool)
    _ffi.wasmtime_pooling_allocation_config_delete(pool)
    return wasmtime.Engine(config)
