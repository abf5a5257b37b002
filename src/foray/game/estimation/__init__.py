"""Estimating a state from the worlds that one team was shown."""
