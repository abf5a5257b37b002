"""Searches as people write them in Python, each beside a twin in C. Both have `run(seed)`, and give the same answer."""
