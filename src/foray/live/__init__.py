"""Playing a match by hand in the browser, and taking a match over from a replay."""
