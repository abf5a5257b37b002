"""The error that Foray raises when the fault is in what it was given."""


class ForayError(Exception):
    """Bad input, or a set-up that cannot work. The message names the cause and is meant for the user."""
