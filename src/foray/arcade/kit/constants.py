"""The numbers that a blob and its host agree on. It is typed Python."""

MIN_SEATS = 2
MAX_SEATS = 4

NO_TURN = -1
UNDECIDED = -1
DRAW = -2

NO_HANDLE = 0
NO_MASK = -1
REJECTED = -1
TOO_SMALL = -2

WHOLE_POT = 10_000
"""What the seats' weights add up to."""
WEIGHT_BYTES = 2

SEED_BYTES = 4
LAST_SEED = 0xFFFFFFFF
MAX_SUFFIX_BYTES = 64


def equal_weights(paid: list[bool]) -> list[int]:
    """The pot, split among the seats that are paid. The lowest seats get what does not divide."""
    share, spare = divmod(WHOLE_POT, sum(paid))
    return [share + (sum(paid[:seat]) < spare) if is_paid else 0 for seat, is_paid in enumerate(paid)]
