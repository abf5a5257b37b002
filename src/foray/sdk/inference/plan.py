"""The file that `foray build` makes of a network: a line of JSON that lists its steps, and then its constants.

Every number that a step works on is a 32-bit float. An address counts bytes from the start of the constants, and the
working memory lies just before them, at negative addresses.
"""

from dataclasses import dataclass
from enum import Enum

START = b"foray network 1\n"
"""The number changes whenever a kernel or an observation changes its meaning."""
ITEM = 4
LANES = 4
VECTOR = LANES * ITEM


class Kernel(Enum):
    """What a step does. `Step` says how each kind reads its table."""

    GATHER = "gather"
    LOOK_UP = "look up"
    PRODUCT = "product"
    # The rest are applied to each item, or to each pair of items. A truth is 1 or 0.
    COPY = "copy"
    ADD = "add"
    SUBTRACT = "subtract"
    MULTIPLY = "multiply"
    DIVIDE = "divide"
    MAXIMUM = "maximum"
    MINIMUM = "minimum"
    LESS = "less"
    EQUAL = "equal"
    KEEP = "keep"
    """The first where the second is not 0, and 0 elsewhere."""
    ROOT = "root"
    ROUND = "round"
    EXP = "exp"
    LOG = "log"
    TANH = "tanh"
    ERF = "erf"


@dataclass(frozen=True, slots=True)
class Step:
    """One run of a kernel over `rows` rows of `width` items. `table` has some 32-bit offsets for each row.

    - Most kernels read the offsets of a row's two operands, from `first` and `second`, and write their rows end to end
      at `out`. An operand moves on by its stride after each vector, so with a stride of 0 it is one number.
    - GATHER reads one offset from `first` for each single item.
    - LOOK_UP reads the offset of an index from `first`, and that of a list from `second`. The list has `limit` rows.
    - PRODUCT reads the offset of a row from `first`, and where that row's share of `targets` starts and ends. A target
      has an offset from `out`, an offset from `second` and a size. Each item of the row, times that many bytes of its
      weights, is added to the target. The weights of the next item lie `second_stride` further on.
    """

    kernel: Kernel
    out: int
    first: int
    second: int
    table: int
    rows: int
    width: int
    first_stride: int = 0
    second_stride: int = 0
    targets: int = 0
    limit: int = 0


@dataclass(frozen=True, slots=True)
class Port:
    """An input or an output, whose `count` items lie end to end."""

    name: str
    address: int
    count: int


@dataclass(frozen=True, slots=True)
class Plan:
    width: int
    height: int
    """The size of maze that the inputs fit. Both are 0 if they fit any."""
    working_bytes: int
    inputs: list[Port]
    outputs: list[Port]
    scores: int
    """Which of the outputs holds the scores of the moves, or -1 if none does."""
    steps: list[Step]
