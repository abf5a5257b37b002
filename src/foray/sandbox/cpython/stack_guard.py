"""Rewrites CPython's code so that deep recursion ends at the same depth on every machine.

Wasm code has two stacks. The C stack lies in the module's own memory, so it fills alike everywhere, and CPython raises
RecursionError when it is nearly full. The native stack has frames whose size depends on the processor. Some recursion,
such as hashing a nested tuple, would use only the native one. So each call that could be part of a cycle is made to
take some of the C stack, and to trap if there is none left. The native stack is then far too large ever to fill.
"""

import re

from foray.sandbox.cpython.core_module import CoreModule, after_locals
from foray.sandbox.rewriting.binary import GLOBAL
from foray.sandbox.rewriting.encoding import signed, unsigned

FRAME_BYTES = 32


def guard_stack(python: CoreModule) -> None:
    bodies, calls = python.bodies, python.calls
    stack_pointer = python.imported(GLOBAL).index(b"__stack_pointer")
    closing = _closing_cycles([[call.callee for call in made] for made in calls])
    get, put = b"\x23" + unsigned(stack_pointer), b"\x24" + unsigned(stack_pointer)
    # The C stack grows down to address 0. Past that the pointer wraps around, and a load from it traps.
    probe = get + b"\x28\x02\x00\x1a"
    take, give_back = (get + b"\x41" + signed(FRAME_BYTES) + operation + put for operation in (b"\x6b", b"\x6a"))
    prologue = re.compile(re.escape(get) + rb"\x41[\x80-\xff]*.\x6b\x22[\x80-\xff]*." + re.escape(put), re.DOTALL)
    for index, body in enumerate(bodies):
        has_frame = prologue.match(body, after_locals(body))
        before, after = (probe, b"") if has_frame else (take + probe, give_back)
        for start, end, callee in reversed(calls[index]):
            if callee is None or (index, callee) in closing:
                body = body[:start] + before + body[start:end] + after + body[end:]
        bodies[index] = body


def _closing_cycles(callees: list[list[int | None]]) -> set[tuple[int, int]]:
    """Pairs of a caller and its callee, among which every cycle of direct calls has at least one of its steps."""
    closing = set()
    seen: set[int] = set()
    for root in range(len(callees)):
        path = {} if root in seen else {root: iter(callees[root])}
        while path:
            caller = next(reversed(path))
            seen.add(caller)
            for callee in path[caller]:
                if callee is not None and callee in path:
                    closing.add((caller, callee))
                elif callee is not None and callee >= 0 and callee not in seen:
                    path[callee] = iter(callees[callee])
                    break
            else:
                del path[caller]
    return closing
