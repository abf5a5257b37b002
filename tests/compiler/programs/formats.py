import math
from enum import Enum, IntEnum


class Colour(Enum):
    RED = 1


class Level(IntEnum):
    HIGH = 12


def main() -> None:
    print([f"{n:,}" for n in (0, 999, -999, 1000, -1000, 123456, -123456, 1234567, 2**63 - 1, -(2**63))])
    for spec in ["", "d", "5", "<5", "^6", "*>+7d", "05", "=+8", " d", ",", "012,", "_b", "#x", "#010X", "o", ".1f"]:
        print([format(n, spec) for n in [0, 7, -42, 1234567, -(2**63)]])
    reals = [0.0, -0.0, 0.5, 2.5, -1.005, 9.9999, 1234567.891, 1e-5, 100.0, 1e16, math.inf, -math.inf, math.nan]
    for spec in [
        "f",
        ".0f",
        "8.2f",
        "+09.1f",
        ",.2f",
        "015,.1f",
        "e",
        ".0e",
        ".2E",
        "g",
        ".3g",
        ".0g",
        ".3",
        "9",
        ".1%",
    ]:
        print([format(x, spec) for x in reals])
    for spec in ["s", "6", ">6", "-^7", ".2", "5.1s", "05"]:
        print([format(text, spec) for text in ["", "abc", "é"]])
    width, name, maybe = 7, "ant", {1: 2}.get(1)
    print(f"{name!r:>{width}} {name!s} {width=} {3.14159:{width}.{2}f} {{}} {True} {True:3} {None} {maybe:3}")
    print(f"{Colour.RED} {Colour.RED:>12} {Level.HIGH} {Level.HIGH:x} {Level.HIGH!r} {(1, 'a')} {[1.5]!s:>8}")
    print(1, "a", None, sep="-", end="!\n")
    print()
