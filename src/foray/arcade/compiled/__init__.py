"""Foray as a channel game, on the one engine."""
