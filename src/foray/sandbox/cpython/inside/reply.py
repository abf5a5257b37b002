"""What the interpreter answers a call with.

The first line is DONE, or the three moves with spaces between them, or the reason for a forfeit. If the bot printed
anything, a second line counts the bytes that were dropped, and then come the bytes that were kept, read as Latin-1.
"""

DONE = "done"
MAX_EXPLANATION_CHARACTERS = 8_000
