"""The `math` module."""

inf = float("inf")
