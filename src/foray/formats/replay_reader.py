"""Reading a replay file. Its ticks stream into packed moves, and never become objects."""

import os
import re
from codecs import BOM_UTF8
from contextlib import suppress
from mmap import mmap
from pathlib import Path

import msgspec

from foray.artifacts.native import compiled
from foray.errors import ForayError
from foray.files import MIB, blaming, gunzipped, read_large_file
from foray.formats.compiled.replay_file import REPLAY_VERSION, ReplayFile, unknown_version
from foray.formats.maps import Map, read_rng_seed
from foray.formats.replay import Replay
from foray.formats.setup import Setup
from foray.game.packed_moves import LETTERS_PER_TICK, MovesReader

MAX_REPLAY_BYTES = 256 * MIB


class _Versioned(msgspec.Struct):
    version: int


def load_replay(path: str | Path) -> Replay:
    """Read a replay, gzipped or not. It is checked only for what the engine needs, and `verify` checks the rest.

    >>> foray.play("greedy-raider", "random").replay.save("replay.json")
    >>> foray.load_replay("replay.json").result.score
    Tally(red=20, blue=0)
    """
    with blaming(path):
        return parse_replay(gunzipped(read_large_file(Path(path), MAX_REPLAY_BYTES), MAX_REPLAY_BYTES))


def parse_replay(text: bytes | mmap) -> Replay:
    """Read a replay from the bytes of its JSON."""
    if text[: len(BOM_UTF8)] == BOM_UTF8:
        text = text[len(BOM_UTF8) :]
    file, moves = _read_around_ticks(text) or (_decode(text), None)
    if problem := file.problem():
        raise ForayError(problem)
    rng_seed = read_rng_seed(file.seed)
    setup = Setup(
        Map(file.map, file.map_definition or file.board, rng_seed), rng_seed, file.rules.rules(), file.simulation
    )
    moves = _pack(memoryview(file.ticks)) if moves is None else moves
    return Replay(setup, file.participants, moves, file.result, file.judgement)


def _read_around_ticks(text: bytes | mmap) -> tuple[ReplayFile[msgspec.Raw], bytes] | None:
    """Read a replay whose last list is `ticks`, as in every one that Foray writes, with one pass over that list.

    The list is cut out and a marker is put in its place. If the marker turns out to be the value of `ticks`, the cut
    was right. It gives None for any other file, and for a faulty one.
    """
    if key := re.search(rb'"ticks"\s*:\s*(?=\[)', text):
        start, end, marker = key.end(), text.rfind(b"]") + 1, b'"%b"' % os.urandom(16).hex().encode()
        with suppress(ForayError):
            if start < end and bytes((file := _decode(text[:start] + marker + text[end:])).ticks) == marker:
                return file, _pack(memoryview(text)[start:end])
    return None


def _decode(text: bytes | mmap) -> ReplayFile[msgspec.Raw]:
    try:
        return msgspec.json.decode(text, type=ReplayFile[msgspec.Raw])
    except (ValueError, RecursionError) as error:
        # Another version may have another shape, and then the version is the thing to report.
        with suppress(ValueError, RecursionError):
            if (version := msgspec.json.decode(text, type=_Versioned).version) != REPLAY_VERSION:
                raise ForayError(unknown_version(version)) from None
        raise ForayError(f"not a replay: {error}") from None


def _pack(ticks: memoryview) -> bytes:
    if ticks[0] != ord("["):
        raise ForayError("not a replay: `ticks` is not a list")
    reader = compiled(MovesReader)()
    if not reader.read(ticks):
        index = len(reader.moves()) // LETTERS_PER_TICK
        raise ForayError(f"not a replay: ticks[{index}] does not hold a valid action for both red and blue")
    return reader.moves()
