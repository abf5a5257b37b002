"""Every page of a contest with 1,000 teams and 1,000,000 stored matches, over HTTP, while the ladder plays."""

from collections.abc import Container, Iterator
from contextlib import closing
from functools import partial
from pathlib import Path
from statistics import quantiles
from typing import Any
from urllib.error import HTTPError

import psutil

from benchmarks.served_contest import fill, starter, wait_for
from benchmarks.timing import Row, seconds
from tools.served import Served

TEAMS = 1000
FEW_MATCHES, MATCHES = 100_000, 1_000_000
REQUESTS = 20
SLOWEST_SHOWN = 4


Times = dict[str, list[float]]


def measure(folder: Path) -> Iterator[Row]:
    contest = folder / "contest"
    made = fill("teams", contest, TEAMS, starter(folder))
    fill("ladder", contest, FEW_MATCHES)
    _, small = _on_the_ladder(contest, made, 3)
    fill("ladder", contest, MATCHES - FEW_MATCHES)
    times, large = _on_the_ladder(contest, made, REQUESTS)
    yield _slowest("the slowest page while the ladder plays", times)
    few, many = (" and ".join(f"{size / 1e6:.0f}" for size in sizes) for sizes in (small, large))
    detail = f"the web server and the work process: {few} MB with {FEW_MATCHES:,}, and {many} MB with {MATCHES:,}"
    yield Row("memory for ten times the matches", sum(large) / sum(small), "times as much", 1.2, detail)
    fill("final", contest)
    yield _slowest("the slowest page of the final", _after_the_final(contest, made, times))


def _on_the_ladder(contest: Path, made: Any, requests: int) -> tuple[Times, list[int]]:
    """The pages' times, and the server's memory once it has also fitted the ratings."""
    with closing(Served(contest, "--jobs", 2)) as server:
        token, paths = made["tokens"][0], made["paths"]
        before = server.api("standings", token)["matches"]
        wait_for(lambda: server.api("standings", token)["matches"] > before, 1)
        return _times(server, made, paths, requests), _memory(server)


def _after_the_final(contest: Path, made: Any, timed: Container[str]) -> Times:
    with closing(Served(contest, "--jobs", 2)) as server:
        wait_for(lambda: _answers(server, made, "/organiser/marks.csv"), 1)
        ending = ("/organiser/end", "/organiser/copies")
        return _times(
            server, made, [path for path in made["paths"] if path not in timed or path.startswith(ending)], REQUESTS
        )


def _get(server: Served, made: Any, path: str) -> None:
    """As the organiser, who may see every page."""
    server.get(path, {"Cookie": made["cookie"], "Authorization": f"Bearer {made['tokens'][0]}"})


def _answers(server: Served, made: Any, path: str) -> bool:
    try:
        _get(server, made, path)
    except HTTPError as error:
        # It takes only a POST, or is closed or empty at this stage of the contest.
        assert error.code in (400, 403, 404, 405), (path, error)
        return False
    return True


def _times(server: Served, made: Any, paths: list[str], requests: int) -> Times:
    times: Times = {path: [] for path in paths if _answers(server, made, path)}
    for path in list(times) * requests:
        times[path].append(seconds(partial(_get, server, made, path)))
    return times


def _slowest(work: str, times: Times) -> Row:
    pages = sorted(((1e3 * quantiles(each, n=20, method="inclusive")[-1], path) for path, each in times.items()))[::-1]
    detail = f"{len(pages)} pages; " + ", ".join(f"{path} {taken:.0f}" for taken, path in pages[:SLOWEST_SHOWN])
    return Row(f"{work}, at the 95th percentile", pages[0][0], "ms", 150, detail)


def _memory(server: Served) -> list[int]:
    work: psutil.Process = server.process.children()[0]
    return [process.memory_info().rss for process in (server.process, work)]
