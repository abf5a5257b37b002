"""Foray: an arena for programming game bots."""
