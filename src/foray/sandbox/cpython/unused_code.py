"""The functions of CPython that no bot can reach. They are a quarter of its code, which need not become machine code.

The numbers count from the module's first own function, in the CPython that the pinned componentize-py brings.
"""

FUNCTION_COUNT = 10_625
STARTING = (1, 3233)
"""They relocate CPython's data and intern its fixed strings, which was done before its memory was saved."""
SQLITE = range(9309, FUNCTION_COUNT)
"""Only the module `_sqlite3` calls these, and the sandbox does not offer it."""
TRAP = b"\x00\x00\x0b"
"""A body with no locals, and `unreachable` as its one instruction."""


def without_unused(bodies: list[bytes]) -> list[bytes]:
    assert len(bodies) == FUNCTION_COUNT, "this is not the pinned CPython"
    return [TRAP if index in STARTING or index in SQLITE else body for index, body in enumerate(bodies)]
