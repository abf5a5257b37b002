"""The reference controllers, in typed Python."""
