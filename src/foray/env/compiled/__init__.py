"""The part of the environments that runs as native code."""
