"""The fingerprint of Python source: hashes of its short runs of tokens, which no renaming or new layout changes."""

import keyword
import re
from array import array
from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from zlib import crc32

import numpy as np
from numpy.typing import NDArray

RUN = 10
"""How many tokens a hash covers."""
MULTIPLIER = np.uint64(0x9E3779B97F4A7C15)
LINES_BRIDGED = 5
PLACES_SHOWN = 4
# Python's own parser is not used: it depends on the host's version, and a hostile file can exhaust it.
TOKEN = re.compile(
    r"""\#[^\n]*+|\\\n
    |[rbfutRBFUT]{0,2}(?:
        \"\"\"(?:[^"\\]++|\\.|"(?!""))*+(?:\"\"\")? | '''(?:[^'\\]++|\\.|'(?!''))*+(?:''')?
        | "(?:[^"\\\n]++|\\.)*+"? | '(?:[^'\\\n]++|\\.)*+'?)
    |(?P<kept>\.?\d[\w.]*+|\w++|->|[-+*/%&|^<>=!:]=|\S|\n)""",
    re.VERBOSE | re.DOTALL,
)
KEYWORDS = frozenset(keyword.kwlist)
LAYOUT = frozenset("(),:;\n")
DEPTHS = {"(": 1, "[": 1, "{": 1, ")": -1, "]": -1, "}": -1}

Hashes = NDArray[np.uint64]


@dataclass(frozen=True)
class Fingerprint:
    """The distinct hashes in order, each with the file and the lines where it first stands."""

    hashes: Hashes
    files: list[str]
    spans: NDArray[np.int64]
    """For each hash: the index of its file, its first line and its last."""

    @staticmethod
    def of(files: Mapping[str, str], given: Hashes | None = None) -> "Fingerprint":
        """Code whose hashes are among the sorted `given` is left out."""
        hashes, spans = [np.empty(0, np.uint64)], [np.empty((0, 3), np.int64)]
        for index, text in enumerate(files.values()):
            runs, lines = _runs(text)
            starts = np.flatnonzero(_is_own(runs, given))
            hashes.append(runs[starts])
            spans.append(np.column_stack((np.full(len(starts), index), lines[starts], lines[starts + RUN - 1])))
        distinct, firsts = np.unique(np.concatenate(hashes), return_index=True)
        return Fingerprint(distinct, list(files), np.concatenate(spans)[firsts])

    def shared_with(self, other: "Fingerprint") -> Hashes:
        few, many = sorted((self.hashes, other.hashes), key=len)
        return few[_is_among(few, many)]

    def places_of(self, hashes: Hashes) -> str:
        """The longest stretches that have these hashes, such as "bot.py:10-42, plan.py:3-9"."""
        stretches: list[list[int]] = []
        for file, first, last in np.unique(self.spans[np.searchsorted(self.hashes, hashes)], axis=0).tolist():
            if stretches and stretches[-1][0] == file and first <= stretches[-1][2] + LINES_BRIDGED:
                stretches[-1][2] = max(stretches[-1][2], last)
            else:
                stretches.append([file, first, last])
        longest = sorted(sorted(stretches, key=lambda stretch: stretch[1] - stretch[2])[:PLACES_SHOWN])
        return ", ".join(f"{self.files[file]}:{first}-{last}" for file, first, last in longest)


def statements(text: str) -> Iterator[list[tuple[str, int]]]:
    """Each statement's tokens with their lines. Comments and strings are left out."""
    statement: list[tuple[str, int]] = []
    line, depth = 1, 0
    for found in TOKEN.finditer(text):
        token = found["kept"]
        if token in ("\n", ";") and not depth:
            if statement:
                yield statement
            statement = []
        elif token is not None and token != "\n":
            depth = max(0, depth + DEPTHS.get(token, 0))
            statement.append((token, line))
        line += found[0].count("\n")
    if statement:
        yield statement


def _without_annotations(statement: list[tuple[str, int]]) -> Iterator[tuple[str, int]]:
    is_header, depth, annotated_at = statement[0][0] == "def", 0, None
    is_target = statement[0][0] not in KEYWORDS
    for token, line in statement:
        if annotated_at == depth and token in (",", "=", ")", ":"):
            annotated_at = None
        elif annotated_at is None and (token == "->" or (token == ":" and (depth == 1 if is_header else is_target))):
            annotated_at = depth if is_header or not depth else None
        is_header = is_header and not (token == ":" and not depth)
        is_target = is_target and token not in ("=", "lambda")
        depth += DEPTHS.get(token, 0)
        if annotated_at is None:
            yield token, line


def _runs(text: str) -> tuple[Hashes, NDArray[np.int64]]:
    """The hash of the run that starts at each token, and the line of each token.

    A name stands for how far back in the run it was last used, so `a = a + b` is like `x = x + y`, not `x = y + z`.
    """
    kinds, gaps, lines = array("q"), array("q"), array("q")
    last_used: dict[str, int] = {}
    for statement in statements(text):
        if statement[0][0] in ("import", "from"):
            continue
        for token, line in _without_annotations(statement):
            if token in LAYOUT:
                continue
            is_name = token.isidentifier() and token not in KEYWORDS
            is_number = not is_name and token[:2].lstrip(".")[:1].isdigit()
            gaps.append(len(kinds) - last_used.get(token, -RUN) if is_name else RUN)
            last_used[token] = len(kinds)
            kinds.append(0 if is_name else RUN if is_number else RUN + crc32(token.encode(errors="replace")))
            lines.append(line)
    count = max(0, len(kinds) - RUN + 1)
    kind, gap, hashes = np.array(kinds, np.uint64), np.array(gaps, np.uint64), np.zeros(count, np.uint64)
    for offset in range(RUN):
        window = slice(offset, offset + count)
        hashes = (hashes + np.where(gap[window] <= offset, gap[window], kind[window])) * MULTIPLIER
    return hashes, np.array(lines, np.int64)


def _is_own(runs: Hashes, given: Hashes | None) -> NDArray[np.bool_]:
    """A run is the author's own if most of its tokens lie in no given run."""
    if given is None or not len(runs):
        return np.ones(len(runs), np.bool_)
    window = np.ones(RUN, np.int64)
    is_given = np.convolve(_is_among(runs, given), window) > 0
    return np.convolve(is_given, window, "valid") < RUN / 2


def _is_among(hashes: Hashes, ordered: Hashes) -> NDArray[np.bool_]:
    return np.searchsorted(ordered, hashes, "right") > np.searchsorted(ordered, hashes, "left")
