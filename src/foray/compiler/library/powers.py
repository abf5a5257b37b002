"""`**` between two ints, which gives a float for a negative power."""

from typing import Any

from foray.compiler.library.numbers import int_pow


def any_power(base: int, exponent: int) -> Any:
    return int_pow(base, exponent) if exponent >= 0 else float(base) ** exponent
