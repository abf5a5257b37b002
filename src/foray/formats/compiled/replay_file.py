"""A replay as it stands in its file. The reader, the writer, the schema and the viewer all use these types."""

from dataclasses import dataclass, field
from typing import Generic, TypeVar

from foray.formats.compiled.judgement import Judgement
from foray.game.generator import MazeParameters, generate
from foray.game.layout import Layout
from foray.game.replay import Participants, RecordedResult
from foray.game.rng_seed import RNG_SEED_FORM, parse_rng_seed
from foray.game.rules import Rules, Simulation

REPLAY_VERSION = 1

Ticks = TypeVar("Ticks")


@dataclass(frozen=True, slots=True)
class RecordedRules(Rules):
    """The constants of the game. A replay that does not name `symmetric` is classic."""

    symmetric: bool = False

    def rules(self) -> Rules:
        return Rules(
            self.move_resolution,
            self.soldier_speed,
            self.light_load,
            self.min_speed,
            self.jelly_immunity_ticks,
            self.jelly_respawn_ticks,
            self.large_seed_value,
            self.large_seed_drift_ticks,
            self.large_seed_recall_ticks,
            self.large_seed_recall_min_steps,
            self.symmetric,
            self.fog,
            self.stalemate_ticks,
        )


@dataclass(frozen=True, slots=True)
class ReplayFile(Generic[Ticks]):
    """All that is needed to play a match again. The maze is `map_definition`, or else made from `board` and `seed`."""

    version: int
    map: str
    seed: str
    timestep_ms: int
    participants: Participants
    ticks: Ticks
    result: RecordedResult
    board: MazeParameters = field(default_factory=MazeParameters)
    map_definition: Layout | None = None
    rules: RecordedRules = field(default_factory=RecordedRules)
    simulation: Simulation = field(default_factory=Simulation)
    judgement: Judgement | None = None

    def problem(self) -> str | None:
        """The reason that the engine cannot play this replay, or None if it can. The ticks are not looked at."""
        if self.version != REPLAY_VERSION:
            return unknown_version(self.version)
        if parse_rng_seed(self.seed) is None:
            return f"seed must be {RNG_SEED_FORM}"
        drawn = self.map_definition
        maze_problem = self.board.problem() if drawn is None else drawn.problem()
        return maze_problem or self.rules.problem() or self.simulation.problem()

    def layout(self) -> Layout:
        """The maze of a replay that has no `problem()`."""
        drawn = self.map_definition
        return generate(self.board, parse_rng_seed(self.seed) or 0) if drawn is None else drawn


def unknown_version(version: int) -> str:
    return f"it is a replay of version {version}, and only version {REPLAY_VERSION} can be read"
