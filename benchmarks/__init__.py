"""Foray's benchmarks. Run `python -m benchmarks [TOPIC...]` from the repository."""
