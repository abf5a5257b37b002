import math

WIDTH, HEIGHT = 9, 5
SHADES = " .:-=+*#"


class InfluenceMap:
    DECAY = 0.35

    def __init__(self, width: int, height: int):
        self.cells = [[0] * width for _ in range(height)]

    def __getitem__(self, pos: tuple[int, int]) -> float:
        return self.cells[pos[1]][pos[0]]

    def __setitem__(self, pos: tuple[int, int], value: float):
        self.cells[pos[1]][pos[0]] = value

    def stamp(self, x0: int, y0: int, strength: float = 1):
        for y in range(HEIGHT):
            for x in range(WIDTH):
                self[x, y] += strength * math.exp(-self.DECAY * math.hypot(x - x0, y - y0))

    def blur(self):
        def around(x: int, y: int) -> list[float]:
            return [
                self[x + dx, y + dy]
                for dx in (-1, 0, 1)
                for dy in (-1, 0, 1)
                if (dx or dy) and x + dx in range(WIDTH) and y + dy in range(HEIGHT)
            ]

        self.cells = [[sum(v := around(x, y)) / len(v) for x in range(WIDTH)] for y in range(HEIGHT)]

    def __str__(self) -> str:
        lo, hi = min(map(min, self.cells)), max(max(row) for row in self.cells)
        lines = []
        for row in self.cells:
            line = ""
            for value in row:
                line += SHADES[min(int((value - lo) / (hi - lo) * len(SHADES)), len(SHADES) - 1)]
            lines.append(line)
        return "\n".join(lines)


def softmax(scores: list[float]) -> list[float]:
    top = max(scores)
    weights = [math.exp(s - top) for s in scores]
    return [w / sum(weights) for w in weights]


def main():
    field = InfluenceMap(WIDTH, HEIGHT)
    for x, y, strength in [(1, 1, 2), (7, 3, -1.5), (4, 0, 0.5)]:
        field.stamp(x, y, strength)
    field.blur()
    print(field)
    value, safest = max((field[x, y], (x, y)) for x in range(WIDTH) for y in range(HEIGHT))
    print(f"{safest} {value:.4f}", [round(p, 4) for p in softmax(field.cells[2])], len(sum(field.cells, [])))
