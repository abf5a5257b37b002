"""Infers the types in a function body and writes its IR, in one walk that is repeated until the types settle.

The walk is recursive: an operator calls the library, whose code has operators. A file reaches those above it only
through the abstract methods of `Body`, which `walker.py` supplies.
"""
