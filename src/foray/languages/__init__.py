"""Bots in other languages than Python: how each is built, and the SDK as a library for them."""
