"""Shows a match: as a page that runs the engine, and as pictures. Both draw the same scenes from the same sprites."""
