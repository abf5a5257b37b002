"""The files that Foray reads and writes: maps, manifests, replays, match records and their schemas."""
