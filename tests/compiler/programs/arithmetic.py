import math

INTS = [0, 1, -1, 2, -2, 7, -7, 10, 255, -256, 2**31, 2**53 + 1, -(2**53) - 3, 2**62 + 12345, 2**63 - 1]
FLOATS = [0.0, -0.0, 0.5, -0.5, 1.5, 2.5, -2.5, 0.1, 2.675, 1e-7, 123456.789, 1e15, 1e16, -1e22, 5e-324, 1.7e308]


def integers() -> None:
    for a in INTS:
        print(a, -a, ~a, abs(a), a.bit_length(), a.bit_count(), float(a), bin(a), oct(a), hex(a), a >> 3, a >> 70)
        print(a.to_bytes(8, "little", signed=True), int.from_bytes(a.to_bytes(9, signed=True), signed=True))
        print(math.isqrt(abs(a)), round(a), round(a // 2, -1), round(a // 2, -3), int(str(a)), int(hex(a), 16))
        for b in INTS:
            print(a & b, a | b, a ^ b, a < b, a == float(b), a < float(b), math.gcd(a, b))
            if b:
                print(a // b, a % b, a / b, divmod(a, b))
    for power in range(19):
        print(10**power, (-3) ** power, 0**power, 1 << power, pow(7, power, 13), pow(2, power))
    print(2**-2, True + True, -True, True & False, True * 2.5, abs(True), round(25, -1), round(35, -1))
    print(int(" -1_000 "), int("+7"), int("zz", 36), int("0b101", 2), int(True), int(), int.from_bytes(b"\x01\x02"))
    print(math.factorial(20), math.comb(60, 30), math.comb(3, 5), math.lcm(4, -6), math.prod([2, 3, 4]))


def floats() -> None:
    for x in [*FLOATS, math.inf, -math.inf, math.nan]:
        print(x, abs(x), x.is_integer(), round(x, 2), round(x, 0), round(x, -2), float(str(x)), bool(x))
        print(math.isinf(x), math.isnan(x), math.isfinite(x), math.fabs(x), math.copysign(2, x), math.sqrt(abs(x)))
        if abs(x) < 1e18:
            print(int(x), round(x), math.floor(x), math.ceil(x), math.trunc(x))
        for y in [*FLOATS, math.inf]:
            print(x + y, x - y, x * y, x < y, x == y, math.isclose(x, y))
            if y:
                print(x / y, x // y, x % y)
    for text in ["1", "-.5", "5.", " 1_0.2_5e+2 ", "1e400", "1e-400", "-Infinity", "9007199254740993", "2.47e-324"]:
        print(float(text))
    print(2.0**-44, 1e23, 0.1 + 0.2, 1 / 3, math.pi, math.e, math.tau)


def exact_powers() -> None:
    for n in range(1, 23):
        print(10.0**n, 2.0**-n, (-2.0) ** n, (n * n) ** 0.5, math.pow(n, 3), math.log2(2**n), math.log10(10.0**n))
        print(math.hypot(3 * n, 4 * n), math.dist((n, 0), (0, 1)), f"{math.exp(n):.12e} {math.log(n, 3):.12f}")
    for base in [0.0, -0.0, 1.0, -1.0, math.inf, -math.inf, math.nan]:
        print([base**power for power in [0.0, 1.0, 2.0, 3.0, math.inf, -math.inf, math.nan]])
    print(math.exp(0), math.exp(-math.inf), math.exp(math.inf), math.log(1), math.log(math.e), math.tanh(math.inf))


def main() -> None:
    integers()
    floats()
    exact_powers()
