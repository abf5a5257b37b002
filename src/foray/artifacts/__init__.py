"""What gets compiled, and the cache that keeps it."""
