"""Draws the viewer's sprite sheet: `python -m tools.sprites`."""
