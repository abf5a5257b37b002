"""The clocks and random numbers that a bot sees. They come from the match, so that it can be played again."""

from collections.abc import Callable
from types import ModuleType
from typing import TYPE_CHECKING, Any

from foray.formats.compiled.limits import LOADING_FUEL
from foray.typed.clock import FuelClock
from foray.typed.host import fuel_left

if TYPE_CHECKING:
    from foray.game.world import World

CLOCKS = ("time", "monotonic", "perf_counter", "process_time", "thread_time")


class GameClock:
    """Turns a `time` module's clocks to game time, which starts at 0 and passes as fuel burns."""

    def __init__(self, time: ModuleType) -> None:
        self._clock = FuelClock(LOADING_FUEL)
        names = vars(time)
        gmtime, strftime, asctime = time.gmtime, time.strftime, time.asctime

        def calendar(seconds: float | None = None) -> object:
            return gmtime(self._seconds() if seconds is None else seconds)

        names.update(dict.fromkeys(CLOCKS, self._seconds))
        names.update({f"{clock}_ns": self._nanoseconds for clock in CLOCKS})
        names.update(
            sleep=lambda seconds: None,
            gmtime=calendar,
            localtime=calendar,
            strftime=lambda layout, moment=None: strftime(layout, moment or calendar()),
            asctime=lambda moment=None: asctime(moment or calendar()),
            ctime=lambda seconds=None: asctime(calendar(seconds)),
        )

    def set_to(self, world: "World", fuel: int) -> None:
        """Start the world's tick, in which the bot may burn that much fuel."""
        self._clock.start_step(world.tick, world.timestep_ms, fuel)

    def _seconds(self) -> float:
        return self._nanoseconds() / 1_000_000_000

    def _nanoseconds(self) -> int:
        return self._clock.nanoseconds(fuel_left())


def seed_random(random: Any, rng_seed: int) -> None:
    """Seed a `random` module, and make it draw on that number wherever it would ask the system for one."""
    entropy = random.Random(rng_seed)
    seed_with: Callable[..., None] = random.Random.seed

    def seed_or_draw(self: object, a: object = None, version: int = 2) -> None:
        seed_with(self, entropy.getrandbits(64) if a is None else a, version)

    random.Random.seed = seed_or_draw
    random.seed = random.random.__self__.seed
    random.seed()
