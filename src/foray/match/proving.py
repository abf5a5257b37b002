"""Proving what a replay's moves cannot, by playing its bots again."""

from collections.abc import Callable
from dataclasses import replace

from foray.formats.compiled.judgement import Tiebreak
from foray.formats.compiled.limits import Limits
from foray.formats.compiled.verification import Verification, judgement_differences, result_differences
from foray.formats.replay import Replay
from foray.game.basics import Team
from foray.match.play import Match, play_match
from foray.match.replaying import verify
from foray.sandbox.bot import Bot

SOURCE = "the bots give"


def prove(
    replay: Replay,
    red: Bot,
    blue: Bot,
    progress: Callable[[int], None] | None = None,
    tiebreak: Tiebreak = Tiebreak.FUEL,
) -> Verification:
    """Verify a replay, then play the bots on its terms, and compare every move and every claim.

    A replay that states no limits is played on the default ones. Its own tiebreak is not believed, since that changes
    no move, and the loser of a level match could rewrite it.
    """
    verification = verify(replay)
    if not verification.ok:
        return verification
    claimed = replay.judgement
    limits = Limits() if claimed is None or claimed.limits is None else claimed.limits
    again = play_match(replay.setup, red, blue, limits, tiebreak=tiebreak, progress=progress)
    if differences := _differences(replay, again):
        return replace(verification, differences=differences)
    return replace(verification, verdict=again.record.verdict, unproved=[])


def _differences(replay: Replay, again: Match) -> list[str]:
    # After one different move it is another match, and whatever else differs follows from that.
    if difference := _first_different_move(replay, again.replay):
        return [difference]
    differences = result_differences(replay.result, again.record.result, SOURCE)
    if replay.judgement is not None:
        differences += judgement_differences(replay.judgement, again.record.judgement(), SOURCE)
    return differences


def _first_different_move(recorded: Replay, played: Replay) -> str | None:
    if recorded.moves == played.moves:
        return None
    for tick, (claims, facts) in enumerate(zip(recorded.actions(), played.actions(), strict=False)):
        for team, claim, fact in zip(Team, claims, facts, strict=True):
            if claim != fact:
                return f"{team}'s moves at tick {tick}: recorded {' '.join(claim)}, but its bot gives {' '.join(fact)}"
    return None
