import heapq
from dataclasses import dataclass, field, replace
from enum import Enum


class Step(Enum):
    UP = (0, -1)
    DOWN = (0, 1)
    LEFT = (-1, 0)
    RIGHT = (1, 0)

    def apply(self, pos: tuple[int, int]) -> tuple[int, int]:
        dx, dy = self.value
        return pos[0] + dx, pos[1] + dy


@dataclass
class Config:
    width: int = 8
    depth: int = 12
    discount: float = 0.9
    weights: dict[str, float] = field(default_factory=lambda: {"food": 10, "distance": -0.1})


@dataclass(frozen=True)
class State:
    pos: tuple[int, int]
    food: frozenset[tuple[int, int]]
    score: float = 0
    plan: tuple[Step, ...] = ()


def evaluate(state: State, config: Config) -> float:
    nearest = min((abs(x - state.pos[0]) + abs(y - state.pos[1]) for x, y in state.food), default=0)
    return state.score + config.weights["distance"] * nearest


def beam_search(start: State, config: Config = Config()) -> State:
    beam = [start]
    for depth in range(config.depth):
        candidates = {}
        for state in beam:
            for step in Step:
                pos = step.apply(state.pos)
                if not all(0 <= c < 6 for c in pos):
                    continue
                child = replace(state, pos=pos, plan=state.plan + (step,))
                if pos in state.food:
                    gain = config.weights["food"] * config.discount**depth
                    child = replace(child, food=state.food - {pos}, score=state.score + gain)
                key = child.pos, child.food
                if key not in candidates or candidates[key].score < child.score:
                    candidates[key] = child
        beam = heapq.nlargest(config.width, candidates.values(), key=lambda s: evaluate(s, config))
    return beam[0]


def main() -> None:
    start = State((0, 0), frozenset([(1, 3), (4, 4), (5, 0), (2, 2)]))
    for best in (beam_search(start), beam_search(start, Config(width=1))):
        print("".join(step.name[0] for step in best.plan), round(best.score, 3), sorted(best.food))
