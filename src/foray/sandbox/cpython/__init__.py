"""Bots in plain Python, run by a real CPython that is itself inside the wasm sandbox."""
