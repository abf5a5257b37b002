"""The rules of Foray, in typed Python with no I/O."""
