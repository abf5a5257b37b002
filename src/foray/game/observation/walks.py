"""Shortest walks over a team's planes, with every first move that begins one.

A *walk* is one number: its length times STEP, plus a bit for each of the moves 0 to 3 that it can start with.
"""

from foray.game.observation.planes import Plane
from foray.typed import in_range, inline, seldom_called, unchecked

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
        self.open_places: list[int] = []
        """Where the tiles that are not wall lie in a plane."""
        self.maze_number = 0
        """It goes up whenever the walls change."""
        self._last_read = b""

    @unchecked
    def spot(self, x: int, y: int) -> int:
        return (y + RIM) * self.stride + x + RIM

    def follow(self, planes: memoryview) -> bool:
        """Take the walls and the halves from a team's planes, and say whether they have changed."""
        board = planes[: (Plane.HOME + 1) * self.width * self.height]
        if board == self._last_read:
            return False
        self._last_read = bytes(board)
        self.maze_number += 1
        self._read(planes)
        return True

    @seldom_called
    @unchecked
    def _read(self, planes: memoryview) -> None:
        width, unsearched, is_home = self.width, self.unsearched, self.is_home
        walls, home = Plane.WALLS * width * self.height, Plane.HOME * width * self.height
        self.open_places = [place for place in range(width * self.height) if not planes[walls + place]]
        for y in range(self.height):
            first, row = self.spot(0, y), y * width
            for x in range(width):
                unsearched[first + x] = WALL if planes[walls + row + x] else NO_WALK
                is_home[first + x] = planes[home + row + x]

    @unchecked
    def beside(self, spot: int) -> tuple[int, int, int, int]:
        """The spots that the moves 0 to 3 lead to."""
        return spot - self.stride, spot + self.stride, spot + 1, spot - 1


class Walks:
    """The outcome of one search, which the next overwrites."""

    def __init__(self, floor: Floor) -> None:
        self._floor = floor
        self._maze_number = floor.maze_number
        self.to = floor.unsearched.copy()
        """The walk to each spot, NO_WALK or WALL."""
        self.reached = [0] * len(self.to)
        self.count = 0
        """How many of `reached` the search came to."""

    @in_range
    @unchecked
    def search(self, starts: list[int], most_steps: int, enemies: "Walks | None" = None, safe_steps: int = 0) -> None:
        """Walk outward. Past `safe_steps`, keep off the tiles of the other half that `enemies` get to as soon."""
        to, reached, stride = self.to, self.reached, self._floor.stride
        self._clear()
        count, done = self._start_from(starts), 0
        # No spot is reached twice, and the rim keeps every neighbour inside the lists.
        while done < count:
            spot = reached[done]
            done += 1
            walk = to[spot]
            if walk >= most_steps * STEP:
                break
            if enemies is None and walk:
                # The usual case has a branch of its own, which is left with fewer tests.
                count = _step(to, reached, count, spot - stride, walk + STEP)
                count = _step(to, reached, count, spot + stride, walk + STEP)
                count = _step(to, reached, count, spot + 1, walk + STEP)
                count = _step(to, reached, count, spot - 1, walk + STEP)
                continue
            longest, move = walk | FIRST_MOVES, 1
            for neighbour in self._floor.beside(spot):
                if to[neighbour] > longest and (
                    enemies is None
                    or enemies.to[neighbour] > longest + STEP
                    or self._floor.is_home[neighbour]
                    or walk < safe_steps * STEP
                ):
                    count = _step(to, reached, count, neighbour, walk + STEP if walk else STEP + move)
                move <<= 1
        self.count = count

    @unchecked
    def _start_from(self, starts: list[int]) -> int:
        count = 0
        for start in starts:
            if self.to[start] == NO_WALK:
                self.to[start], self.reached[count] = 0, start
                count += 1
        return count

    @in_range
    @unchecked
    def _clear(self) -> None:
        """Forget the last search. Unless the maze has changed, only the spots that it reached need that."""
        if self._maze_number != self._floor.maze_number:
            self._maze_number = self._floor.maze_number
            self.to[:] = self._floor.unsearched
        else:
            to, reached = self.to, self.reached
            for found in range(self.count):
                to[reached[found]] = NO_WALK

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


@inline
@in_range
@unchecked
def _step(to: list[int], reached: list[int], count: int, spot: int, walk: int) -> int:
    """Offer a spot a walk, and return how many spots have been reached."""
    known = to[spot]
    if known < walk & ~FIRST_MOVES:
        return count
    if known != NO_WALK:
        to[spot] = known | walk
        return count
    to[spot] = walk
    reached[count] = spot
    return count + 1
