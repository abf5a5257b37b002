"""The errors that Foray raises, whose messages are meant for the user."""


class ForayError(Exception):
    """Bad input, or a set-up that cannot work. The message names the cause and is meant for the user."""


class MachineError(ForayError):
    """The machine failed at a job: it ran out of memory or disk, or a process was killed.

    The same job may well succeed on another try, so this is never a bot's fault and is never stored as a result.
    """
