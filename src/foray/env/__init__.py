"""Foray as a learning environment, on the engine that plays matches. It needs the extra `rl`."""

from foray.extras import require_extra

require_extra("rl", "foray.env")

from foray.env.comparing import compare
from foray.env.datasets import Dataset, dataset, replays
from foray.env.parallel import ParallelEnv, parallel_env
from foray.env.policy import PolicyController
from foray.env.team import TeamEnv, TeamVectorEnv
from foray.env.vector import VectorEnv
from foray.game.observation.moves import MOVES
from foray.game.observation.planes import Feature, Plane

__all__ = [
    "MOVES",
    "Dataset",
    "Feature",
    "ParallelEnv",
    "Plane",
    "PolicyController",
    "TeamEnv",
    "TeamVectorEnv",
    "VectorEnv",
    "compare",
    "dataset",
    "parallel_env",
    "replays",
]
