"""Runs the steps of a plan. `Step` says what each kernel does. `base` is the address of the plan's constants.

Kernels work on whole vectors, so they read and write a little past the end of a row. The next row is written over what
they left, and every array has room to spare.
"""

from typing import Any

from foray.sdk.inference import functions
from foray.sdk.inference.plan import ITEM, LANES, VECTOR, Kernel, Step
from foray.sdk.inference.products import add_products
from foray.typed import unchecked
from foray.typed.vectors import load_int, load_spread, load_vector, store_int


def run_step(step: Step, base: int) -> None:
    match step.kernel:
        case Kernel.GATHER:
            _gather(step, base)
        case Kernel.LOOK_UP:
            _look_up(step, base)
        case Kernel.PRODUCT:
            add_products(step, base)
        case Kernel.COPY:
            _apply(functions.copy, step, base)
        case Kernel.ADD:
            _apply(functions.add, step, base)
        case Kernel.SUBTRACT:
            _apply(functions.subtract, step, base)
        case Kernel.MULTIPLY:
            _apply(functions.multiply, step, base)
        case Kernel.DIVIDE:
            _apply(functions.divide, step, base)
        case Kernel.MAXIMUM:
            _apply(functions.maximum, step, base)
        case Kernel.MINIMUM:
            _apply(functions.minimum, step, base)
        case Kernel.LESS:
            _apply(functions.less, step, base)
        case Kernel.EQUAL:
            _apply(functions.equal, step, base)
        case Kernel.KEEP:
            _apply(functions.keep, step, base)
        case Kernel.ROOT:
            _apply(functions.root, step, base)
        case Kernel.ROUND:
            _apply(functions.rounded, step, base)
        case Kernel.EXP:
            _apply(functions.exp, step, base)
        case Kernel.LOG:
            _apply(functions.log, step, base)
        case Kernel.TANH:
            _apply(functions.tanh, step, base)
        case Kernel.ERF:
            _apply(functions.erf, step, base)


@unchecked
def _apply(function: Any, step: Step, base: int) -> None:
    """It is compiled once for each function."""
    firsts, seconds, first_stride, second_stride = (
        base + step.first,
        base + step.second,
        step.first_stride,
        step.second_stride,
    )
    row, row_end, row_bytes = base + step.table, base + step.out, step.width * ITEM
    last = row + step.rows * 2 * ITEM
    while row != last:
        first, second = firsts + load_int(row, 0), seconds + load_int(row, 1)
        out, row_end = row_end, row_end + row_bytes
        while out < row_end:
            function(load_vector(first, 0), load_vector(second, 0)).store_at(out, 0)
            out, first, second = out + VECTOR, first + first_stride, second + second_stride
        row += 2 * ITEM


@unchecked
def _gather(step: Step, base: int) -> None:
    source, row, out = base + step.first, base + step.table, base + step.out
    end = out + step.rows * ITEM
    while out < end:
        store_int(out, 0, load_int(source + load_int(row, 0), 0))
        store_int(out, 1, load_int(source + load_int(row, 1), 0))
        store_int(out, 2, load_int(source + load_int(row, 2), 0))
        store_int(out, 3, load_int(source + load_int(row, 3), 0))
        out, row = out + VECTOR, row + VECTOR


@unchecked
def _look_up(step: Step, base: int) -> None:
    table, row_bytes, limit = base + step.table, step.width * ITEM, step.limit
    for row in range(step.rows):
        number = load_spread(base + step.first + load_int(table, 2 * row)).first_lane()
        if not -limit <= number < limit:
            raise IndexError("the network looked past the end of one of its tables, such as an embedding")
        index = int(number) + limit * (number < 0)
        source = base + step.second + load_int(table, 2 * row + 1) + index * row_bytes
        out = base + step.out + row * row_bytes
        for vector in range((step.width + LANES - 1) // LANES):
            load_vector(source, vector).store_at(out, vector)
