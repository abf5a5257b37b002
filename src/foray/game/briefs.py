"""A *brief* is a world as bare numbers. It leaves out the board, the seeds and the jelly, which are as they last were.

Reading JSON is most of a simple bot's work, so a module may ask for briefs. docs/formats.md has their layout.
"""

from foray.game.basics import ANTS_PER_TEAM, Role, Tally, Team
from foray.game.world import World
from foray.game.world_parts import Agent, Enemy, LargeSeed, SeedsRemaining
from foray.typed import note, unchecked
from foray.typed.foreign import address_of, load_word, store_word
from foray.typed.json import decode, encode_into

WORD = 8
ROW = 8 * WORD
"""A brief is rows of eight words: a heading, then one for each ant, and then one for each large seed."""
ENEMIES_AT = (1 + ANTS_PER_TEAM) * ROW
LARGE_SEEDS_AT = ENEMIES_AT + ANTS_PER_TEAM * ROW


class Briefer:
    """Writes one side's worlds, in order. If the side `takes_briefs`, each is a brief where it can be."""

    def __init__(self, takes_briefs: bool) -> None:
        self._takes_briefs = takes_briefs
        self._whole: World | None = None
        self._json = bytearray()
        self._brief = bytearray()

    def text_of(self, world: World) -> bytearray:
        """The world's lists must never change. The text is valid until the next call."""
        whole = self._whole
        if whole is not None and world.fog is None and _has_same_fixtures(world, whole):
            self._write_brief(world)
            return self._brief
        if self._takes_briefs:
            self._whole = world
        note(world.seeds, "same once written")
        note(world.large_seeds, "same once written")
        note(world.jelly, "same once written")
        self._json.clear()
        encode_into(world, self._json)
        return self._json

    def text_for(self, json: bytes) -> bytearray:
        """As `text_of`, for a world that is JSON already."""
        world = decode(json, World) if self._takes_briefs else None
        return bytearray(json) if world is None else self.text_of(world)

    @unchecked
    def _write_brief(self, world: World) -> None:
        size = (1 + len(world.my_agents) + len(world.enemies) + len(world.large_seeds)) * ROW
        if len(self._brief) != size:
            self._brief = bytearray(size)
        at, score, left = address_of(self._brief), world.score, world.seeds_remaining
        at = _put(at, (0, world.tick, world.timestep_ms, score.red, score.blue, left.red_half, left.blue_half, 0))
        for agent in world.my_agents:
            at = _put_ant(at, agent, agent.can_move_this_tick)
        for enemy in world.enemies:
            at = _put_ant(at, enemy, False)
        for seed in world.large_seeds:
            is_blue = int(seed.half is Team.BLUE)
            at = _put(at, (seed.x, seed.y, seed.home_x, seed.home_y, is_blue, seed.value, seed.ticks_to_drift, 0))


def _has_same_fixtures(world: World, whole: World) -> bool:
    return (
        world.team is whole.team
        and (world.board is whole.board or world.board == whole.board)
        and (world.seeds is whole.seeds or world.seeds == whole.seeds)
        and (world.jelly is whole.jelly or world.jelly == whole.jelly)
    )


def _put_ant(at: int, ant: Agent | Enemy, can_move: bool) -> int:
    role = int(ant.role is Role.RAIDER)
    return _put(at, (ant.x, ant.y, role, ant.carrying, ant.carrying_large, ant.load, ant.immune_ticks, int(can_move)))


@unchecked
def _put(at: int, row: tuple[int, int, int, int, int, int, int, int]) -> int:
    for word in row:
        store_word(at, word)
        at += WORD
    return at


def is_brief(text: memoryview) -> bool:
    return len(text) >= LARGE_SEEDS_AT and text[0] == 0


def moment_of(brief: memoryview) -> tuple[int, int]:
    """The tick and the timestep."""
    return _word(address_of(brief), 1), _word(address_of(brief), 2)


@unchecked
def read_brief(text: memoryview, whole: World) -> World:
    """The world that a brief stands for. It shares the lists that it takes from the last whole one."""
    at = address_of(text)
    mine, theirs = at + ROW, at + ENEMIES_AT
    return World(
        *moment_of(text),
        whole.team,
        whole.board,
        Tally(_word(at, 3), _word(at, 4)),
        SeedsRemaining(_word(at, 5), _word(at, 6)),
        [Agent(ant, *_ant_fields(mine + ant * ROW), _word(mine + ant * ROW, 7) != 0) for ant in range(ANTS_PER_TEAM)],
        [Enemy(ant, *_ant_fields(theirs + ant * ROW)) for ant in range(ANTS_PER_TEAM)],
        whole.seeds,
        [_large_seed(row) for row in range(at + LARGE_SEEDS_AT, at + len(text), ROW)],
        whole.jelly,
    )


@unchecked
def _word(row: int, place: int) -> int:
    return load_word(row + place * WORD)


def _ant_fields(row: int) -> tuple[int, int, Role, int, int, int, int]:
    role = Role.RAIDER if _word(row, 2) else Role.SOLDIER
    return _word(row, 0), _word(row, 1), role, _word(row, 3), _word(row, 4), _word(row, 5), _word(row, 6)


def _large_seed(row: int) -> LargeSeed:
    half = Team.BLUE if _word(row, 4) else Team.RED
    return LargeSeed(_word(row, 0), _word(row, 1), _word(row, 2), _word(row, 3), half, _word(row, 5), _word(row, 6))
