"""The typed Python of the Arcade: Foray as a channel game on the one engine, and the judge's calls of a blob."""
