"""The ways in which a contest says no. Each message is meant for the person who asked."""

from foray.errors import ForayError


class RefusedError(ForayError):
    """The contest's rules do not allow what was asked. `status` is the HTTP status that says so."""

    status = 400


class ClosedError(RefusedError):
    status = 403


class TooLargeError(RefusedError):
    status = 413


class TooOftenError(RefusedError):
    status = 429

    def __init__(self, what: str, seconds: float) -> None:
        self.seconds = max(1, round(seconds))
        minutes = -(-self.seconds // 60)
        super().__init__(f"{what} Try again in {'a minute' if minutes == 1 else f'{minutes} minutes'}.")
