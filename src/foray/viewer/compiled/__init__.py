"""The part of the viewer that is compiled to wasm. It decides what is drawn."""
