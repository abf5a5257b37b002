"""Arithmetic that leaves 64 bits on the way to an answer that fits them."""

MASK = 0xFFFFFFFF
PRIME = 2**61 - 1


def steps(state, modulus):
    return [
        (state * 6364136223846793005 + 1442695040888963407) % modulus,
        (-7 + state * state) % modulus,
        state * -state % modulus,
        state**65537 % modulus,
        (state << 40 ^ state * 0x9E3779B97F4A7C15 - 1) & MASK,
        (state * state * state + (state << state % 70)) % 2**32,
    ]


def main():
    for state in (0, 1, -1, 12345, 2**31, -(2**31), 2**62 + 3, 1 - 2**63, 2**63 - 1):
        for modulus in (1, 97, -97, PRIME, -PRIME, 2**63 - 1):
            print(steps(state, modulus))
    for one, other in ((3, 4), (2.5, 2), (True, True), (2, -1)):
        print(one * other % 5, (one * other + 1) % 4, one**other % 3, one * 1.0 * 10**24)
    count = len("ab")
    print("%d" * count % (1, 2), count < 10**30, 0 <= count <= 2**64, 1.5 * count / 10**25, count * 0.5 > -(10**22))
    try:
        print(count * count % (count - 2))
    except ZeroDivisionError:
        print("by zero")
