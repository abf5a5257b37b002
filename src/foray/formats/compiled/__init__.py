"""The parts of a match record that compiled code handles too."""
