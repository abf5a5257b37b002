"""The calls into wasmtime that are compiled into the match loop."""
