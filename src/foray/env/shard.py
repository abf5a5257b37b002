"""The games that one thread steps. It is typed Python, and runs compiled."""

from foray.env.batons import Baton
from foray.env.canvas import Sheet
from foray.env.episodes import Course, Episodes, Ports
from foray.env.warming import warm
from foray.game.observer import Observer
from foray.game.outcome import Ending, Result
from foray.game.state import start
from foray.game.terms import Team
from foray.typed import wrapping_add
from foray.typed.json import encode

# Garbage is collected between calls, so a call pauses once it has made this much maze.
TILES_PER_CALL = 16_384
DONE = -1


class Shard:
    """The first shard has the other shards' batons, and `lead`s. Each of those has its own, and `follow`s.

    Both take the game to go on from, 0 at first, and return that of the next call or DONE.
    """

    def __init__(self, course: Course, count: int, sheet: Sheet, ports: Ports, batons: list[Baton]) -> None:
        opening = start(course.layout, course.rules, course.simulation)
        self.games = [Episodes(course, opening, sheet.later(index), ports.later(index)) for index in range(count)]
        self.batons = batons
        self.area = sheet.width * sheet.height
        self.tiles_made = 0

    def lead(self, first: int) -> int:
        """Take one step, together with the other shards."""
        if first == 0:
            for baton in self.batons:
                baton.hand_over()
        following = self._step(first)
        if following == DONE:
            self.wait_for_others()
        return following

    def follow(self, first: int) -> int:
        """Take the step that was handed over, and more for as long as they come quickly."""
        baton = self.batons[0]
        while (first := self._step(first)) == DONE:
            baton.hand_back()
            if not baton.comes_soon():
                break
            first = 0
        return first

    def wait_for_others(self) -> None:
        for baton in self.batons:
            baton.wait_until_idle()

    def reseed(self, seed: int) -> None:
        for index, game in enumerate(self.games):
            game.reseed(wrapping_add(seed, index))

    def abandon(self) -> None:
        """Have the next step restart every game."""
        for game in self.games:
            game.is_due = True

    def forfeit(self, index: int, team: Team) -> None:
        self.games[index].state.end(Ending.FORFEIT, team.other)

    def world(self, index: int, is_red: bool) -> bytes:
        game = self.games[index]
        return encode(Observer(game.state, seed=game.seed).world(Team.RED if is_red else Team.BLUE))

    def seed(self, index: int) -> int:
        return self.games[index].seed

    def log(self, index: int) -> bytes:
        return bytes(self.games[index].log)

    def result(self, index: int) -> Result | None:
        return self.games[index].state.result

    def _step(self, first: int) -> int:
        for index in range(first, len(self.games)):
            game = self.games[index]
            if not game.is_due:
                warm(self.games, index)
                game.step()
            elif self.tiles_made >= TILES_PER_CALL and index > first:
                self.tiles_made = 0
                return index
            else:
                game.restart()
                self.tiles_made += self.area
        return DONE
