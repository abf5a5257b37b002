"""What the runner answers a call with: one line, and then what the bot printed.

The line is DONE, or the three moves with spaces between them, or the reason for a forfeit.
"""

DONE = "done"
MAX_PRINTED_CHARACTERS = 65_536
MAX_EXPLANATION_CHARACTERS = 8_000
