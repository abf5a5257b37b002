"""What a channel's cfg settles: the maze and the tick cap."""

from dataclasses import dataclass

from foray.arcade.kit.constants import LAST_SEED, SEED_BYTES
from foray.game.basics import Team
from foray.game.copying import copied
from foray.game.fairness import out_of_reach
from foray.game.generator import MazeParameters, generate
from foray.game.rng_seed import DEFAULT_RNG_SEED
from foray.game.rules import MAX_TICKS, Rules, Simulation
from foray.game.state import State, start

COMMITMENT_TAG = b"foray/commitment/1"
DEFAULT_TICK_CAP = 3000
TICK_CAP_BYTES = 4
SEEDS_TRIED = 3
"""Each costs fuel. After this many sealed mazes in a row, the channel gets the canonical one."""


@dataclass(frozen=True)
class Config:
    rng_seed: int
    """Of a maze that is fit for a match."""
    tick_cap: int


_last_start: tuple[int, State | None] = (-1, None)


def config_of(cfg: bytes) -> Config | None:
    """A cfg is empty, or a channel seed and then, if wanted, a tick cap of up to four bytes. Both are little-endian."""
    if not cfg:
        return Config(DEFAULT_RNG_SEED, DEFAULT_TICK_CAP)
    if not SEED_BYTES <= len(cfg) <= SEED_BYTES + TICK_CAP_BYTES:
        return None
    tick_cap = int.from_bytes(cfg[SEED_BYTES:], "little") if len(cfg) > SEED_BYTES else DEFAULT_TICK_CAP
    if not 1 <= tick_cap <= MAX_TICKS:
        return None
    channel_seed = int.from_bytes(cfg[:SEED_BYTES], "little")
    for offset in range(SEEDS_TRIED):
        rng_seed = (channel_seed + offset) & LAST_SEED
        if _start_on(rng_seed) is not None:
            return Config(rng_seed, tick_cap)
    return Config(DEFAULT_RNG_SEED, tick_cap)


def first_state(config: Config) -> State | None:
    """The position before the first tick, or None if the maze is sealed."""
    shared = _start_on(config.rng_seed)
    if shared is None:
        return None
    state = copied(shared)
    state.simulation = Simulation(max_ticks=config.tick_cap)
    return state


def _start_on(rng_seed: int) -> State | None:
    """Digging the maze is most of the work of parsing a state, so the last one is kept."""
    global _last_start
    if _last_start[0] != rng_seed:
        layout = generate(MazeParameters(), rng_seed)
        state = start(layout, Rules(), Simulation())
        # A generated maze is mirrored and well formed, so all that can be wrong is that a nest is sealed off.
        is_fit = out_of_reach(layout, state.grid, Team.RED, layout.red_nest) is None
        _last_start = (rng_seed, state if is_fit else None)
    return _last_start[1]
