"""Infers the types in a function body and writes its C, in one walk that is repeated until the types settle."""
