"""What the interpreter answers a call with.

The first line is the action's JSON, or the reason for a forfeit. It is empty when `load` or `setup` has gone well. If
the bot has printed anything, a reply to a tick or one that forfeits goes on: a second line counts the bytes that were
dropped, and then come the bytes that were kept, read as Latin-1.
"""

MAX_EXPLANATION_CHARACTERS = 8_000
