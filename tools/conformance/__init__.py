"""Checks compiled programs against the sandboxed CPython: other people's code, and programs made up at random."""
