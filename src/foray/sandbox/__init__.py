"""Running untrusted controllers: wasmtime, its limits, and the kinds of guest."""
