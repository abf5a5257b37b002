"""Writes the IR as a C file, and compiles it. No other stage knows C."""
