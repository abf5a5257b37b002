"""The words of a Stopwatch, through which whoever calls a side and the watchdog keep each other informed."""

from foray.typed.foreign import load_word, store_word

CALLS_WORD = 0
"""It goes up by one as a call starts and again as it ends, so it is odd while the side is running."""
FUEL_WORD = 1
"""The fuel of all the calls that have ended."""
OVERDUE_WORD = 2
"""It is 1 once the side has been stopped for taking too long."""
ALLOWED_WORD = 3
"""The fuel that the latest call may burn."""
LOADING_WORD = 4
"""The fuel that counts toward the side's total, but toward no tick."""
STOPPED_WORD = 5
"""It is 1 once the side has been stopped, for that reason or by Ctrl-C."""
STOPWATCH_WORDS = 6


def read(stopwatch: int, word: int) -> int:
    return load_word(stopwatch + 8 * word)


def add_to(stopwatch: int, word: int, amount: int) -> None:
    store_word(stopwatch + 8 * word, read(stopwatch, word) + amount)


def start_call(stopwatch: int, allowed: int) -> None:
    store_word(stopwatch + 8 * ALLOWED_WORD, allowed)
    add_to(stopwatch, CALLS_WORD, 1)


def end_call(stopwatch: int, fuel: int) -> None:
    add_to(stopwatch, FUEL_WORD, fuel)
    add_to(stopwatch, CALLS_WORD, 1)
