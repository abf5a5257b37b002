TEXTS = [
    "",
    "a",
    "abcabc",
    "  two  words \t",
    "Hello, World",
    "A1",
    "42",
    "-7",
    "a,b,,c",
    "one\r\ntwo\n\nthree\n",
    "aaa",
]


def strings() -> None:
    for s in TEXTS:
        print([s, s.upper(), s.lower(), s.title(), s.capitalize(), s.swapcase(), s[::-1], s[1:-1], s * 2, 2 * s])
        print(s.isalpha(), s.isdigit(), s.isalnum(), s.isspace(), s.isupper(), s.islower(), s.isascii(), len(s))
        print(s.isdecimal(), s.isnumeric(), [s.strip(), s.lstrip(), s.rstrip(), s.strip("ac "), s.zfill(5)])
        print(s.split(), s.split(None, 1), s.rsplit(maxsplit=1), s.splitlines(), s.splitlines(True), list(s))
        print([s.center(7), s.center(8, "*"), s.ljust(4), s.rjust(4, "."), "-".join(s), s.join(["<", ">"])])
        for part in ["", "a", "aa", "bc", ",", "abcabcd"]:
            print(part in s, s.find(part), s.rfind(part), s.find(part, 2), s.find(part, -3, -1), s.count(part))
            print(s.startswith(part), s.endswith(part), s.startswith((part, "H"), 1), s < part, s >= part, s == part)
            print([s.replace(part, "_"), s.replace(part, "", 1), s.removeprefix(part), s.removesuffix(part)])
            if part:
                print(s.split(part), s.split(part, 1), s.rsplit(part, 1), s.partition(part), s.rpartition(part))
    print("abc".index("c"), "abca".rindex("a"), ord("é"), chr(0x1F41C), "abc"[-1], str(), str(1.5), max("ant"))
    print(["it's", 'say "hi"', "'\"", "\\", "\0\x7f\x80\xa0\xad", "é→█🐜"], "é\u2003x".split(), repr("a"))


def buffers() -> None:
    data = "añ🐜".encode()
    print(data, data.decode(), data.hex(), bytes.fromhex("00ff 7F"), list(data), data[0], data[1:3], len(data))
    print(bytes(2), bytes([39, 10]), b"a" + b"b", b"ab" * 2, b"a" < b"b", b"bc" in b"abc", 97 in b"abc", b"" in b"")
    print(b", ".join([b"a", b"b"]), b"a,b".split(b","), b"abc".startswith(b"ab"), b"abca".count(97), {b"k": 1}[b"k"])
    print(b"abc".replace(b"b", b"--"), b"abc".find(b"c"), "abc".encode("ascii"), b"abc".decode("UTF-8"))
    cells = bytearray(3)
    cells[1] = 200
    cells.append(65)
    cells.extend(b"xy")
    cells += b"z"
    cells.insert(0, 1)
    cells[2:4] = b"q"
    del cells[0]
    print(cells.pop(), cells, bytes(cells), cells == bytes(cells), cells.index(65), b"xy" in cells, sum(cells))
    cells.reverse()
    cells.remove(65)
    print(cells, cells.copy(), cells[::2], cells * 2, cells + b"!", cells.decode(), bytearray.fromhex("41"))


def main() -> None:
    strings()
    buffers()
