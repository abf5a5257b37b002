"""Seeded damage to a sample of any format."""

import random
import re

ROUNDS = 400
PIECE = re.compile(rb"\w+|.", re.DOTALL)
ODD_PIECES = [
    *b"0 1 2 -1 255 257 1e9 0.5 4294967296 9223372036854775808 -9223372036854775809 null true nan".split(),
    *b"""[] {} "" [[0,0]] [ ] { } " ' , ; = : # . / \\ \\ud800 \\u0000 R B o O * x 0x""".split(),
    *(b"", b" ", b"\t", b"\n", b"\r", b"\0", b"\x7f", b"\xff", "é\u2028".encode(), b"9" * 5000, b"[" * 2000),
]


def damaged(sample):
    """Copies with a word or a byte or two changed, dropped or repeated."""
    chance = random.Random(0)
    for _ in range(ROUNDS):
        pieces = PIECE.findall(sample)
        numbers = [at for at, piece in enumerate(pieces) if piece.isdigit()]
        for _ in range(chance.choice([1, 1, 2, 3])):
            at = chance.choice(numbers if numbers and chance.random() < 0.4 else range(len(pieces)))
            pieces[at] = chance.choice([*chance.choices(ODD_PIECES, k=3), chance.choice(pieces), pieces[at] * 2])
        yield b"".join(pieces)
