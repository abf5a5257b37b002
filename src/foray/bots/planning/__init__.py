"""The parts of empress."""
