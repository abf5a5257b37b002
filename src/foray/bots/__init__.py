"""The reference bots, in typed Python."""
