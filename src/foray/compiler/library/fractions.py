"""The `fractions` module. A fraction's two ints have 64 bits, like any others."""

import math
from typing import Any, NoReturn

from foray.compiler.library.exact_hashing import MODULUS, Hashable
from foray.compiler.library.hashing import hash_of
from foray.compiler.library.intrinsics import halt, named, refuse

__all__ = ["Fraction"]


def _ratio(value: Any) -> tuple[int, int]:
    if not isinstance(value, str):
        return value.as_integer_ratio()
    above, slash, below = value.strip().partition("/")
    whole, _, places = above.partition(".")
    if not ((whole + places).removeprefix("-").isdigit() and (below.isdigit() and not places if slash else True)):
        halt(NotImplementedError, "a Fraction's text compiles only in the forms '-3/4' and '0.75'")
    return int(whole + places), int(below) if slash else 10 ** len(places)


def _exactly(one: Any, other: Any, exact: Any, rounded: Any) -> Any:
    """`exact(a, b, c)` for a/c and b/c, unless one is a float."""
    if isinstance(one, float) or isinstance(other, float):
        return rounded(float(one), float(other))
    if not (isinstance(one, int | Fraction) and isinstance(other, int | Fraction)):
        return NotImplemented
    common = math.lcm(one.denominator, other.denominator)
    return exact(one.numerator * (common // one.denominator), other.numerator * (common // other.denominator), common)


def _sum(one: Any, other: Any) -> Any:
    return _exactly(one, other, lambda a, b, c: Fraction(a + b, c), lambda a, b: a + b)


def _difference(one: Any, other: Any) -> Any:
    return _exactly(one, other, lambda a, b, c: Fraction(a - b, c), lambda a, b: a - b)


def _quotient(one: Any, other: Any) -> Any:
    if other == 0 and isinstance(other, int | Fraction) and not isinstance(one, float):
        raise ZeroDivisionError("~division by zero")
    return _exactly(one, other, lambda a, b, _: Fraction(a, b), lambda a, b: a / b)


@named("Fraction")
class Fraction(Hashable):
    above: int
    below: int

    def __init__(self, numerator: Any = 0, denominator: Any = None) -> None:
        (a, b), (c, d) = _ratio(numerator), _ratio(1 if denominator is None else denominator)
        if denominator is not None and (isinstance(numerator, str | float) or isinstance(denominator, str | float)):
            raise TypeError("both arguments should be Rational instances")
        if b * c == 0:
            raise ZeroDivisionError(f"Fraction({a * d}, 0)")
        shared = math.gcd(a * d, b * c) * (-1 if c < 0 else 1)
        self.above, self.below = a * d // shared, b * c // shared

    @property
    def numerator(self) -> int:
        return self.above

    @property
    def denominator(self) -> int:
        return self.below

    def as_integer_ratio(self) -> tuple[int, int]:
        return self.above, self.below

    def __add__(self, other: Any) -> Any:
        return _sum(self, other)

    def __radd__(self, other: Any) -> Any:
        return _sum(other, self)

    def __sub__(self, other: Any) -> Any:
        return _difference(self, other)

    def __rsub__(self, other: Any) -> Any:
        return _difference(other, self)

    def __mul__(self, other: Any) -> Any:
        if isinstance(other, int | Fraction):
            return Fraction(self.above * other.numerator, self.below * other.denominator)
        return float(self) * other if isinstance(other, float) else NotImplemented

    def __truediv__(self, other: Any) -> Any:
        return _quotient(self, other)

    def __rtruediv__(self, other: Any) -> Any:
        return _quotient(other, self)

    def __floordiv__(self, other: Any) -> Any:
        return _exactly(self, other, lambda a, b, _: a // b, lambda a, b: a // b)

    def __mod__(self, other: Any) -> Any:
        return _exactly(self, other, lambda a, b, c: Fraction(a % b, c), lambda a, b: a % b)

    def __pow__(self, power: Any) -> Any:
        if not isinstance(power, int):
            return float(self) ** power if isinstance(power, float) else self._lacks(power)
        top, bottom = self.above ** abs(power), self.below ** abs(power)
        return Fraction(top, bottom) if power >= 0 else 1 / Fraction(top, bottom)

    def _lacks(self, other: Any = None) -> NoReturn:
        refuse("this operation on a Fraction does not compile; work with its numerator and denominator")

    __rmul__ = __mul__
    __rfloordiv__ = _lacks
    __rmod__ = _lacks
    __rpow__ = _lacks
    __round__ = _lacks

    def __format__(self, spec: str) -> str:
        return halt(NotImplementedError, "a Fraction takes no format spec; use float(...)") if spec else str(self)

    def __neg__(self) -> "Fraction":
        return Fraction(-self.above, self.below)

    def __pos__(self) -> "Fraction":
        return self

    def __abs__(self) -> "Fraction":
        return Fraction(abs(self.above), self.below)

    def __bool__(self) -> bool:
        return self.above != 0

    def __float__(self) -> float:
        return self.above / self.below

    def __floor__(self) -> int:
        return self.above // self.below

    def __ceil__(self) -> int:
        return -(-self.above // self.below)

    def __int__(self) -> int:
        return math.floor(self) if self.above > 0 else math.ceil(self)

    __trunc__ = __int__

    def _compared(self, other: Any, test: Any) -> Any:
        if isinstance(other, float) and float(self) == other:
            return test((self - Fraction(other)).above, 0)
        return _exactly(self, other, lambda a, b, _: test(a, b), test)

    def __eq__(self, other: Any) -> Any:
        return self._compared(other, lambda a, b: a == b)

    def __lt__(self, other: Any) -> Any:
        return self._compared(other, lambda a, b: a < b)

    def __le__(self, other: Any) -> Any:
        return self._compared(other, lambda a, b: a <= b)

    def __gt__(self, other: Any) -> Any:
        return self._compared(other, lambda a, b: a > b)

    def __ge__(self, other: Any) -> Any:
        return self._compared(other, lambda a, b: a >= b)

    def _hashed_parts(self) -> int:
        size = abs(self.above) % MODULUS * pow(self.below, -1, MODULUS) % MODULUS
        return size if self.above > 0 else -size

    def _quick_hash(self) -> int:
        return self.above if self.below == 1 else hash_of(float(self))

    def __str__(self) -> str:
        return str(self.above) if self.below == 1 else f"{self.above}/{self.below}"

    def __repr__(self) -> str:
        return f"Fraction({self.above}, {self.below})"
