"""Faults that lie deep in games of different kinds."""

# In parlour.c: the cfg's suffix, the seats, and what must be found.
IN_C = {
    "four in a row: a full board is no draw": ("0001", 2, "no-move"),
    "four in a row: a row of six names no seat": ("0002", 2, "winner"),
    "kalah: a pit of sixteen traps": ("0101", 2, "trap"),
    "kalah: a large capture is not counted": ("0102", 2, "turn-count"),
    "ladders: one seed in 64 has no first seat": ("0201", 2, "own-state"),
    "ladders: a late second timeout forgets the first": ("0202", 4, "mask-dropped"),
    "auction: a late bid can overdraw by one": ("0301", 2, "own-state"),
    "duel: the turn count wraps at 256": ("0401", 2, "turn-count"),
}

# In undercut.py: the text, what replaces it, and what must be found.
IN_PYTHON = {
    "undercut: four equal numbers in the last round raise": (
        "        if lone:\n",
        "        if lone or (self.round == 4 and numbers.count(numbers[0]) == 4):\n",
        "trap",
    ),
    "undercut: a score of 11 does not parse": ("reader.number(ROUNDS * HIGHEST)", "reader.number(10)", "own-state"),
}
