"""The part of a match that runs as native code."""
