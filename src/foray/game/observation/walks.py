"""Shortest walks over a team's planes, with every first move that begins one.

A *walk* is one number: its length times STEP, plus a bit for each of the moves 0 to 3 that it can start with.
"""

from foray.game.observation.planes import Plane

STEP = 16
FIRST_MOVES = STEP - 1
NO_WALK = 1 << 40
WALL = -1
RIM = 2


class Floor:
    """Numbers the tiles row by row as *spots*, inside a rim of wall that is RIM tiles thick."""

    def __init__(self, width: int, height: int) -> None:
        self.width = width
        self.height = height
        self.stride = width + RIM
        self.unsearched = [WALL] * (self.spot(width + RIM, height + RIM - 1))
        self.is_home = bytearray(len(self.unsearched))

    def spot(self, x: int, y: int) -> int:
        return (y + RIM) * self.stride + x + RIM

    def read(self, planes: memoryview) -> None:
        width, unsearched, is_home = self.width, self.unsearched, self.is_home
        walls, home = Plane.WALLS * width * self.height, Plane.HOME * width * self.height
        for y in range(self.height):
            first, row = self.spot(0, y), y * width
            for x in range(width):
                unsearched[first + x] = WALL if planes[walls + row + x] else NO_WALK
                is_home[first + x] = planes[home + row + x]

    def beside(self, spot: int) -> tuple[int, int, int, int]:
        """The spots that the moves 0 to 3 lead to."""
        return spot - self.stride, spot + self.stride, spot + 1, spot - 1


class Walks:
    """The outcome of one search, which the next overwrites."""

    def __init__(self, floor: Floor) -> None:
        self._floor = floor
        self.to = floor.unsearched.copy()
        """The walk to each spot, NO_WALK or WALL."""
        self.reached = [0] * len(self.to)
        self.count = 0
        """How many of `reached` the search came to."""

    def search(self, starts: list[int], most_steps: int, enemies: "Walks | None" = None, safe_steps: int = 0) -> None:
        """Walk outward. Past `safe_steps`, keep off the tiles of the other half that `enemies` get to as soon."""
        floor, to, reached = self._floor, self.to, self.reached
        to[:] = floor.unsearched
        count = done = 0
        for start in starts:
            if to[start] != 0:
                to[start], reached[count] = 0, start
                count += 1
        while done < count and to[reached[done]] < most_steps * STEP:
            spot = reached[done]
            done += 1
            walk = to[spot]
            length, move = (walk + STEP) & ~FIRST_MOVES, 1
            for neighbour in floor.beside(spot):
                known = to[neighbour]
                if known >= length:
                    further = walk + STEP if walk else STEP + move
                    if known != NO_WALK:
                        to[neighbour] = known | further
                    elif (
                        enemies is None
                        or enemies.to[neighbour] >= length + STEP
                        or floor.is_home[neighbour]
                        or length <= safe_steps * STEP
                    ):
                        to[neighbour], reached[count] = further, neighbour
                        count += 1
                move <<= 1
        self.count = count

    def nearest(self, goals: list[int]) -> int:
        """The walk to the nearest goal. If several are as near, it has the first moves of them all."""
        best = NO_WALK
        for goal in goals:
            walk = self.to[goal]
            if walk // STEP == best // STEP:
                best |= walk
            elif WALL < walk < best:
                best = walk
        return best
