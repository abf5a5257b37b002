"""An engine that wipes a side's memory and hands it to a later side, for a process that plays match after match.

The system hands out fresh memory a page at a time, which is a tenth of a match between real bots.
"""

import sys
from functools import cache

import wasmtime

from foray.files import MIB
from foray.sandbox.addresses import pooled_engine
from foray.sandbox.engine import MAX_TABLE_ELEMENTS, MAX_TABLES, STACK_BYTES, configuration

SIDES = 8
"""A match has two. The others are for sides that have ended, and wait for Python's collector."""
RESIDENT_BYTES = 4 * MIB


@cache
def recycling_engine() -> wasmtime.Engine | None:
    """None where it would not help: wasmtime keeps pages only on Linux, and claims 4 GiB of addresses for each side."""
    if sys.platform != "linux":
        return None
    import resource

    if resource.getrlimit(resource.RLIMIT_AS)[0] != resource.RLIM_INFINITY:
        return None
    return pooled_engine(
        configuration((), STACK_BYTES),
        SIDES,
        RESIDENT_BYTES,
        total_tables=SIDES * MAX_TABLES,
        max_tables_per_module=MAX_TABLES,
        table_elements=MAX_TABLE_ELEMENTS,
        max_unused_warm_slots=2,
    )
