"""Running untrusted bots: wasmtime, its limits, and the kinds of side."""
