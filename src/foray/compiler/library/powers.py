"""Powers and products of ints that may leave the ints, or their 64 bits, on the way to an answer."""

from typing import Any

from foray.compiler.library.intrinsics import is_below, seldom_called, unchecked
from foray.compiler.library.numbers import int_mod, int_pow, modular_product

SMALL = 2**31


def any_power(base: int, exponent: int) -> Any:
    return int_pow(base, exponent) if exponent >= 0 else float(base) ** exponent


def power_modulo(base: int, exponent: int, modulus: int) -> Any:
    return natural_power_modulo(base, exponent, modulus) if exponent >= 0 else float(base) ** exponent % modulus


def natural_power_modulo(base: int, exponent: int, modulus: int) -> int:
    return pow(base, exponent, modulus) if modulus else 1 % modulus


@unchecked
def product_plus_modulo(one: int, other: int, added: int, modulus: int) -> int:
    if is_below((one + SMALL) | (other + SMALL), 2 * SMALL) and is_below(added + 2**61, 2**62):
        return int_mod(one * other + added, modulus)
    return _wide_modulo(one, other, added, modulus)


@seldom_called
def _wide_modulo(one: int, other: int, added: int, modulus: int) -> int:
    size = abs(modulus)
    return (modular_product(one % size, other % size, size) - size + added % size) % modulus


def product_modulo(one: int, other: int, modulus: int) -> int:
    return product_plus_modulo(one, other, 0, modulus)


def plus_product_modulo(added: int, one: int, other: int, modulus: int) -> int:
    return product_plus_modulo(one, other, added, modulus)


@unchecked
def shifted_out(number: int, bits: int) -> int:
    """The low 64 bits of `number << bits`."""
    if bits < 0:
        raise ValueError("negative shift count")
    return number << bits if bits < 64 else 0
