"""The ladder's matches a second beside a tournament's. Quick compiled bots make its own work count for most."""

import time
from collections.abc import Iterator
from contextlib import closing
from pathlib import Path

from benchmarks.served_contest import compiled_starters, fill, wait_for
from benchmarks.timing import FORAY, Row, command_seconds
from foray.server.folder import ContestFolder
from foray.server.settings import STALEMATE_TICKS
from tools.served import Served

TEAMS = 150
BOTS = 4
FEW_MAZES, MANY_MAZES = 2, 82
SECONDS = 8
ROUNDS = 2


def measure(folder: Path) -> Iterator[Row]:
    bots, contest = compiled_starters(folder, BOTS), ContestFolder(folder / "contest")
    contest.make()
    contest.change_settings(ladder={"shipped_bots": []})
    token = fill("teams", contest.path, TEAMS, *bots)["tokens"][0]
    fill("ladder", contest.path, 50 * TEAMS)

    def tournament(round: int) -> float:
        """What starting and loading the bots cost is taken off, as it is for the ladder."""
        rule = f"stalemate_ticks={STALEMATE_TICKS}"
        command = [FORAY, "tournament", *bots, "--jobs", 2, "--rule", rule, "--seed", round]
        few, many = (
            command_seconds(*command, "--mazes", mazes, "--out", folder / f"{round}-{mazes}")
            for mazes in (FEW_MAZES, MANY_MAZES)
        )
        return BOTS * (BOTS - 1) * (MANY_MAZES - FEW_MAZES) / (many - few)

    def ladder() -> float:
        with closing(Served(contest.path, "--jobs", 2)) as server:

            def next_count() -> tuple[int, float]:
                before = server.api("standings", token)["matches"]
                return wait_for(
                    lambda: (now := server.api("standings", token)["matches"]) > before and now
                ), time.time()

            next_count(), time.sleep(3)
            first, _, last = next_count(), time.sleep(SECONDS), next_count()
        return (last[0] - first[0]) / (last[1] - first[1])

    theirs, ours = map(sum, zip(*[(tournament(round), ladder()) for round in range(ROUNDS)], strict=True))
    detail = f"{ours / ROUNDS:.0f} and {theirs / ROUNDS:.0f} matches a second, which is {ours / theirs:.0%}"
    yield Row("a match on the ladder, with two jobs", theirs / ours, "of a tournament's", 1 / 0.8, detail)
