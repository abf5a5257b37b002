"""Foray as a learning environment, on the engine that plays matches. It needs the extra `rl`."""

from importlib.util import find_spec

if not (find_spec("gymnasium") and find_spec("pettingzoo")):
    raise ModuleNotFoundError("foray.env needs Gymnasium and PettingZoo: pip install 'foray-arena[rl]'")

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
