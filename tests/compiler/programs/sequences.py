import heapq
from collections import deque


def lists() -> None:
    xs = [3, 1, 4, 1, 5]
    xs.append(9)
    xs.extend(range(2))
    xs.extend(xs)
    xs.insert(-100, 7)
    xs.insert(100, 8)
    xs.insert(-2, 6)
    xs.remove(1)
    print(xs.pop(), xs.pop(0), xs.pop(-3), xs.index(1), xs.index(1, 4), xs.index(5, -9, 99), xs.count(1), xs)
    ys = xs.copy()
    ys.reverse()
    xs.sort()
    print(xs, ys, xs == ys, xs != ys, xs < ys, xs >= ys, xs + [1], [0] * 3, 2 * [1, 2], [1] * -1, 4 in xs, 2 not in xs)
    xs += (1, 2)
    xs *= 2
    del xs[0], xs[-1]
    print(xs, len(xs), bool(xs), [*ys, 0, *"ab".encode()], list(reversed(xs)), [1, 2] < [1, 2, 0], [1] == [1.0])
    xs.clear()
    print(xs, bool(xs), [1] + [2.5] == [1, 2.5], [None, 1], [[], [1]], [(1, None), (None, "a")])


def slices() -> None:
    bounds = [None, -9, -2, 0, 1, 4, 9]
    for start in bounds:
        for stop in bounds:
            for step in [None, 1, 2, -1, -3]:
                xs, ys, zs = list(range(6)), list(range(6)), list(range(6))
                part = xs[start:stop:step]
                del ys[start:stop:step]
                zs[start:stop:step] = [-x for x in part] if step not in (None, 1) else [7, 8]
                print(part, ys, zs, "abcdef"[start:stop:step], tuple(xs)[start:stop:step], range(6)[start:stop:step])


def tuples() -> None:
    pair, mixed, many = (1, 2), (1, "a", 2.5), tuple([3, 1, 2])
    print(pair, mixed, many, (), (1,), tuple([1]), mixed[-1], mixed[1:], pair + mixed, pair * 2, many + pair, many * 2)
    print(pair < (1, 3), pair <= pair, pair > (1,), many > pair, many == (3, 1, 2), (1, "b") > (1, "a"), pair != (1, 2))
    print(len(mixed), "a" in mixed, 5 in many, pair.index(2), many.count(1), max(pair), sum(many), sorted(many))
    for index in range(-2, 2):
        print(pair[index], many[index])
    first, *middle, last = range(5)
    (a, b), c = pair, "c"
    [d, e] = "de"
    head, *_ = mixed[:1] + pair
    print(first, middle, last, a, b, c, d, e, head, (*pair, *many), tuple(x * x for x in pair), tuple(reversed(pair)))
    path: tuple[int, ...] = ()
    for step in range(3):
        path += (step,)
    print(path, {path: 1}[(0, 1, 2)], (0, 1, 2) in {path})


def ranges() -> None:
    for r in [range(0), range(5), range(2, 9, 3), range(9, 2, -2), range(3, 3, -1), range(2**63 - 3, 2**63 - 1, 5)]:
        print(r, list(r), len(r), 5 in r, list(reversed(r)), bool(r), r == range(5), r.start, r.stop, r.step)
    print(range(10)[-1], 2.0 in range(3), range(2, 9, 3).index(5), range(4).count(2))


def deques() -> None:
    queue = deque([1, 2, 3])
    queue.append(4)
    queue.appendleft(0)
    queue.extend([5, 6])
    queue.extendleft([-1, -2])
    print(queue.pop(), queue.popleft(), queue, len(queue), queue[0], queue[-1], 3 in queue, queue.maxlen)
    for steps in [1, -3, 20, 0]:
        queue.rotate(steps)
        print(queue)
    queue.reverse()
    queue.insert(2, 9)
    queue.remove(3)
    queue[1] = 8
    del queue[-2]
    other = queue.copy()
    other += [1]
    print(queue, queue.index(9), queue.count(8), queue + other, queue * 2, queue == other, queue < other)
    other *= 2
    queue.clear()
    print(other, list(reversed(other)), bool(queue), queue, sorted(other))
    recent: deque[str] = deque(maxlen=3)
    for letter in "abcde":
        recent.append(letter)
    recent.appendleft("z")
    print(recent, recent.maxlen, deque(range(9), 2), deque([1], maxlen=0))
    for number in range(500):
        add = queue.append
        add(number)
        queue.appendleft(-number)
        if number % 4 == 0:
            queue.popleft()
    print(sum(queue), queue[100])


def heaps() -> None:
    heap = [(n * 7 % 10, str(n)) for n in range(15)]
    heapq.heapify(heap)
    heapq.heappush(heap, (3, "x"))
    print(heap, heapq.heappushpop(heap, (5, "y")), heapq.heapreplace(heap, (0, "z")))
    print(heapq.nsmallest(3, heap), heapq.nlargest(4, heap, key=lambda entry: entry[0]), heapq.nsmallest(-1, heap))
    print([heapq.heappop(heap) for _ in range(len(heap))])


def main() -> None:
    lists()
    slices()
    tuples()
    ranges()
    deques()
    heaps()
