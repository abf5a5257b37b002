import string
from dataclasses import dataclass


@dataclass
class Ant:
    name: str
    load: int


class Money:
    def __format__(self, spec):
        return "$" + spec

    def __str__(self):
        return "money"


def percent():
    for flags in ("", "-", "0", "+", " ", "#", "#0", "-0+"):
        for size in ("", "7", ".3", "9.2", ".0"):
            start = "%" + flags + size
            print(*[(start + kind) % number for kind in "dxXofeEgGsr" for number in (0, -42, 255)], sep="|")
            print(*[(start + kind) % real for kind in "feG" for real in (-0.0, 1e-5, 2.5, 1e22, float("inf"))], sep="|")
    print("%s and %r, %5.1f%% %c%c %i %a" % (Ant("a", 1), "b", 99.55, 65, "z", 3.9, "é"), "%s" % [1, 2], "%s" % Money())
    print("%(name)s has %(load)03d" % {"name": "x", "load": 4}, "%*d|%-*.*f|" % (4, 1, 7, 2, 0.5), "%s" % ((1, 2),))
    print("%s %s" % tuple(range(2)), "no fields" % (), "%d" % True, "%s" % None)


def braces():
    ant = Ant("a", 3)
    print(
        "{} {} {{}} {!r:>6}".format(1, 2.5, "x"), "{1}{0}{1}".format("a", "b"), "{n:{w}.{p}f}".format(n=1 / 3, w=8, p=2)
    )
    print("{0.name} {0.load:02} {1[0]} {table[key]}".format(ant, [5], table={"key": None}), "{:EUR}".format(Money()))
    for template in ("{} {:>5} {name}", "{1!r} {0:{1}} {{{name:.1f}}}", "{name!s:^9}"):
        print(template.format(7, 4, name=0.25))
    print("{} {}".format(*["a", "b"]), "{a}-{b}".format(**{"a": 1, "b": 2}), "{x}".format_map({"x": ant}))
    print(list(map("{:03b}".format, range(3))), format(65, "c"), format(1234, "n"), format(2.0, "#.0f"))
    print(format(-0.001, "z.1f"), format(100.0, "#.5g"), format(1e20, "#g"), f"{'é'!a}", ascii(["α", "🐜"]))


def methods():
    for text in ("", "Two Words", "not Title", "_name1", "1st", "a\tbc\td\n\te"):
        print(text.istitle(), text.isidentifier(), text.isprintable(), text.casefold(), repr(text.expandtabs(4)))
    for text in ("ñandú Été", "привет МИР", "αβ→Ω", "かな€"):
        print(text.upper(), text.swapcase(), text.title(), text.isalpha(), text.islower(), repr(text))
    print("banana!".translate(str.maketrans("an", "AN", "!")), "abc".translate(str.maketrans({"a": "xy", "b": None})))
    print("abc".translate({97: 66}), string.capwords(" two  words"), repr(string.printable), string.hexdigits)
    print(
        bytes("añb", "utf-8"), str(b"ab", "ascii"), b" a B ".strip().upper(), b"a b".split(), b"ab".hex(":"), ord(b"a")
    )
    print(int("0x1f", 0), int("-0b11", 0), int("00", 0), int(b"12"), pow(3, -1, 7), pow(2**61, 2**40, 2**61 - 1))
    print(pow(5, 3, -7), pow(2, -1), (5).numerator, b"a".ljust(3, b"."), b"a".rjust(2))


def main():
    percent()
    braces()
    methods()
