"""Times `VectorEnv` in a process of its own, so that another version of Foray can be timed by turns with this one.

For each line that it reads, it plays a round and prints the seconds that one step of one game took.
"""

import sys
import time

import numpy as np

from foray.env import VectorEnv

GAMES = 1024
STEPS = 250

if __name__ == "__main__":
    env, actions = VectorEnv(GAMES, seed=0), np.random.default_rng(0).integers(5, size=(STEPS, GAMES, 6))
    observation, _ = env.reset()
    for _ in sys.stdin:
        began = time.perf_counter()
        for action in actions:
            # As in any training loop, the last observation is still held while the next is drawn.
            observation, *_ = env.step(action)
        print((time.perf_counter() - began) / STEPS / GAMES, flush=True)
