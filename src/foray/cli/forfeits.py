"""Saving and showing the matches that a bot forfeited."""

import re
from collections.abc import Sequence
from pathlib import Path

from foray.cli.summary import first_line, say_lines
from foray.formats.replay import REPLAY_FILE, Replay
from foray.league.validation_report import FailedMatch
from foray.outputs import claim_outputs

CAUSES_SHOWN = 10


def save_forfeits(forfeits: Sequence[FailedMatch], replays: Sequence[Replay], folder: Path) -> None:
    """Save the replays as forfeit-1.json and so on, in the place of an earlier run's, and name them in `forfeits`."""
    paths = [folder / f"forfeit-{number}.json" for number in range(1, len(forfeits) + 1)]
    claim_outputs(*((path, REPLAY_FILE) for path in paths))
    for earlier in folder.glob("forfeit-*.json"):
        # A name such as forfeit-1-keep.json is that of a copy which somebody wants.
        is_stale = re.fullmatch(r"forfeit-\d+", earlier.stem) and earlier not in paths
        if is_stale and earlier.is_file() and REPLAY_FILE.recognises(earlier):
            earlier.unlink()
    for forfeit, replay, path in zip(forfeits, replays, paths, strict=True):
        replay.save(path)
        forfeit.replay = str(path)


def say_forfeits(forfeits: Sequence[FailedMatch]) -> None:
    """Show each cause once, with the first match that had it."""
    causes: dict[str, list[FailedMatch]] = {}
    for forfeit in forfeits:
        causes.setdefault(first_line(forfeit.detail), []).append(forfeit)
    for first, *others in list(causes.values())[:CAUSES_SHOWN]:
        where = f"as {first.team} against {first.opponent} at tick {first.tick:,}"
        again = f", and in {len(others):,} more {'match' if len(others) == 1 else 'matches'}" if others else ""
        replay = f"\nreplay: {first.replay}" if first.replay else ""
        say_lines("forfeit", f"{first.reason}, {where}{again}\n{first.detail}{replay}")
    if len(causes) > CAUSES_SHOWN:
        say_lines("forfeit", f"there are {len(causes) - CAUSES_SHOWN:,} more causes, which --json lists")
