"""Writes each language's declarations of the SDK's library, and the library's own side of the calls."""
