"""One side of a recorded match, tick by tick, for playing it to a bot again."""

from collections.abc import Iterator

from foray.formats.replay import Replay
from foray.game.action import Action
from foray.game.outcome import Ending
from foray.game.terms import Team
from foray.match.review import world_at, world_lines
from foray.typed.json import encode


def turns(replay: Replay, team: Team) -> Iterator[tuple[bytes, Action | None]]:
    """Each world that the side was sent, and its answer. None is for a last tick that a forfeit left unplayed."""
    side = list(Team).index(team)
    worlds = (world for lines in world_lines(replay) for world in lines.splitlines()[side :: len(Team)])
    for world, actions in zip(worlds, replay.actions(), strict=False):
        yield world, actions[side]
    if replay.result.ended is Ending.FORFEIT:
        yield encode(world_at(replay, replay.ticks, team)), None
