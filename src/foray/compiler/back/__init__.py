"""Assembles the lowered functions into a C file, and compiles it."""
