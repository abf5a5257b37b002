"""What a channel's cfg settles: the maze and the tick cap."""

from dataclasses import dataclass

from foray.arcade.terms import SEED_BYTES
from foray.game.copying import copied
from foray.game.fairness import unfit_for_a_match
from foray.game.generator import MazeParameters, generate
from foray.game.rules import MAX_TICKS, Rules, Simulation
from foray.game.seeds import DEFAULT_SEED
from foray.game.state import State, start

DEFAULT_TICK_CAP = 3000
TICK_CAP_BYTES = 4
LAST_SEED = 0xFFFFFFFF
SEEDS_TRIED = 3
"""Each costs fuel. After this many sealed mazes in a row, the channel gets the canonical one."""


@dataclass(frozen=True)
class Terms:
    seed: int
    """Of a maze that is fit for a match."""
    tick_cap: int


_last_start: tuple[int, State | None] = (-1, None)


def terms_of(cfg: bytes) -> Terms | None:
    """A cfg is empty, or a channel seed and then, if wanted, a tick cap of up to four bytes. Both are little-endian."""
    if not cfg:
        return Terms(DEFAULT_SEED, DEFAULT_TICK_CAP)
    if not SEED_BYTES <= len(cfg) <= SEED_BYTES + TICK_CAP_BYTES:
        return None
    tick_cap = int.from_bytes(cfg[SEED_BYTES:], "little") if len(cfg) > SEED_BYTES else DEFAULT_TICK_CAP
    if not 1 <= tick_cap <= MAX_TICKS:
        return None
    channel_seed = int.from_bytes(cfg[:SEED_BYTES], "little")
    for offset in range(SEEDS_TRIED):
        seed = (channel_seed + offset) & LAST_SEED
        if _start_on(seed) is not None:
            return Terms(seed, tick_cap)
    return Terms(DEFAULT_SEED, tick_cap)


def first_state(terms: Terms) -> State | None:
    """The position before the first tick, or None if the maze is sealed."""
    shared = _start_on(terms.seed)
    if shared is None:
        return None
    state = copied(shared)
    state.simulation = Simulation(max_ticks=terms.tick_cap)
    return state


def _start_on(seed: int) -> State | None:
    """Digging the maze is most of the work of parsing a state, so the last one is kept."""
    global _last_start
    if _last_start[0] != seed:
        layout = generate(MazeParameters(), seed)
        _last_start = (seed, start(layout, Rules(), Simulation()) if unfit_for_a_match(layout) is None else None)
    return _last_start[1]
