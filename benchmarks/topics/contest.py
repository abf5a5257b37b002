"""A contest of 150 teams with a busy ladder, over HTTP: verdicts, ratings, and a rush before the deadline."""

import json
import subprocess
import time
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing, suppress
from datetime import UTC, datetime, timedelta
from pathlib import Path
from secrets import token_hex
from statistics import median

from benchmarks.served_contest import fill, starter, wait_for
from benchmarks.timing import FORAY, Row
from foray.server.folder import ContestFolder
from tools.served import Served

TEAMS = 150
UPLOADS = 5


def measure(folder: Path) -> Iterator[Row]:
    source, contest = starter(folder).read_text(), folder / "contest"
    bots = [folder / f"pupil{number}.py" for number in range(TEAMS)]
    for number, bot in enumerate(bots):
        bot.write_text(source.replace("FULL_LOAD = 3", f"FULL_LOAD = {1 + number % 6}  # {number}"))
    tokens = fill("teams", contest, TEAMS, *bots)["tokens"]
    fill("ladder", contest, 50 * TEAMS)
    newcomers = {name: _invited(contest, name) for name in (f"Newcomer {number}" for number in range(UPLOADS))}

    def upload(token: str) -> int:
        """No cache has seen this source."""
        return server.api("submissions?name=bot.py", token, f"{source}# {token_hex()}\n".encode())["version"]

    with closing(Served(contest, "--jobs", 2)) as server:
        wait_for(lambda: server.api("standings", tokens[0])["matches"] > 50 * TEAMS + 20, 0.5)
        verdicts, ratings = [], []
        for name, token in newcomers.items():
            began = time.monotonic()
            version = upload(token)
            wait_for(lambda: server.api(f"submissions/{version}", token)["accepted"])  # noqa: B023
            verdicts.append(time.monotonic() - began)
            wait_for(lambda: _is_rated(server, token, name), 0.25)  # noqa: B023
            ratings.append(time.monotonic() - began)
        for what, times, target in (("verdict", verdicts, 5), ("rating", ratings, 60)):
            detail = f"the slowest of {UPLOADS}; the median is {median(times):.1f} s"
            yield Row(f"from a plain Python upload to its {what}", max(times), "s", target, detail)

        def rush(token: str) -> int | None:
            with suppress(OSError):
                return upload(token)
            return None

        ContestFolder(contest).change_settings(deadline=datetime.now(UTC) + timedelta(seconds=2))
        began = time.monotonic()
        with ThreadPoolExecutor(TEAMS) as threads:
            versions = list(threads.map(rush, tokens))
        detail = f"all were answered in {time.monotonic() - began:.1f} s, and the server was then killed"
        server.close()
        server.start()
        kept = sum(bool(n and server.api(f"submissions/{n}", token)) for token, n in zip(tokens, versions, strict=True))
        yield Row(f"{TEAMS} uploads at once, two seconds before the deadline", TEAMS - kept, "lost", 0, detail)


def _invited(contest: Path, name: str) -> str:
    return json.loads(subprocess.check_output([FORAY, "admin", contest, "invite", name, "--json"]))["token"]


def _is_rated(server: Served, token: str, name: str) -> bool:
    return any(row["name"] == name and row["rank"] for row in server.api("standings", token)["standings"])
