import copy
import pprint
import queue
import struct
from array import array
from collections import Counter, OrderedDict, defaultdict, deque, namedtuple
from dataclasses import dataclass, field

Pair = namedtuple("Pair", "name items")


def counters():
    letters, other = Counter("mississippi"), Counter({"s": 9, "z": 1})
    print(letters, letters["q"], letters.most_common(2), letters.total(), "".join(letters.elements()), Counter())
    print(letters + other, letters - other, letters & other, letters | other, letters == Counter("ississippim"))
    letters.subtract("mm")
    letters.update(other)
    del letters["absent"]
    print(letters, +letters, -letters, other <= letters, Counter(a=2) == {"a": 2}, isinstance(letters, dict))
    letters -= other
    weights = Counter()
    weights[1, 2] += 0.5
    weights[3, 4] += 1
    print(letters, weights, dict(weights), sorted(weights.values()), letters.copy().keys())


def ordered():
    recent = OrderedDict((letter, index) for index, letter in enumerate("abcde"))
    recent.move_to_end("a")
    recent.move_to_end("d", last=False)
    print(recent.popitem(last=False), recent.popitem(), recent, recent.items(), list(reversed(recent)), OrderedDict())
    for turn in range(40):
        recent[str(turn % 7)] = turn
        if len(recent) > 4:
            recent.popitem(last=False)
    print(recent, recent == OrderedDict(reversed(recent.items())), recent == dict(reversed(recent.items())))
    groups, nested = defaultdict(list), defaultdict(lambda: defaultdict(int))
    groups["a"].append(1)
    nested[1][2] += 3
    print(groups, nested[1], groups == {"a": [1]}, groups.copy()["b"], list(OrderedDict.fromkeys("aba")))


class Link:
    def __init__(self, value):
        self.value = value
        self.following = None


@dataclass
class Board:
    rows: list
    seen: set = field(default_factory=set)
    notes: dict = field(default_factory=dict)


def copies():
    row = [1, 2]
    board = Board([row, row], {(8, 0), (0, 8)}, {"pair": Pair("p", deque([row]))})
    shallow, deep = copy.copy(board), copy.deepcopy(board)
    row.append(3)
    deep.rows[0].append(4)
    print(shallow, deep, shallow.rows is board.rows, copy.copy(row), copy.deepcopy((1, "a", None)))
    ring = Link(1)
    ring.following = Link(2.5)
    ring.following.following = ring
    ring.mark = "late"
    twin = copy.deepcopy(ring)
    print(
        twin is ring, twin.following.following is twin, twin.following.value, twin.mark, hasattr(twin.following, "mark")
    )


def drained(waiting):
    for item in (2, 3, 1):
        waiting.put(item)
    print(waiting.qsize(), waiting.full(), list(waiting.queue), [waiting.get() for _ in range(3)], waiting.empty())
    try:
        waiting.get_nowait()
    except queue.Empty as error:
        print(repr(error))


def packed():
    numbers, reals = array("h", [1, -2]) * 2, array("f", [0.1, 3])
    numbers[0] += 300
    numbers.append(True)
    reals.extend([1e-45, 1e39])
    print(
        numbers, numbers[1:3], numbers.tobytes(), numbers.itemsize, reals, array("d"), sum(reals[:2]), numbers.tolist()
    )
    try:
        numbers.append(2**15)
    except OverflowError:
        print("too large", array("B", b"ab"))
    for layout in ("<bHq?3sfd", ">bHq?3sfd", "bHq?3sfd"):
        data = struct.pack(layout, -1, 513, -(2**40), 7, b"abcd", -0.1, 2.5)
        print(data.hex(), struct.unpack(layout, data), struct.calcsize(layout))
    print(struct.unpack(">2I x c", bytes(range(10))), struct.unpack_from("<h", b"abcd", 2))


def main():
    counters()
    ordered()
    copies()
    pprint.pprint({"b": [(1,), None], "a": {2: Pair(1, 2), 1: ()}}, indent=2)
    drained(queue.Queue(3))
    drained(queue.LifoQueue())
    drained(queue.PriorityQueue())
    packed()
