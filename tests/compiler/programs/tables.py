from collections import defaultdict
from dataclasses import dataclass
from enum import Enum


class Side(Enum):
    LEFT = "l"
    RIGHT = "r"


@dataclass(frozen=True)
class Spot:
    x: int
    tags: tuple[str, ...] = ()


def dicts() -> None:
    ages = {"b": 2, "a": 1, "c": 3}
    ages["d"] = 4
    ages["b"] += 10
    del ages["a"]
    ages["a"] = 0
    print(ages, len(ages), "a" in ages, ages.get("z"), ages.get("z", -1), ages.pop("c"), ages.pop("c", None))
    print(ages.setdefault("e", 5), ages.setdefault("e", 6), ages.popitem(), ages.keys(), ages.values(), ages.items())
    ages.update({"x": 1})
    ages.update([("y", 2)])
    ages.update(z=3)
    ages |= {"b": 7}
    copy = ages.copy()
    print(ages | {"q": 1}, {**ages, "b": 0}, copy == ages, list(reversed(ages)), list(reversed(ages.items())))
    print(dict(zip("ab", [1, 2], strict=True)), dict(ages), dict.fromkeys("ab", 0), dict.fromkeys([1]), dict(a=1, b=2))
    print(("b", 7) in ages.items(), 7 in ages.values(), len(ages.keys()), max(ages, key=ages.get))
    print(min(ages, key=ages.__getitem__), list(filter(ages.__contains__, "abz")))
    print(sorted(ages.keys() & {"b", "n"}), sorted(ages.keys() | {"n"}), sorted(ages.keys() - copy.keys()))
    print(sorted({"b", "n"} - ages.keys()), ages.keys() == copy.keys(), ages.keys() >= {"b"}, {1: 2} == {1: 2.0})
    print(
        sorted(ages.items() & {("b", 7)}), {"b"} < ages.keys(), set(ages) == ages.keys(), ages.items() == copy.items()
    )
    print(dict(tuple(pair.split("=")) for pair in ["a=1", "b=2"]))
    view = copy.keys()
    copy.clear()
    print(copy, list(view), bool(copy), {value: key for key, value in ages.items()})
    churn = {}
    for n in range(3000):
        churn[n * 37 % 101] = n
        churn.pop(n * 11 % 101, 0)
        if n % 50 == 49 and churn:
            churn.popitem()
    print(churn, list(reversed(churn.values())), list(reversed(copy)))


def keys() -> None:
    print({(1, 2): "a"}[1, 2], {Side.LEFT: 1}, {Spot(1, ("a",)): 2}[Spot(1, ("a",))], {None: 1, 2: 3}[None])
    print({frozenset([1, 2]): 3}[frozenset([2, 1])], {1.5: 1}[1.5], 1.0 in {1: 2}, True in {1}, {"a": 1}.get(1))
    nested: dict[str, dict[int, list[tuple[int, str]]]] = {}
    nested.setdefault("a", {}).setdefault(1, []).append((2, "b"))
    print(nested)


def defaults() -> None:
    counts, groups, members = defaultdict(int), defaultdict(list), defaultdict(set)
    table: defaultdict[str, defaultdict[int, float]] = defaultdict(lambda: defaultdict(float))
    for word in ["ant", "bee", "ape", "ant"]:
        counts[word] += 1
        groups[word[0]].append(word)
        members[len(word)].add(word)
        table[word][1] += 0.5
    print(dict(counts), dict(groups), sorted(members[3]), table["ant"][1], counts.get("x"), counts["y"], len(counts))


def sets() -> None:
    odd, low = {1, 3, 5, 7}, set(range(4))
    print(sorted(odd | low), sorted(odd & low), sorted(odd - low), sorted(odd ^ low), len(odd), 3 in odd)
    print(sorted(odd.union([9], (11,))), sorted(odd.intersection([1, 3], [3])), sorted(odd.difference([1], [3])))
    print(sorted(odd.symmetric_difference([1, 2, 2])), odd.issubset(range(9)), odd.issuperset([1]), odd.isdisjoint(low))
    print(odd == low, odd <= odd, odd < odd, odd > {1}, odd >= low, odd == frozenset(odd), {*odd, 2} != odd)
    work = odd.copy()
    work.add(9)
    work.discard(2)
    work.remove(1)
    work.update([2], [4])
    work.intersection_update(range(9))
    work.difference_update([3])
    work.symmetric_difference_update([4, 6])
    alias = work
    work |= {10}
    work &= {2, 5, 6, 10}
    work -= {2}
    work ^= {5, 1}
    print(
        sorted(alias),
        sum(work),
        min(work),
        max(work),
        any(x > 9 for x in work),
        all(work),
        sorted({x % 2 for x in work}),
    )
    work.clear()
    frozen = before = frozenset("abc")
    frozen |= {"d"}
    print(bool(work), sorted(frozen), sorted(before), len({frozen, before, frozenset("cba")}), sorted(frozen & {"a"}))


def main() -> None:
    dicts()
    keys()
    defaults()
    sets()
