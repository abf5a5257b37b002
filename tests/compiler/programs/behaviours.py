from collections.abc import Callable
from dataclasses import dataclass, field
from enum import Enum, auto
from typing import Literal


class Mode(Enum):
    FORAGE = auto()
    RETURN = auto()
    FLEE = auto()


@dataclass
class Ant:
    name: str
    role: Literal["raider", "guard"]
    x: int = 0
    load: int = 0
    mode: Mode = Mode.FORAGE
    trail: list[int] = field(default_factory=list)


@dataclass
class Rule:
    name: str
    applies: Callable[[Ant], bool]
    mode: Mode


def forage(ant: Ant):
    ant.x += 1
    ant.load += ant.x % 2


def go_home(ant: Ant):
    ant.x -= 1
    if ant.x <= 0:
        scores[ant.name] = scores.get(ant.name, 0) + ant.load
        ant.load = 0


def flee(ant: Ant):
    ant.x = max(ant.x - 2, 0)


def near(danger: int, reach: int = 1) -> Callable[[Ant], bool]:
    return lambda ant: ant.role != "guard" and abs(ant.x - danger) <= reach


scores = {}
HANDLERS = {Mode.FORAGE: forage, Mode.RETURN: go_home, Mode.FLEE: flee}
RULES = [Rule("danger", near(6), Mode.FLEE), Rule("full", lambda ant: ant.load >= 3, Mode.RETURN)]
FEATURES: list[tuple[str, Callable[[Ant], float], float]] = [
    ("x", lambda ant: ant.x, 0.5),
    ("load", lambda ant: ant.load, 2.0),
]


def stuck(ant: Ant) -> bool:
    return len(ant.trail) >= 4 and len(set(ant.trail[-4:])) <= 2


def main():
    ants = [Ant("ada", "raider"), Ant("bo", "guard", x=2)]
    for tick in range(25):
        for ant in ants:
            rule = next((rule for rule in RULES if rule.applies(ant)), None)
            ant.mode = rule.mode if rule else Mode.FORAGE
            HANDLERS[ant.mode](ant)
            ant.trail.append(ant.x)
            carrying = ant.load > 0 and ant.mode is Mode.RETURN
            if carrying or stuck(ant):
                print(tick, ant.name, ant.mode.name.lower(), rule.name if rule else "-", ant.load or "empty")
    print(scores, [sum(weight * feature(ant) for _, feature, weight in FEATURES) for ant in ants])
