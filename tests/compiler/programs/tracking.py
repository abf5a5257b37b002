from typing import Dict, List, Tuple

SIZE = 6
Belief = Dict[Tuple[int, int], float]


def normalize(belief: Belief) -> None:
    total = sum(belief.values())
    for cell in list(belief):
        if belief[cell] == 0:
            del belief[cell]
        else:
            belief[cell] /= total


class Tracker(object):
    """A hidden Markov model of where an opponent is."""

    noise: Dict[int, float] = {-1: 0.25, 0: 0.5, 1: 0.25}

    def __init__(self):
        self.reset()

    def reset(self):
        self.belief = {(x, y): 1 / SIZE**2 for x in range(SIZE) for y in range(SIZE)}
        self.guesses: List[Tuple[int, int]] = list()

    def elapse(self):
        moved = dict()
        for (x, y), p in self.belief.items():
            options = [(x, y)] + [(x + d, y) for d in [-1, 1]] + [(x, y + d) for d in [-1, 1]]
            options = list(filter(lambda c: min(c) >= 0 and max(c) < SIZE, options))
            for cell in options:
                moved.setdefault(cell, 0)
                moved[cell] += p / len(options)
        self.belief = moved

    def observe(self, me: Tuple[int, int], reading: int):
        for cell in self.belief.keys():
            distance = abs(cell[0] - me[0]) + abs(cell[1] - me[1])
            self.belief[cell] *= self.noise.get(reading - distance, 0)
        if not any(self.belief.values()):
            self.reset()
        normalize(self.belief)
        self.guesses += [max(self.belief, key=self.belief.get)]


def main() -> None:
    tracker = Tracker()
    for me, reading in (((0, 0), 7), ((5, 0), 5), ((0, 5), 4), ((0, 0), 30), ((5, 5), 2)):
        tracker.elapse()
        tracker.observe(me, reading)
        top = sorted(tracker.belief.items(), key=lambda kv: kv[1], reverse=True)[:2]
        print(", ".join(f"{cell}: {p:.3f}" for cell, p in top), "|", str(len(tracker.belief)).rjust(2))
    print(tracker.guesses)
