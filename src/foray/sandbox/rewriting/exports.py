"""The exports that rewriting adds to a module, for the host to use."""

RESERVED_PREFIX = "foray:"

START = "foray:start"
"""The module's start function, if it has one."""
MAIN = "foray:main"
"""The `_start` of a command, which is a program that has a `main` and makes system calls."""
ROOM = "foray:room"
"""A global that the host sets to the number of pages that the memory may reach.

If the machine refuses a size within that, the module puts the size there, negated.
"""
METER = "foray:meter"
"""A global that counts the depth of the call stack. Only a module that can go deep exports it."""
SHALLOW = {"alloc": "foray:shallow_alloc", "foray_log": "foray:shallow_log"}
"""A deep module exports these functions again, under these names, if they need very little stack."""
