"""SHA-256 (FIPS 180-4) in typed Python, for the Arcade's commitments and for the viewer's check of a record."""

BLOCK_BYTES = 64
WORD = 0xFFFFFFFF

# The first 32 fractional bits of the square roots, and of the cube roots, of the first primes.
# fmt: off
INITIAL: tuple[int, ...] = (
    0x6A09E667, 0xBB67AE85, 0x3C6EF372, 0xA54FF53A, 0x510E527F, 0x9B05688C, 0x1F83D9AB, 0x5BE0CD19,
)
ROUND_CONSTANTS: tuple[int, ...] = (
    0x428A2F98, 0x71374491, 0xB5C0FBCF, 0xE9B5DBA5, 0x3956C25B, 0x59F111F1, 0x923F82A4, 0xAB1C5ED5,
    0xD807AA98, 0x12835B01, 0x243185BE, 0x550C7DC3, 0x72BE5D74, 0x80DEB1FE, 0x9BDC06A7, 0xC19BF174,
    0xE49B69C1, 0xEFBE4786, 0x0FC19DC6, 0x240CA1CC, 0x2DE92C6F, 0x4A7484AA, 0x5CB0A9DC, 0x76F988DA,
    0x983E5152, 0xA831C66D, 0xB00327C8, 0xBF597FC7, 0xC6E00BF3, 0xD5A79147, 0x06CA6351, 0x14292967,
    0x27B70A85, 0x2E1B2138, 0x4D2C6DFC, 0x53380D13, 0x650A7354, 0x766A0ABB, 0x81C2C92E, 0x92722C85,
    0xA2BFE8A1, 0xA81A664B, 0xC24B8B70, 0xC76C51A3, 0xD192E819, 0xD6990624, 0xF40E3585, 0x106AA070,
    0x19A4C116, 0x1E376C08, 0x2748774C, 0x34B0BCB5, 0x391C0CB3, 0x4ED8AA4A, 0x5B9CCA4F, 0x682E6FF3,
    0x748F82EE, 0x78A5636F, 0x84C87814, 0x8CC70208, 0x90BEFFFA, 0xA4506CEB, 0xBEF9A3F7, 0xC67178F2,
)
# fmt: on


def sha256(data: bytes) -> bytes:
    """The 32-byte digest."""
    padded = bytearray(data)
    padded.append(0x80)
    padded += bytes(-(len(padded) + 8) % BLOCK_BYTES)
    padded += (8 * len(data)).to_bytes(8, "big")
    state = list(INITIAL)
    for start in range(0, len(padded), BLOCK_BYTES):
        _compress(state, _schedule(padded, start))
    digest = bytearray()
    for word in state:
        digest += word.to_bytes(4, "big")
    return bytes(digest)


def _schedule(padded: bytearray, start: int) -> list[int]:
    words = [int.from_bytes(padded[at : at + 4], "big") for at in range(start, start + BLOCK_BYTES, 4)]
    while len(words) < len(ROUND_CONSTANTS):
        early, late = words[-15], words[-2]
        first = _rotated(early, 7) ^ _rotated(early, 18) ^ early >> 3
        second = _rotated(late, 17) ^ _rotated(late, 19) ^ late >> 10
        words.append((words[-16] + first + words[-7] + second) & WORD)
    return words


def _compress(state: list[int], words: list[int]) -> None:
    a, b, c, d, e, f, g, h = state
    for index, word in enumerate(words):
        choice, majority = e & f ^ ~e & g, a & b ^ a & c ^ b & c
        first = h + (_rotated(e, 6) ^ _rotated(e, 11) ^ _rotated(e, 25)) + choice + ROUND_CONSTANTS[index] + word
        second = (_rotated(a, 2) ^ _rotated(a, 13) ^ _rotated(a, 22)) + majority
        a, b, c, d, e, f, g, h = (first + second) & WORD, a, b, c, (d + first) & WORD, e, f, g
    for index, word in enumerate([a, b, c, d, e, f, g, h]):
        state[index] = (state[index] + word) & WORD


def _rotated(word: int, bits: int) -> int:
    return word >> bits | word << (32 - bits) & WORD
