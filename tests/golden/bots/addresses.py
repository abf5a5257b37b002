"""Prints, and moves by, everything that usually differs from one run of Python to the next."""

import datetime
import gc
import locale
import math
import os
import random
import struct
import sys
import time

MOVES = ["N", "S", "E", "W", "Stop"]
kept = []


class Plan:
    def __init__(self, move):
        self.move = move


def setup(world):
    print([id(thing) for thing in (None, int, "a", sys, math.sin, Plan, world, bytes(100_000))])
    print([hash(thing) for thing in ("ant", b"ant", ("a", 1.5), frozenset("ab"), Plan, len, world.team)])
    print(list(sys.modules), sys.path, sys.flags, sys.version, sys.prefix, dict(os.environ), gc.get_count())
    print(locale.getpreferredencoding(), sys.getfilesystemencoding(), time.tzname, time.ctime())
    print(hash(tuple(id(value) for module in sys.modules.values() if module for value in vars(module).values())))
    print(struct.pack("<3d", math.inf - math.inf, -math.nan * 2, 0 * math.inf).hex())


def tick(world):
    plans = {Plan(move) for move in MOVES}
    kept.append(bytes(random.randrange(2_000)) if world.tick % 3 else plans)
    wave = math.sin(random.gauss(0, 1e6)) * math.exp(random.random()) ** math.pi + math.gamma(1 + random.random())
    print(id(kept[-1]), wave, datetime.datetime.now(), time.perf_counter())
    return next(iter(plans)).move, MOVES[hash(str(wave)) % 5], MOVES[id(kept[-1]) // 8 % 5]
