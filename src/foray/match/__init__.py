"""Playing a match, judging it, and checking its replay."""
