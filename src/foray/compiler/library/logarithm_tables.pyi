"""front/logarithm_tables.py works these out."""

from typing import TYPE_CHECKING

if TYPE_CHECKING:
    POWERS_OF_TWO: tuple[float, ...]
    """For each k below 128: two to the k/128, and the relative error of that float."""
    FOR_POWER: tuple[float, ...]
    """For 128 points c near 1: 1/c, and log(c) in two parts."""
    FOR_LOG: tuple[float, ...]
    """For 128 points c near 1: 1/c, log(c), and c in two parts."""
    FOR_LOG2: tuple[float, ...]
    """The same for 64 points, with log2(c)."""
